package idempotency_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/surecall/surecall/fallback"
	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/report"
)

func TestUnknownOutcome(t *testing.T) {
	bubble(t, "refuses until the key expires", func(t *testing.T) {
		g, s := newGroup[string](t, policy{}), &service{takes: time.Minute}
		o := (<-start(g, time.Second, one, s.call)).want(t, report.Executed, idempotency.ErrUnknownOutcome)
		if !errors.Is(o.err, context.DeadlineExceeded) || !report.IsPermanent(o.err) {
			t.Errorf("the cause is lost: %v", o.err)
		}
		time.Sleep(time.Hour - 1)
		if o := (<-start(g, 0, one, s.call)).want(t, "", idempotency.ErrUnknownOutcome); report.ClassOf(o.err) != report.Rejected {
			t.Errorf("class %s", report.ClassOf(o.err))
		}
		s.wantCalls(t, 1)
		time.Sleep(time.Nanosecond)
		(<-start(g, 0, one, s.call)).want(t, report.Executed, nil)
	})
	bubble(t, "or is released", func(t *testing.T) {
		g, s := newGroup[string](t, policy{}), &service{err: io.ErrUnexpectedEOF}
		(<-start(g, 0, one, s.call)).want(t, report.Executed, idempotency.ErrUnknownOutcome)
		if err := g.Release(t.Context(), one.Key); err != nil {
			t.Fatal(err)
		}
		s.err = nil
		(<-start(g, 0, one, s.call)).want(t, report.Executed, nil)
	})
	bubble(t, "is run again if the service honours the key", func(t *testing.T) {
		g, s := newGroup[string](t, policy{Repeatable: true}), &service{takes: time.Minute}
		if o := <-start(g, time.Second, one, s.call); o.err != context.DeadlineExceeded {
			t.Error(o.err)
		}
		(<-start(g, 0, one, s.call)).want(t, report.Executed, nil)
	})
}

type declaredError bool

func (declaredError) Error() string          { return "declared" }
func (d declaredError) OutcomeUnknown() bool { return bool(d) }

type listError []int // not comparable

func (listError) Error() string { return "list" }

func TestIsUnknown(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	dial := &net.OpError{Op: "dial", Err: os.ErrDeadlineExceeded}
	limited := report.WithClass(errDeclined, report.RateLimited)
	for _, tc := range []struct {
		err         error
		live, ended bool
	}{
		{nil, false, false},
		{limited, false, false},
		{report.WithClass(io.ErrUnexpectedEOF, report.Parse), false, false},
		{declaredError(false), false, false},
		{idempotency.ErrMismatch, false, false},
		{errDeclined, false, true},
		{listError{}, false, true},
		{dial, false, true},
		{&net.DNSError{IsTimeout: true}, false, true},
		{errors.Join(limited, errDeclined), false, true},
		{errors.Join(limited, dial, io.EOF), true, true},
		{&fallback.ChainError{Primary: io.EOF, Failures: []fallback.Failure{{Err: limited}}}, true, true},
		{declaredError(true), true, true},
		{fmt.Errorf("%w: %w", idempotency.ErrUnknownOutcome, limited), true, true},
		{fmt.Errorf("sdk: %w", context.DeadlineExceeded), true, true},
		{context.Canceled, true, true},
		{report.WithClass(errDeclined, report.Timeout), true, true},
		{report.WithClass(syscall.ECONNRESET, report.Provider), true, true},
		{&net.OpError{Op: "read", Err: errDeclined}, true, true},
	} {
		if live, ended := idempotency.IsUnknown(t.Context(), tc.err), idempotency.IsUnknown(ended, tc.err); live != tc.live || ended != tc.ended {
			t.Errorf("%v: got %v and %v, want %v and %v", tc.err, live, ended, tc.live, tc.ended)
		}
	}
}

func TestIsUnknownOverHTTP(t *testing.T) {
	post := func(client *http.Client, url string) error {
		resp, err := client.Post(url, "text/plain", strings.NewReader("charge"))
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		return failure(io.ReadAll(resp.Body))
	}
	check := func(name string, err error, want bool) {
		t.Helper()
		if err == nil || idempotency.IsUnknown(t.Context(), err) != want {
			t.Errorf("%s: %v, want unknown to be %v", name, err, want)
		}
	}
	for _, http2 := range []bool{false, true} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/body" {
				fmt.Fprint(w, "half")
				w.(http.Flusher).Flush()
			}
			panic(http.ErrAbortHandler)
		}))
		server.EnableHTTP2, server.Config.ErrorLog = http2, log.New(io.Discard, "", 0)
		server.StartTLS()
		check("cut before the headers", post(server.Client(), server.URL), true)
		check("cut in the body", post(server.Client(), server.URL+"/body"), true)
		check("untrusted certificate", post(&http.Client{Transport: &http.Transport{}}, server.URL), false)
		check("bad URL", post(server.Client(), "://"), false)
		server.Close()
		check("refused", post(server.Client(), server.URL), false)
	}
}

func TestAWrappedUnknownOutcomeOutranksAClass(t *testing.T) {
	if err := report.WithClass(idempotency.ErrUnknownOutcome, report.RateLimited); !idempotency.IsUnknown(t.Context(), err) {
		t.Errorf("%v is taken for an answer", err)
	}
}
