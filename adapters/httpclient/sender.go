package httpclient

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
)

// A sender is the operation that a transport's executors run.
type sender struct {
	base    http.RoundTripper
	timeout time.Duration
	// transient says that the executor ends an attempt's context on return,
	// which is before the body is read.
	transient bool
	traced    bool // sinks may have put values in an attempt's context
}

func newSender(base http.RoundTripper, p builder.Preset) *sender {
	return &sender{base: base, timeout: p.Timeout, transient: p.TotalTimeout > 0 || p.Hedge != nil, traced: len(p.Sinks) > 0}
}

// send makes one attempt. A response with a failing status stays in x.
func (s *sender) send(ctx context.Context, x *exchange) (resp *http.Response, err error) {
	body, err := x.nextBody()
	if err != nil {
		return nil, err
	}
	x.setFailed(nil)
	switch {
	case s.timeout > 0 || s.transient:
		resp, err = s.untilHeaders(ctx, x.req, body)
	case body != nil || s.traced:
		resp, err = s.roundTrip(x.req.WithContext(ctx), body)
	default:
		resp, err = s.roundTrip(x.req, nil)
	}
	if err == nil {
		if resp.StatusCode < http.StatusBadRequest {
			return resp, nil
		}
		err = x.classify(ctx, resp)
		x.setFailed(resp)
	}
	if x.recording != nil {
		switch lost := x.recording.lost(); {
		case lost == errNotRecorded:
			err = retry.Permanent(err)
		case lost != nil: // the caller's reader failed, not the host
			err = report.WithClass(err, report.Request)
		}
	}
	return nil, err
}

// roundTrip calls the base transport. With a body, req must be our own copy.
func (s *sender) roundTrip(req *http.Request, body io.ReadCloser) (*http.Response, error) {
	if body != nil {
		req.Body = body
	}
	resp, err := s.base.RoundTrip(req)
	switch {
	case err != nil:
		return nil, sendError(err)
	case resp == nil:
		return nil, errors.New("the base transport returned neither a response nor an error")
	case resp.Body == nil: // as http.Client allows
		resp.Body = http.NoBody
	}
	return resp, nil
}

// classify reads the body only where it can change the class, or to free the
// connection for the wait before a retry.
func (x *exchange) classify(ctx context.Context, resp *http.Response) error {
	e := NewStatusError(resp.StatusCode, resp.Header, nil)
	// Outside model APIs, a conflict is an answer. Under a key it means "still running".
	if e.StatusCode == http.StatusConflict && e.delay == 0 && shouldRetry(resp.Header) != "true" && !hasIdempotencyKey(x.req) {
		e.class = report.Request
	}
	if e.class == report.RateLimited || x.repeatable && retry.Retryable(e) {
		return NewStatusError(resp.StatusCode, resp.Header, peek(ctx, resp, drainWait))
	}
	return e
}
