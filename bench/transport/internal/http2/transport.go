// Package http2 is an in-memory transport with a name that net/http trusts.
//
// For a transport that it does not know, http.Client enforces its Timeout with a
// goroutine for each request. It knows "*http2.Transport" by name, so under that
// name a peer built on http.Client pays only what it would over a real network.
package http2

import (
	"io"
	"net/http"
	"strings"
)

// Reply is the body of every response.
const Reply = `{"ok":true}`

// Transport answers at once: 200, or 400 if the request's body was not whole.
type Transport struct{}

// RoundTrip implements [http.RoundTripper].
func (*Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	var received int64
	if req.Body != nil {
		received, _ = io.Copy(io.Discard, req.Body)
		req.Body.Close()
	}
	status := http.StatusOK
	if received != req.ContentLength {
		status = http.StatusBadRequest
	}
	return &http.Response{StatusCode: status, Body: io.NopCloser(strings.NewReader(Reply)), Request: req}, nil
}
