package httpclient

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/surecall/surecall/timeout"
)

// A flight is a request under a context of its own. It stands in for the
// response's body, and ends that context when it is closed.
type flight struct {
	io.ReadCloser
	req    http.Request
	cancel context.CancelCauseFunc
}

// untilHeaders sends req under a context that the timeout and the attempt can
// end until the headers arrive, and only the caller after that.
func (s *sender) untilHeaders(attempt context.Context, req *http.Request, body io.ReadCloser) (resp *http.Response, err error) {
	parent := attempt
	if s.transient {
		parent = &splicedContext{req.Context(), context.WithoutCancel(attempt)}
	}
	ctx, cancel := context.WithCancelCause(parent)
	f := &flight{req: *req.WithContext(ctx), cancel: cancel}
	defer func() {
		if f.ReadCloser == nil {
			cancel(nil)
		}
	}()

	resp, late, err := s.fly(attempt, f, body)
	if late != nil && (err != nil || !arrivedWhole(resp)) {
		if err == nil {
			resp.Body.Close()
		}
		return nil, late
	}
	if err != nil || resp.Body == http.NoBody {
		return resp, err
	}
	f.ReadCloser, resp.Body = resp.Body, f
	if conn, ok := f.ReadCloser.(io.Writer); ok {
		resp.Body = &upgraded{f, conn}
	}
	return resp, nil
}

// fly sends f's request. late says what ended its context first, if anything did.
func (s *sender) fly(attempt context.Context, f *flight, body io.ReadCloser) (resp *http.Response, late, err error) {
	if s.transient {
		stop := context.AfterFunc(attempt, func() { f.cancel(context.Cause(attempt)) })
		defer func() {
			if !stop() {
				late = attempt.Err()
			}
		}()
	}
	if s.timeout > 0 {
		timer := time.AfterFunc(s.timeout, func() { f.cancel(&timeout.Error{After: s.timeout}) })
		defer func() {
			if !timer.Stop() {
				late = &timeout.Error{After: s.timeout}
			}
		}()
	}
	resp, err = s.roundTrip(&f.req, body)
	return resp, nil, err
}

// arrivedWhole reports whether a response that came too late is still of use:
// its context has ended, so what is not here yet will never come.
func arrivedWhole(resp *http.Response) bool {
	peek(context.Background(), resp, drainWait)
	peeked, ok := resp.Body.(*peekedBody)
	return resp.Body == http.NoBody || ok && peeked.err == io.EOF
}

func (f *flight) Close() error {
	defer f.cancel(nil)
	return f.ReadCloser.Close()
}

// upgraded is the body of a 101 response, which is the connection itself.
type upgraded struct {
	*flight
	io.Writer
}

// CloseWrite lets httputil.ReverseProxy pass on a half close.
func (u *upgraded) CloseWrite() error {
	if conn, ok := u.Writer.(interface{ CloseWrite() error }); ok {
		return conn.CloseWrite()
	}
	return http.ErrNotSupported
}

// splicedContext has the lifetime of one context and, first, the values of another.
type splicedContext struct {
	context.Context
	values context.Context
}

func (c *splicedContext) Value(key any) any {
	if v := c.values.Value(key); v != nil {
		return v
	}
	return c.Context.Value(key)
}
