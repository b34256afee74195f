// Package httpclient connects net/http to the library's policies and failure
// classes.
//
// # The transport
//
// [NewTransport] puts a preset on any [net/http.Client]: retries, timeouts,
// hedges, and a breaker and limits for each host.
//
// # Classifying failures
//
// [Do] sends a request and returns a 2xx response or a classified error.
// [Classify] does the same for a response that you already have, and
// [NewStatusError] for the parts of one: what an SDK's error exposes, or an
// error that arrived under status 200 or in the middle of a stream.
//
// The text of these errors holds nothing that the server wrote and no URL
// query, since either can carry a key or a prompt. What the server said is in
// the fields of [StatusError].
package httpclient
