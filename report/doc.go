// Package report says what happened during a call: which kind of failure it
// was, which attempts were made, and which events occurred on the way.
//
// # Failure classes
//
// [ClassOf] gives every error a [Class]. An error of any package declares
// facts about itself by having one of these methods:
//
//	FailureClass() report.Class // its class; without it, [Provider]
//	RetryAfter() time.Duration  // the least time to wait before a retry
//	Permanent() bool            // true if a retry cannot help
//	RawReply() string           // the reply that could not be used
//
// The outermost error in a chain that has the method decides.
//
// # Reports and events
//
// A [Report] describes one finished execution. It marshals to JSON, prints as
// a timeline and is a [log/slog.LogValuer]. An [Event] goes to each [Sink]
// while the execution runs.
//
// # What is left out
//
// Text written by this library holds no value, prompt, reply, key or URL
// query. The message of an operation's own error is passed on as its author
// wrote it, less the credentials and query of any URL.
package report
