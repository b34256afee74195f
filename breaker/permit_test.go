package breaker_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/timeout"
)

func TestResultsFromAnEarlierStateAreIgnored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBreaker(t, breaker.Config{FailureThreshold: 1})
		old := []breaker.Permit{allow(t, b), allow(t, b), allow(t, b), allow(t, b)}
		play(t, b, "f")
		old[0].Success()
		wantState(t, b, breaker.Open)

		play(t, b, "...")
		probe := allow(t, b)
		old[1].Success()
		old[2].Neutral()
		refuse(t, b)

		probe.Success()
		old[3].Failure(errDown)
		wantState(t, b, breaker.Closed)

		play(t, b, "f...")
		probe = allow(t, b)
		b.ForceOpen()
		probe.Success()
		wantState(t, b, breaker.Open)
	})
}

func TestProbeThatNeverReturnsLosesItsPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBreaker(t, breaker.Config{})
		play(t, b, "fffff...")
		stuck := allow(t, b)
		play(t, b, "x..x.")
		next := allow(t, b)
		if next.Change() != nil {
			t.Error("the second probe claims a change")
		}
		stuck.Neutral()
		refuse(t, b) // the place is next's now
		next.Success()
		wantState(t, b, breaker.Closed)
	})
}

func TestServiceSlowerThanTheRecoveryTimeoutRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBreaker(t, breaker.Config{})
		play(t, b, "fffff...")
		overdue := allow(t, b)
		play(t, b, "....")
		allow(t, b)
		overdue.Success()
		wantState(t, b, breaker.Closed)
	})
}

func TestProbeCountsOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBreaker(t, breaker.Config{Probes: 2})
		play(t, b, "fffff...")
		probe := allow(t, b)
		probe.Success()
		probe.Success()
		wantState(t, b, breaker.HalfOpen)
	})
}

func TestCrowdGetsOnlyTheConfiguredProbes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBreaker(t, breaker.Config{Probes: 3})
		play(t, b, "fffff...")
		var admitted atomic.Int64
		var wg sync.WaitGroup
		for range 200 {
			wg.Go(func() {
				if _, err := b.Allow(); err == nil {
					admitted.Add(1)
				}
			})
		}
		wg.Wait()
		if got := admitted.Load(); got != 3 {
			t.Errorf("%d probes, want 3", got)
		}
	})
}

func TestExcludedWaitIsNotSlow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBreaker(t, breaker.Config{SlowCall: time.Second, MinCalls: 1})
		permit := allow(t, b)
		time.Sleep(time.Minute)
		permit.Excluding(time.Minute - time.Millisecond).Success()
		wantState(t, b, breaker.Closed)
	})
}

func TestWhichErrorsCount(t *testing.T) {
	always, never := func(error) bool { return true }, func(error) bool { return false }
	counts := func(cfg breaker.Config, class report.Class) bool {
		cfg.FailureThreshold = 1
		return allow(t, newBreaker(t, cfg)).Failure(report.WithClass(errDown, class)) != nil
	}
	for class, want := range map[report.Class]bool{
		report.Provider: true, report.RateLimited: true, report.Timeout: true, report.Parse: true, report.Validation: true,
		report.Request: false, report.Semantic: false, report.Unverified: false, report.Review: false,
		report.Refusal: false, report.CircuitOpen: false, report.Rejected: false, report.Canceled: false,
	} {
		if got := counts(breaker.Config{}, class); got != want {
			t.Errorf("%s counts: %v, want %v", class, got, want)
		}
		if !counts(breaker.Config{RecordFailureOn: always}, class) || counts(breaker.Config{RecordFailureOn: never}, class) {
			t.Errorf("%s: the predicate did not decide", class)
		}
		if counts(breaker.Config{RecordFailureOn: always, Ignore: []report.Class{class}}, class) {
			t.Errorf("%s counts though ignored", class)
		}
	}
}

func TestDo(t *testing.T) {
	hang := func(ctx context.Context) (int, error) {
		<-ctx.Done()
		return 0, ctx.Err()
	}
	through := func(b *breaker.Breaker, call func(context.Context) (int, error)) func(context.Context) (int, error) {
		return func(ctx context.Context) (int, error) { return breaker.Do(ctx, b, call) }
	}
	for reason, tt := range map[string]struct {
		call func(context.Context, *breaker.Breaker) (int, error)
		want breaker.State
	}{
		"a success closes": {func(ctx context.Context, b *breaker.Breaker) (int, error) {
			return breaker.Do(ctx, b, func(context.Context) (int, error) { return 1, nil })
		}, breaker.Closed},
		"a context error under a live context counts": {func(ctx context.Context, b *breaker.Breaker) (int, error) {
			return breaker.Do(ctx, b, func(context.Context) (int, error) { return 0, context.Canceled })
		}, breaker.Open},
		"the caller's deadline is neutral": {func(ctx context.Context, b *breaker.Breaker) (int, error) {
			ctx, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			return breaker.Do(ctx, b, hang)
		}, breaker.HalfOpen},
		"our own timeout counts": {func(ctx context.Context, b *breaker.Breaker) (int, error) {
			return timeout.Do(ctx, time.Second, through(b, hang))
		}, breaker.Open},
	} {
		t.Run(reason, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b := newBreaker(t, breaker.Config{})
				play(t, b, "fffff...")
				if value, err := tt.call(t.Context(), b); (value == 1) != (err == nil) {
					t.Errorf("got %d, %v", value, err)
				}
				wantState(t, b, tt.want)
				if tt.want != breaker.Open {
					allow(t, b)
				} else if _, err := breaker.Do(t.Context(), b, hang); report.ClassOf(err) != report.CircuitOpen {
					t.Errorf("an open breaker gave %v", err)
				}
			})
		})
	}
}

func TestPanicFreesTheProbe(t *testing.T) {
	for _, where := range []string{"call", "predicate"} {
		synctest.Test(t, func(t *testing.T) {
			b := newBreaker(t, breaker.Config{RecordFailureOn: func(err error) bool {
				if !errors.Is(err, errDown) {
					panic("predicate")
				}
				return true
			}})
			play(t, b, "fffff...")
			defer func() {
				if got := recover(); got != where {
					t.Errorf("recovered %v, want %s", got, where)
				}
				wantState(t, b, breaker.HalfOpen)
				allow(t, b)
			}()
			_, _ = breaker.Do(t.Context(), b, func(context.Context) (int, error) {
				if where == "call" {
					panic("call")
				}
				return 0, errors.New("other")
			})
		})
	}
}
