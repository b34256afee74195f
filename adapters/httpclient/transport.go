package httpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/internal/nesting"
)

// Transport is an [http.RoundTripper] that sends requests under the policies of
// a preset. Make one with [NewTransport]. It is safe for concurrent use.
type Transport struct{ hosts hostTable }

// NewTransport returns a transport that sends through base, or through
// [http.DefaultTransport] if base is nil. The error lists the preset's mistakes.
//
// Each host gets a breaker, limits and a retry budget of its own from the
// preset's configs. The preset's Limiters and Retry.Budget cover all hosts.
// Timeouts and limits end when the response's headers arrive; after that, only
// the request's context limits the time to read the body.
func NewTransport(base http.RoundTripper, preset builder.Preset) (*Transport, error) {
	if err := preset.Validate(); err != nil {
		return nil, fmt.Errorf("httpclient: cannot build a transport:\n%w", err)
	}
	if base == nil {
		base = http.DefaultTransport
	}
	return &Transport{hostTable{base: base, preset: preset.Derive(preset.Name, nil)}}, nil
}

// RoundTrip sends req, and sends it again only if its method is idempotent or
// it has an Idempotency-Key header. A body is resent from GetBody or, without
// one, from a copy of at most 1 MiB made as it is sent.
//
// If the last attempt got a response, RoundTrip returns it, whatever its status,
// with its whole body readable. An error wraps a [*builder.ExecutionError].
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	x := newExchange(req)
	defer x.end()
	if req.URL == nil {
		return nil, errors.New("httpclient: the request has no URL")
	}
	h := t.hosts.get(req.URL)
	exec := h.once
	if x.repeatable {
		exec = h.repeating
	}
	resp, err := exec.Do(req.Context(), x)
	if err == nil {
		return resp, nil
	}
	if req.Context().Err() != nil || x.failed.Load() == nil {
		return nil, &transportError{err}
	}
	resp = x.failed.Swap(nil)
	if nesting.Spent(err) {
		sent := cmp.Or(resp.Request, req)
		resp.Request = sent.WithContext(context.WithValue(sent.Context(), spentKey{}, resp))
	}
	return resp, nil
}

// CloseIdleConnections closes those of the base transport, if it can.
func (t *Transport) CloseIdleConnections() {
	if base, ok := t.hosts.base.(interface{ CloseIdleConnections() }); ok {
		base.CloseIdleConnections()
	}
}

// spentKey marks a response on which a transport used up its retries, so that an
// executor around the client does not multiply them. The mark is on the
// response's request because http.Client may replace the body.
type spentKey struct{}

func retriesSpent(resp *http.Response) bool {
	return resp.Request != nil && resp.Request.Context().Value(spentKey{}) == resp
}

// transportError adds the method that url.Error and os.IsTimeout look for
// without unwrapping.
type transportError struct{ error }

func (e *transportError) Unwrap() error { return e.error }

func (e *transportError) Timeout() bool {
	cause, ok := errors.AsType[interface {
		error
		Timeout() bool
	}](e.error)
	return ok && cause.Timeout()
}
