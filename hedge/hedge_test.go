package hedge_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/validate"
)

var (
	errA        = errors.New("a")
	errB        = errors.New("b")
	errOpen     = report.WithClass(errors.New("open"), report.CircuitOpen)
	errRejected = report.WithClass(errors.New("rejected"), report.Rejected)
)

// A leg takes some seconds and then returns "leg N" or err, or calls then.
type leg struct {
	seconds int
	err     error
	deaf    bool // ignores its context
	then    func()
}

type outcome struct {
	Value         string
	Err           error
	Panic         any
	Exited        bool
	Seconds       int
	Started, Lost int64
	Discarded     []string
}

// race hedges legs ten seconds apart.
func race(ctx context.Context, legs []leg) (got outcome) {
	var started, lost atomic.Int64
	call := func(ctx context.Context, n int) (string, error) {
		started.Add(1)
		done := ctx.Done()
		if legs[n].deaf {
			done = nil
		}
		select {
		case <-time.After(time.Duration(legs[n].seconds) * time.Second):
		case <-done:
			if hedge.Lost(ctx) {
				lost.Add(1)
			}
			return "", ctx.Err()
		}
		if legs[n].then != nil {
			legs[n].then()
		}
		return fmt.Sprint("leg ", n), legs[n].err
	}
	began, ended := time.Now(), make(chan struct{})
	go func() {
		defer close(ended)
		defer func() { got.Panic = recover() }()
		got.Exited = true
		policy := hedge.Policy{Delay: 10 * time.Second, Hedges: len(legs) - 1}
		got.Value, got.Err = hedge.Do(ctx, policy, call, func(v string) { got.Discarded = append(got.Discarded, v) })
		got.Exited = false
	}()
	<-ended
	got.Seconds = int(time.Since(began).Seconds())
	time.Sleep(time.Hour) // a leg that starts now is a fault
	got.Started, got.Lost = started.Load(), lost.Load()
	return got
}

func TestRaces(t *testing.T) {
	boom := func() { panic("boom") }
	for _, tt := range []struct {
		reason string
		legs   []leg
		want   outcome
	}{
		{"a quick call is not hedged", []leg{{seconds: 9}, {}},
			outcome{Value: "leg 0", Seconds: 9, Started: 1}},
		{"a quick failure is not retried", []leg{{seconds: 1, err: errA}, {}},
			outcome{Err: errA, Seconds: 1, Started: 1}},
		{"the hedge wins", []leg{{seconds: 99}, {seconds: 1}, {}},
			outcome{Value: "leg 1", Seconds: 11, Started: 2, Lost: 1}},
		{"the first leg still wins", []leg{{seconds: 25}, {seconds: 99}, {seconds: 99}},
			outcome{Value: "leg 0", Seconds: 25, Started: 3, Lost: 2}},
		{"no more legs than the policy allows", []leg{{seconds: 99}, {seconds: 99}},
			outcome{Value: "leg 0", Seconds: 99, Started: 2, Lost: 1}},
		{"a loser's success is awaited and discarded", []leg{{seconds: 15, deaf: true}, {seconds: 1}},
			outcome{Value: "leg 1", Seconds: 15, Started: 2, Discarded: []string{"leg 0"}}},
		{"a loser's failure is not", []leg{{seconds: 11}, {seconds: 5, deaf: true, err: errB}},
			outcome{Value: "leg 0", Seconds: 15, Started: 2}},
		{"a failure waits for the others", []leg{{seconds: 11, err: errA}, {seconds: 99}, {seconds: 1}},
			outcome{Value: "leg 2", Seconds: 21, Started: 3, Lost: 1}},
		{"the last of the failures is the cause", []leg{{seconds: 11, err: errA}, {seconds: 2, err: errB}, {}},
			outcome{Err: errB, Seconds: 12, Started: 2}},
		{"unless a limit refused it", []leg{{seconds: 11, err: errA}, {seconds: 2, err: errRejected}},
			outcome{Err: errA, Seconds: 12, Started: 2}},
		{"or a breaker", []leg{{seconds: 12, err: errOpen}, {seconds: 1, err: errB}},
			outcome{Err: errB, Seconds: 12, Started: 2}},
		{"refusals alone are a cause", []leg{{seconds: 11, err: errRejected}, {err: errOpen}},
			outcome{Err: errRejected, Seconds: 11, Started: 2}},
		{"the first leg panics", []leg{{seconds: 11, then: boom}, {seconds: 99}, {}},
			outcome{Panic: "boom", Exited: true, Seconds: 11, Started: 2, Lost: 1}},
		{"a hedge panics", []leg{{seconds: 99}, {seconds: 1, then: boom}, {}},
			outcome{Panic: "boom", Exited: true, Seconds: 11, Started: 2, Lost: 1}},
		{"a loser panics", []leg{{seconds: 11}, {seconds: 2, deaf: true, then: boom}},
			outcome{Panic: "boom", Exited: true, Seconds: 12, Started: 2, Discarded: []string{"leg 0"}}},
		{"a hedge exits, as t.Fatal does", []leg{{seconds: 99}, {then: runtime.Goexit}},
			outcome{Exited: true, Seconds: 10, Started: 2, Lost: 1}},
	} {
		t.Run(tt.reason, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				if diff := cmp.Diff(tt.want, race(t.Context(), tt.legs), cmpopts.EquateErrors()); diff != "" {
					t.Error(diff)
				}
			})
		})
	}
}

func TestNoLegStartsOrIsLostOnceTheCallerGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 15*time.Second)
		defer cancel()
		got := race(ctx, []leg{{seconds: 25, deaf: true, err: errA}, {seconds: 99}, {}})
		if diff := cmp.Diff(outcome{Err: errA, Seconds: 25, Started: 2}, got, cmpopts.EquateErrors()); diff != "" {
			t.Error(diff)
		}
	})
}

func TestWinnersContextEndsButIsNotLost(t *testing.T) {
	ctx, err := hedge.Do(t.Context(), hedge.Policy{Delay: time.Hour},
		func(ctx context.Context, _ int) (context.Context, error) { return ctx, nil }, nil)
	if err != nil || ctx.Err() == nil || hedge.Lost(ctx) {
		t.Errorf("error %v, context error %v, lost %v", err, ctx.Err(), hedge.Lost(ctx))
	}
}

func TestBadPolicyMakesNoCall(t *testing.T) {
	_, err := hedge.Do[int](t.Context(), hedge.Policy{Hedges: -1}, nil, nil)
	const want = "hedge: Delay is 0s; it must be positive, or every call would be sent twice\nhedge: Hedges is -1; it must not be negative"
	if err == nil || err.Error() != want || report.ClassOf(err) != report.Request {
		t.Errorf("got %v", err)
	}
}

// Legs here end at the very moments when timers fire and other legs end.
func TestEverySuccessIsReturnedOrDiscardedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 0))
		for range 3000 {
			var takes, fails [4]int
			for i := range takes {
				takes[i], fails[i] = rng.IntN(4), rng.IntN(2)
			}
			var running, made atomic.Int64
			value, err := hedge.Do(t.Context(), hedge.Policy{Delay: time.Second, Hedges: 3}, func(_ context.Context, n int) (int64, error) {
				running.Add(1)
				defer running.Add(-1)
				time.Sleep(time.Duration(takes[n]) * time.Second)
				if fails[n] == 1 {
					return 0, errA
				}
				made.Add(1 << n)
				return 1 << n, nil
			}, func(v int64) { made.Add(-v) })
			if running.Load() != 0 || made.Load() != value || (value == 0) != (err != nil) {
				t.Fatalf("takes %v, fails %v: got %b, %v; %d running, %b not discarded", takes, fails, value, err, running.Load(), made.Load())
			}
		}
	})
}

func TestAFlaggedValueWinsAndKeepsItsFlags(t *testing.T) {
	value, err := hedge.Do(t.Context(), hedge.Policy{Delay: time.Hour}, func(context.Context, int) (string, error) {
		return "odd", &validate.ReviewError{Flags: []validate.Result{validate.Failure("usual", "it is not")}}
	}, nil)
	if _, flagged := err.(*validate.ReviewError); value != "odd" || !flagged {
		t.Errorf("got %q, %v", value, err)
	}
}

func divide(a, b int) int { return a / b }

func TestARuntimeErrorInALaterLegKeepsItsPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		defer func() {
			if fault, ok := recover().(runtime.Error); !ok || !strings.Contains(fault.Error(), "hedge_test.divide") {
				t.Errorf("got %v", fault)
			}
		}()
		_, _ = hedge.Do(t.Context(), hedge.Policy{Delay: time.Second}, func(ctx context.Context, leg int) (int, error) {
			n := divide(1, 1-leg)
			<-ctx.Done()
			return n, ctx.Err()
		}, nil)
	})
}
