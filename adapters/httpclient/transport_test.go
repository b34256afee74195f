package httpclient_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/adapters/httpclient"
	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
)

// underEachContext runs test under each way in which an attempt gets its context.
func underEachContext(t *testing.T, test func(*testing.T, builder.Preset)) {
	for _, p := range []builder.Preset{
		{Name: "plain"},
		{Name: "sink", Sinks: []report.Sink{new(report.Counters)}},
		{Name: "timeout", Timeout: time.Minute},
		{Name: "total", TotalTimeout: time.Minute},
		{Name: "hedge", Timeout: time.Minute, Hedge: &hedge.Policy{Delay: time.Minute}},
	} {
		p.Retry = twoRetries
		t.Run(p.Name, func(t *testing.T) { test(t, p) })
	}
}

func TestWhatIsRetried(t *testing.T) {
	ok, long := step{status: 200, body: "ok"}, strings.Repeat("x", 1<<20)
	cases := []struct {
		reason string
		script []step
		want   answer
		calls  int
		took   time.Duration
	}{
		{"recovery", []step{{}, {status: 503}, ok}, answer{status: 200, body: "ok"}, 3, 0},
		{"retries run out", []step{{status: 500}, {status: 502}, {status: 503, body: "last"}}, answer{status: 503, body: "last"}, 3, 0},
		{"a long last body", []step{{status: 503, body: long}}, answer{status: 503, body: long}, 3, 0},
		{"the last attempt has no response", []step{{status: 503}, {}}, answer{err: errReset}, 3, 0},
		{"a delay", []step{{status: 429, header: header("Retry-After: 7")}, ok}, answer{status: 200, body: "ok"}, 2, 7 * time.Second},
		{"a delay in the body", []step{{status: 429, body: `{"details":[{"@type":"google.rpc.RetryInfo","retryDelay":"3s"}]}`}, ok}, answer{status: 200, body: "ok"}, 2, 3 * time.Second},
		{"too long a delay", []step{{status: 429, header: header("Retry-After: 3600"), body: "b"}}, answer{status: 429, body: "b"}, 1, 0},
		{"no credit", []step{{status: 429, body: coded("insufficient_quota")}}, answer{status: 429, body: coded("insufficient_quota")}, 1, 0},
		{"told not to", []step{{status: 500, header: header("x-should-retry: false")}}, answer{status: 500}, 1, 0},
		{"not found", []step{{status: 404, body: "b"}}, answer{status: 404, body: "b"}, 1, 0},
		{"not modified", []step{{status: 304}}, answer{status: 304}, 1, 0},
		{"a conflict", []step{{status: 409}}, answer{status: 409}, 1, 0},
		{"a passing conflict", []step{{status: 409, header: header("Retry-After: 1")}, ok}, answer{status: 200, body: "ok"}, 2, time.Second},
	}
	underEachContext(t, func(t *testing.T, p builder.Preset) {
		for _, c := range cases {
			t.Run(c.reason, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					base, start := script(c.script...), time.Now()
					got := get(t, newTransport(t, base, p), address)
					if got.status != c.want.status || got.body != c.want.body || !errors.Is(got.err, c.want.err) || time.Since(start) != c.took {
						t.Errorf("status %d, %d bytes, error %v, after %v", got.status, len(got.body), got.err, time.Since(start))
					}
					base.wantCalls(t, c.calls)
				})
			})
		}
	})
}

func TestOnlyIdempotentRequestsAreSentTwice(t *testing.T) {
	p := builder.Preset{Retry: retry.Policy{Retries: 1, RetryOn: func(error) bool { return true }}, Hedge: &hedge.Policy{Delay: time.Second}}
	for _, c := range []struct {
		method string
		header http.Header
		calls  int
	}{
		{"", nil, 4}, {"GET", nil, 4}, {"HEAD", nil, 4}, {"OPTIONS", nil, 4}, {"TRACE", nil, 4}, {"PUT", nil, 4}, {"DELETE", nil, 4},
		{"POST", nil, 1}, {"PATCH", nil, 1}, {"CONNECT", nil, 1}, {"LOCK", nil, 1},
		{"POST", header("idempotency-key: k"), 4}, {"POST", header("Idempotency-Key:"), 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			base, req := script(step{status: 503, after: time.Minute}), newRequest(t, "GET", address, nil)
			req.Method, req.Header = c.method, c.header
			if got := send(t, newTransport(t, base, p), req); got.status != 503 {
				t.Errorf("%+v: got %+v", c, got)
			}
			base.wantCalls(t, c.calls)
		})
	}
}

func TestConflictUnderAKeyIsRetried(t *testing.T) {
	base, req := script(step{status: 409}, step{status: 201}), newRequest(t, "POST", address, nil)
	req.Header.Set("Idempotency-Key", "k")
	if got := send(t, newTransport(t, base, builder.Preset{Retry: twoRetries}), req); got.status != 201 {
		t.Errorf("got %+v", got)
	}
}

func TestDiscardedResponsesAreDrained(t *testing.T) {
	base := script(step{status: 503, body: "a"}, step{status: 404, body: "b"}, step{status: 200})
	p := builder.Preset{Retry: twoRetries}
	p.Retry.RetryOn = func(error) bool { return true }
	get(t, newTransport(t, base, p), address)
	base.wantCalls(t, 3)
	for i, body := range base.bodies {
		if !body.ended.Load() {
			t.Errorf("response %d was not read to its end", i+1)
		}
	}
}

func TestStalledFailureDoesNotHoldUpTheRetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var w *io.PipeWriter
		rt := newTransport(t, roundTripFunc(func(*http.Request) (*http.Response, error) {
			var r *io.PipeReader
			r, w = io.Pipe()
			return &http.Response{StatusCode: http.StatusServiceUnavailable, Body: r}, nil
		}), builder.Preset{Retry: twoRetries, Timeout: time.Millisecond})
		start := time.Now()
		resp, err := rt.RoundTrip(newRequest(t, "GET", address, nil))
		if err != nil || time.Since(start) != 750*time.Millisecond {
			t.Fatalf("error %v after %v", err, time.Since(start))
		}
		fmt.Fprint(w, "at last")
		w.Close()
		if got := readBody(t, resp); got != "at last" {
			t.Errorf("body %q", got)
		}
	})
}

func TestRetriesShareOneConnection(t *testing.T) {
	underEachContext(t, func(t *testing.T, p builder.Preset) {
		var opened atomic.Int32
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "busy", http.StatusServiceUnavailable)
		}))
		server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
			if state == http.StateNew {
				opened.Add(1)
			}
		}
		server.Start()
		defer server.Close()
		rt := newTransport(t, &http.Transport{MaxConnsPerHost: 1}, p)
		defer rt.CloseIdleConnections()
		for want := range int32(2) {
			if got := get(t, rt, server.URL); got.body != "busy\n" || opened.Load() != want+1 {
				t.Errorf("got %+v over %d connections, want %d", got, opened.Load(), want+1)
			}
			(&http.Client{Transport: rt}).CloseIdleConnections()
		}
	})
}

func TestCancellationDuringBackoff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		base := script(step{status: 503, header: header("Retry-After: 9")})
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		got := send(t, newTransport(t, base, builder.Preset{Retry: twoRetries}), newRequest(t, "GET", address, nil).WithContext(ctx))
		if !errors.Is(got.err, context.Canceled) || report.ClassOf(got.err) != report.Canceled {
			t.Errorf("got %+v", got)
		}
		base.wantCalls(t, 1)
	})
}

func TestAnExecutorAroundTheClientDoesNotMultiplyRetries(t *testing.T) {
	for _, c := range []struct {
		method string
		step   step
	}{{"GET", step{status: 503}}, {"GET", step{}}, {"POST", step{status: 503}}} {
		base := script(c.step)
		client := &http.Client{Transport: newTransport(t, base, builder.Preset{Retry: twoRetries}), Timeout: time.Hour}
		_, err := builder.New(func(_ context.Context, method string) (string, error) {
			resp, err := httpclient.Do(client, newRequest(t, method, address+"?key="+secret, nil))
			if err != nil {
				return "", err
			}
			return readBody(t, resp), nil
		}).WithRetry(twoRetries).MustBuild().Do(t.Context(), c.method)
		if err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("%+v: error %v", c, err)
		}
		base.wantCalls(t, 3)
	}
}

func TestABadRequestIsNotTheHostsFault(t *testing.T) {
	server := serve(t, func(http.ResponseWriter, *http.Request) {})
	rt := newTransport(t, nil, builder.Preset{Retry: twoRetries, Breaker: &breaker.Config{FailureThreshold: 1}})
	req := newRequest(t, "GET", server.URL, nil)
	req.Header.Set("Authorization", "line\nbreak")
	failure, ok := errors.AsType[*builder.ExecutionError](send(t, rt, req).err)
	if !ok || failure.Report.AttemptCount() != 1 || failure.FailureClass() != report.Request {
		t.Errorf("got %v", failure)
	}
	if got := get(t, rt, server.URL); got.status != 200 {
		t.Errorf("the next request got %+v", got)
	}
}

func TestMisuse(t *testing.T) {
	if _, err := httpclient.NewTransport(nil, builder.Preset{Timeout: -1}); err == nil || !strings.Contains(err.Error(), "timeout") {
		t.Errorf("bad preset: %v", err)
	}
	var resp *http.Response
	rt := newTransport(t, roundTripFunc(func(*http.Request) (*http.Response, error) { return resp, nil }), builder.Preset{Timeout: time.Hour})
	rt.CloseIdleConnections()
	if body := track(""); send(t, rt, &http.Request{Body: body}).err == nil || body.closes.Load() != 1 {
		t.Error("a request with no URL was sent, or its body left open")
	}
	if get(t, rt, address).err == nil {
		t.Error("no response passed for a success")
	}
	resp = &http.Response{StatusCode: http.StatusNoContent}
	if got := get(t, rt, address); got.status != 204 {
		t.Errorf("a response with no body: %+v", got)
	}
}
