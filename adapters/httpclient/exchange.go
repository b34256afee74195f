package httpclient

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/surecall/surecall/report"
)

// drainWait is how long the transport waits for the body of a failed response.
// Past that, a new connection is cheaper than saving this one.
const drainWait = 250 * time.Millisecond

// An exchange is what the attempts at one request share. Hedges run together.
type exchange struct {
	req        *http.Request
	repeatable bool
	recording  *recording  // of a repeatable body that has no GetBody
	bodyTaken  atomic.Bool // an attempt has req.Body, and will close it

	// failed is the latest response with a failing status. It is the caller's
	// unless another attempt is sent.
	failed atomic.Pointer[http.Response]
}

var exchanges = sync.Pool{New: func() any { return new(exchange) }}

func newExchange(req *http.Request) *exchange {
	x := exchanges.Get().(*exchange)
	x.req, x.repeatable = req, isIdempotent(req)
	if x.repeatable && hasBody(req.Body) && req.GetBody == nil {
		if x.repeatable = req.ContentLength <= maxRecording; x.repeatable {
			x.recording = newRecording(req.Body)
		}
	}
	return x
}

func isIdempotent(req *http.Request) bool {
	switch req.Method {
	case "", http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, http.MethodPut, http.MethodDelete:
		return true
	}
	return hasIdempotencyKey(req)
}

func hasIdempotencyKey(req *http.Request) bool {
	key := req.Header["Idempotency-Key"]
	return len(key) > 0 && key[0] != ""
}

func hasBody(body io.ReadCloser) bool { return body != nil && body != http.NoBody }

// nextBody returns the body for an attempt, or nil if the request's own will do.
func (x *exchange) nextBody() (body io.ReadCloser, err error) {
	switch {
	case x.recording != nil:
		body, err = x.recording.play()
	case hasBody(x.req.Body) && x.bodyTaken.Swap(true):
		body, err = x.req.GetBody()
	}
	if err != nil {
		return nil, report.WithClass(fmt.Errorf("cannot resend the request's body: %w", err), report.Request)
	}
	return body, nil
}

// setFailed replaces the failed response with resp, which may be nil.
//
//nolint:bodyclose // discard closes
func (x *exchange) setFailed(resp *http.Response) {
	if resp == nil && x.failed.Load() == nil {
		return
	}
	if old := x.failed.Swap(resp); old != nil {
		discard(old)
	}
}

// end closes whatever neither the caller nor the base transport was given.
// Every attempt has returned by now, so x can be used again.
func (x *exchange) end() {
	x.setFailed(nil)
	if x.recording != nil {
		x.recording.release()
	} else if x.req.Body != nil && !x.bodyTaken.Load() {
		x.req.Body.Close()
	}
	*x = exchange{}
	exchanges.Put(x)
}

// discard drains a response, so that its connection can be used again, and closes it.
func discard(resp *http.Response) {
	if _, drained := resp.Body.(*peekedBody); !drained {
		peek(context.Background(), resp, drainWait)
	}
	resp.Body.Close()
}
