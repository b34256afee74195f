package httpclient_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/report"
)

func TestTimeouts(t *testing.T) {
	for _, c := range []struct {
		preset builder.Preset
		took   time.Duration
		calls  int
	}{
		{builder.Preset{Retry: twoRetries, Timeout: time.Second}, 3 * time.Second, 3},
		{builder.Preset{Retry: twoRetries, TotalTimeout: time.Second}, time.Second, 1},
		{builder.Preset{Retry: twoRetries, Timeout: 2 * time.Second, TotalTimeout: 3 * time.Second}, 3 * time.Second, 2},
	} {
		synctest.Test(t, func(t *testing.T) {
			base, start := script(step{status: 200, after: time.Hour}), time.Now()
			client := &http.Client{Transport: newTransport(t, base, c.preset)}
			_, err := client.Get(address) //nolint:bodyclose // there is no response
			if report.ClassOf(err) != report.Timeout || !os.IsTimeout(err) || !errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
				t.Errorf("error %v of class %q", err, report.ClassOf(err))
			}
			if time.Since(start) != c.took {
				t.Errorf("took %v, want %v", time.Since(start), c.took)
			}
			base.wantCalls(t, c.calls)
		})
	}
}

func TestTheBodyOutlivesEveryTimeout(t *testing.T) {
	underEachContext(t, func(t *testing.T, p builder.Preset) {
		synctest.Test(t, func(t *testing.T) {
			base := script(step{status: 200, body: "stream"})
			resp, err := newTransport(t, base, p).RoundTrip(newRequest(t, "GET", address, nil))
			if err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Hour)
			if got := readBody(t, resp); got != "stream" {
				t.Errorf("body %q", got)
			}
			if timed := p.Timeout+p.TotalTimeout > 0; timed && base.bodies[0].ctx.Err() == nil {
				t.Error("the attempt's context outlived the body")
			}
		})
	})
}

func TestTheCallerCanStillEndTheBody(t *testing.T) {
	underEachContext(t, func(t *testing.T, p builder.Preset) {
		server := serve(t, func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, "first\n")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		resp, err := newTransport(t, server.Client().Transport, p).RoundTrip(newRequest(t, "GET", server.URL, nil).WithContext(ctx))
		if err != nil {
			t.Fatal(err)
		}
		defer resp.Body.Close()
		lines := bufio.NewReader(resp.Body)
		if line, _ := lines.ReadString('\n'); line != "first\n" {
			t.Errorf("line %q", line)
		}
		cancel()
		if _, err := lines.ReadByte(); !errors.Is(err, context.Canceled) {
			t.Errorf("after cancel: %v", err)
		}
	})
}

func TestUpgrade(t *testing.T) {
	underEachContext(t, func(t *testing.T, p builder.Preset) {
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			conn, buffered, _ := http.NewResponseController(w).Hijack()
			defer conn.Close()
			fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n")
			said, _ := io.ReadAll(buffered)
			_, _ = conn.Write(said)
		})
		req := newRequest(t, "GET", server.URL, nil)
		req.Header = header("Connection: Upgrade", "Upgrade: echo")
		resp, err := newTransport(t, server.Client().Transport, p).RoundTrip(req)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(resp.Body.(io.Writer), "ping")
		if err := resp.Body.(interface{ CloseWrite() error }).CloseWrite(); err != nil {
			t.Fatal(err)
		}
		if got := readBody(t, resp); got != "ping" {
			t.Errorf("echo %q", got)
		}
	})
}

func TestALateResponseIsKeptOnlyIfWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := builder.Preset{Timeout: time.Second}
		dead := script(step{status: 200, body: "lost", after: time.Minute, deaf: true})
		if got := get(t, newTransport(t, dead, p), address); report.ClassOf(got.err) != report.Timeout {
			t.Errorf("with a dead body: %+v", got)
		}
		dead.wantCalls(t, 1)

		whole := roundTripFunc(func(*http.Request) (*http.Response, error) {
			time.Sleep(time.Minute)
			return &http.Response{StatusCode: http.StatusOK, Body: track("kept")}, nil
		})
		if got := get(t, newTransport(t, whole, p), address); got.body != "kept" {
			t.Errorf("with a whole body: %+v", got)
		}
	})
}

func TestHedge(t *testing.T) {
	fast := step{status: 200, body: "fast", after: time.Second}
	for reason, slow := range map[string]step{
		"the loser is canceled":     {status: 200, after: time.Hour},
		"the loser answers as well": {status: 200, after: 3 * time.Second, deaf: true},
		"the loser failed first":    {status: 503, after: 1500 * time.Millisecond},
	} {
		synctest.Test(t, func(t *testing.T) {
			base, start := script(slow, fast), time.Now()
			got := get(t, newTransport(t, base, builder.Preset{Hedge: &hedge.Policy{Delay: time.Second}}), address)
			if got.body != "fast" || time.Since(start) > 3*time.Second {
				t.Errorf("%s: got %+v after %v", reason, got, time.Since(start))
			}
			base.wantCalls(t, 2)
		})
	}
}

type valueKey string

// tracer marks the context of each attempt, as a span would.
type tracer struct{ report.Counters }

func (*tracer) Start(ctx context.Context, e report.Event) context.Context {
	return context.WithValue(ctx, valueKey("span"), e.Kind)
}

func TestTheBaseSeesTheCallersValuesAndTheAttempts(t *testing.T) {
	underEachContext(t, func(t *testing.T, p builder.Preset) {
		p.Sinks = []report.Sink{new(tracer)}
		base := script(step{status: 200})
		ctx := context.WithValue(t.Context(), valueKey("user"), "u")
		send(t, newTransport(t, base, p), newRequest(t, "GET", address, nil).WithContext(ctx))
		if seen := base.bodies[0].ctx; seen.Value(valueKey("user")) != "u" || seen.Value(valueKey("span")) != report.AttemptStarted {
			t.Errorf("the base got %v", seen)
		}
	})
}

func TestAPanicInTheBaseLeavesNothingOpen(t *testing.T) {
	var seen context.Context
	rt := newTransport(t, roundTripFunc(func(req *http.Request) (*http.Response, error) {
		seen = req.Context()
		defer req.Body.Close()
		panic("boom")
	}), builder.Preset{Timeout: time.Hour})
	body := track("b")
	defer func() {
		if r := recover(); r != "boom" || seen.Err() == nil || body.closes.Load() != 1 {
			t.Errorf("panic %v, context %v, %d closes", r, seen.Err(), body.closes.Load())
		}
	}()
	send(t, rt, newRequest(t, "PUT", address, body))
}
