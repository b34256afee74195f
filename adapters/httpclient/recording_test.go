package httpclient_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/report"
)

func TestBodiesAreResentAndClosed(t *testing.T) {
	const limit = 1 << 20
	cases := []struct {
		reason, method string
		size           int
		sized, getBody bool
		calls          int
	}{
		{reason: "from GetBody", method: "PUT", size: 2 * limit, getBody: true, calls: 3},
		{reason: "from the copy", method: "PUT", size: limit, calls: 3},
		{reason: "empty", method: "PUT", calls: 3},
		{reason: "too long to copy", method: "PUT", size: limit + 1, calls: 1},
		{reason: "known to be too long", method: "PUT", size: limit + 1, sized: true, calls: 1},
		{reason: "not idempotent", method: "POST", size: 5, getBody: true, calls: 1},
	}
	underEachContext(t, func(t *testing.T, p builder.Preset) {
		for _, c := range cases {
			text := strings.Repeat("0123456", c.size/7+1)[:c.size]
			bodies := []*trackedBody{track(text)}
			req := newRequest(t, c.method, address, bodies[0])
			if c.sized {
				req.ContentLength = int64(c.size)
			}
			if c.getBody {
				req.GetBody = func() (io.ReadCloser, error) {
					bodies = append(bodies, track(text))
					return bodies[len(bodies)-1], nil
				}
			}
			base := script(step{status: 503, body: "busy"})
			if got := send(t, newTransport(t, base, p), req); got.body != "busy" {
				t.Errorf("%s: got %+v", c.reason, got)
			}
			if !slices.Equal(base.received, slices.Repeat([]string{text}, c.calls)) {
				t.Errorf("%s: %d bodies arrived, want %d whole ones", c.reason, len(base.received), c.calls)
			}
			if slices.ContainsFunc(bodies, func(b *trackedBody) bool { return b.closes.Load() != 1 }) {
				t.Errorf("%s: a body was not closed exactly once", c.reason)
			}
			if req.Body != bodies[0] || req.Context() != t.Context() || len(req.Header) != 0 {
				t.Errorf("%s: the request was changed", c.reason)
			}
		}
	})
}

func TestABodyThatIsNeverSentIsClosed(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, method := range []string{"PUT", "POST"} {
		base, body := script(step{status: 200}), track("b")
		got := send(t, newTransport(t, base, builder.Preset{}), newRequest(t, method, address, body).WithContext(ctx))
		if got.err == nil || body.closes.Load() != 1 {
			t.Errorf("%s: got %+v and %d closes", method, got, body.closes.Load())
		}
		base.wantCalls(t, 0)
	}
}

func TestAFailingGetBodyLeavesTheLastResponse(t *testing.T) {
	base, req := script(step{status: 503, body: "busy"}), newRequest(t, "PUT", address, strings.NewReader("b"))
	req.GetBody = func() (io.ReadCloser, error) { return nil, io.ErrClosedPipe }
	if got := send(t, newTransport(t, base, builder.Preset{Retry: twoRetries}), req); got.body != "busy" {
		t.Errorf("got %+v", got)
	}
	base.wantCalls(t, 1)
}

func TestAFailingReaderIsNotTheHostsFault(t *testing.T) {
	rt := newTransport(t, script(step{status: 200}), builder.Preset{Retry: twoRetries, Breaker: &breaker.Config{FailureThreshold: 1}})
	got := send(t, rt, newRequest(t, "PUT", address, io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrClosedPipe))))
	if !errors.Is(got.err, io.ErrClosedPipe) || report.ClassOf(got.err) != report.Request || get(t, rt, address).status != 200 {
		t.Errorf("got %+v, or the breaker opened", got)
	}
}

func TestHedgesShareAStreamedBody(t *testing.T) {
	for _, size := range []int{10, 1 << 20} { // of each of five pieces
		synctest.Test(t, func(t *testing.T) {
			r, w := io.Pipe()
			var want strings.Builder
			go func() {
				defer w.Close()
				for _, digit := range "01234" {
					fmt.Fprint(io.MultiWriter(&want, w), strings.Repeat(string(digit), size))
					time.Sleep(time.Second)
				}
			}()
			base := script(step{status: 200})
			rt := newTransport(t, base, builder.Preset{Hedge: &hedge.Policy{Delay: 700 * time.Millisecond, Hedges: 2}})
			if got := send(t, rt, newRequest(t, "PUT", address, r)); got.status != 200 {
				t.Errorf("got %+v", got)
			}
			calls := 3
			if size > 10 {
				calls = 1 // only the leader can go on past the copy's limit
			}
			if !slices.Equal(base.received, slices.Repeat([]string{want.String()}, calls)) {
				t.Errorf("size %d: %d bodies arrived, want %d whole ones", size, len(base.received), calls)
			}
		})
	}
}

func TestAServerThatAnswersBeforeItHasRead(t *testing.T) {
	text := strings.Repeat("0123456", 100_000)
	for _, http2 := range []bool{false, true} {
		var calls atomic.Int32
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if calls.Add(1) < 3 {
				w.WriteHeader(http.StatusServiceUnavailable)
				return
			}
			body, _ := io.ReadAll(r.Body)
			_, _ = w.Write(body)
		}))
		server.EnableHTTP2 = http2
		server.StartTLS()
		rt := newTransport(t, server.Client().Transport, builder.Preset{Retry: twoRetries, Timeout: time.Minute})
		if got := send(t, rt, newRequest(t, "PUT", server.URL, track(text))); got.body != text {
			t.Errorf("HTTP/2 %t: status %d, %d bytes, error %v", http2, got.status, len(got.body), got.err)
		}
		server.Close()
	}
}
