package httpclient_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/surecall/surecall/adapters/httpclient"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/retry"
)

// address is only ever given to a fake transport.
const address = "http://service.invalid/path"

var (
	errReset   = errors.New("connection reset")
	twoRetries = retry.Policy{Retries: 2, Backoff: retry.Constant(0)}
)

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

// trackedBody records what becomes of a body. Like a real one, it dies with its context.
type trackedBody struct {
	io.Reader
	ctx    context.Context
	ended  atomic.Bool
	closes atomic.Int32
}

func track(text string) *trackedBody {
	return &trackedBody{Reader: strings.NewReader(text), ctx: context.Background()}
}

func (b *trackedBody) Read(p []byte) (int, error) {
	if err := b.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := b.Reader.Read(p)
	b.ended.Store(err == io.EOF)
	return n, err
}

func (b *trackedBody) Close() error {
	b.closes.Add(1)
	return nil
}

// A step is a fake's answer to one attempt.
type step struct {
	status int // 0 resets the connection
	header http.Header
	body   string
	after  time.Duration
	deaf   bool // to its context while it waits
}

// fake is a base transport that follows a script, and repeats its last step.
type fake struct {
	script []step

	mu       sync.Mutex
	received []string // each attempt's request body
	bodies   []*trackedBody
}

func script(steps ...step) *fake { return &fake{script: steps} }

func (f *fake) RoundTrip(req *http.Request) (*http.Response, error) {
	var sent []byte
	if req.Body != nil {
		defer req.Body.Close()
		var err error
		if sent, err = io.ReadAll(req.Body); err != nil {
			return nil, err
		}
	}
	f.mu.Lock()
	s := f.script[min(len(f.received), len(f.script)-1)]
	f.received = append(f.received, string(sent))
	f.mu.Unlock()

	if s.deaf {
		time.Sleep(s.after)
	} else if s.after > 0 {
		select {
		case <-time.After(s.after):
		case <-req.Context().Done():
			return nil, req.Context().Err()
		}
	}
	if s.status == 0 {
		return nil, errReset
	}
	body := track(s.body)
	body.ctx = req.Context()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.bodies = append(f.bodies, body)
	return &http.Response{StatusCode: s.status, Header: s.header, Body: body, Request: req}, nil
}

func (f *fake) wantCalls(t *testing.T, want int) {
	t.Helper()
	if got := len(f.received); got != want {
		t.Errorf("%d attempts were sent, want %d", got, want)
	}
	for i, body := range f.bodies {
		if n := body.closes.Load(); n != 1 {
			t.Errorf("response %d was closed %d times", i+1, n)
		}
	}
}

func newTransport(t *testing.T, base http.RoundTripper, p builder.Preset) *httpclient.Transport {
	t.Helper()
	rt, err := httpclient.NewTransport(base, p)
	if err != nil {
		t.Fatal(err)
	}
	return rt
}

// An answer is what a caller makes of a round trip.
type answer struct {
	status int
	body   string
	err    error
}

func send(t *testing.T, rt http.RoundTripper, req *http.Request) answer {
	t.Helper()
	resp, err := rt.RoundTrip(req)
	if err != nil {
		return answer{err: err}
	}
	return answer{status: resp.StatusCode, body: readBody(t, resp)}
}

func get(t *testing.T, rt http.RoundTripper, address string) answer {
	t.Helper()
	return send(t, rt, newRequest(t, "GET", address, nil))
}
