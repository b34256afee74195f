package idempotency_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/internal/deadline"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/timeout"
)

func TestCancellation(t *testing.T) {
	bubble(t, "the execution goes on for a caller who still waits", func(t *testing.T) {
		g, s := newGroup[string](t, policy{}), &service{takes: time.Minute}
		first, second, third := start(g, time.Second, one, s.call), start(g, 2*time.Second, one, s.call), start(g, time.Hour, one, s.call)
		if o := (<-first).want(t, report.Executed, context.DeadlineExceeded); o.took != time.Second || report.ClassOf(o.err) != report.Canceled {
			t.Errorf("left after %v with class %s", o.took, report.ClassOf(o.err))
		}
		(<-second).want(t, report.Joined, context.DeadlineExceeded)
		(<-third).want(t, report.Joined, nil)
		s.wantCalls(t, 1)
	})
	bubble(t, "the last caller waits for the call, and a late value is kept", func(t *testing.T) {
		g := newGroup[string](t, policy{})
		deaf := func(ctx context.Context, _ order) (string, error) {
			<-ctx.Done()
			time.Sleep(time.Minute)
			return "ok", nil
		}
		first := start(g, time.Second, one, deaf)
		time.Sleep(2 * time.Second)
		second := start(g, 0, one, deaf)
		if o := (<-first).want(t, report.Executed, nil); o.took != time.Minute+time.Second {
			t.Errorf("returned after %v", o.took)
		}
		(<-second).want(t, report.Joined, nil)
	})
	bubble(t, "a caller who has already given up runs nothing", func(t *testing.T) {
		g, s := newGroup[string](t, policy{}), &service{}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if err := failure(g.Do(ctx, one, s.call)); report.ClassOf(err) != report.Canceled {
			t.Error(err)
		}
		(<-start(g, 0, one, s.call)).want(t, report.Executed, nil)
	})
	bubble(t, "our own deadline is still a timeout inside", func(t *testing.T) {
		ctx, cancel := timeout.Context(t.Context(), time.Second)
		defer cancel()
		_, err := newGroup[string](t, policy{}).Do(ctx, one, func(ctx context.Context, in order) (string, error) {
			return timeout.Do(ctx, time.Hour, func(ctx context.Context) (string, error) { return (&service{takes: time.Minute}).call(ctx, in) })
		})
		if report.ClassOf(err) != report.Timeout || !errors.Is(err, idempotency.ErrUnknownOutcome) {
			t.Errorf("%v has class %s", err, report.ClassOf(err))
		}
	})
	bubble(t, "policies can plan by the latest deadline", func(t *testing.T) {
		g, began := newGroup[string](t, policy{}), time.Now()
		var inside context.Context
		fn := func(ctx context.Context, _ order) (string, error) {
			inside = ctx
			time.Sleep(time.Second)
			return "ok", nil
		}
		for _, tc := range []struct{ patience, want time.Duration }{{time.Minute, time.Minute}, {time.Hour, time.Hour}, {time.Second, time.Hour}, {0, 0}} {
			defer func(done <-chan outcome) { <-done }(start(g, tc.patience, one, fn))
			if at, ok := deadline.Of(inside); ok != (tc.want > 0) || ok && at.Sub(began) != tc.want {
				t.Errorf("%+v: got %v, %v", tc, at, ok)
			}
		}
	})
}

func TestPanic(t *testing.T) {
	after := func(then func()) func(context.Context, order) (string, error) {
		return func(context.Context, order) (string, error) {
			time.Sleep(time.Minute)
			then()
			return "ok", nil
		}
	}
	boom := after(func() { panic("boom") })
	for name, tc := range map[string]struct {
		patience      time.Duration
		first, second any
	}{
		"continues in a caller who cannot leave": {0, "boom", nil},
		"continues in the first caller":          {time.Hour, "boom", nil},
		"continues in the caller who is left":    {time.Second, nil, "boom"},
	} {
		bubble(t, name, func(t *testing.T) {
			g := newGroup[string](t, policy{})
			first, second := start(g, tc.patience, one, boom), start(g, 0, one, boom)
			for want, o := range map[any]outcome{tc.first: <-first, tc.second: <-second} {
				if o.panicked != want || want == nil && o.err == nil {
					t.Errorf("got panic %v and error %v, want panic %v", o.panicked, o.err, want)
				}
			}
			(<-start(g, 0, one, boom)).want(t, "", idempotency.ErrUnknownOutcome)
		})
	}
	bubble(t, "a runtime error keeps its stack", func(t *testing.T) {
		var nothing *order
		o := <-start(newGroup[string](t, policy{}), time.Hour, one, after(func() { nothing.Amount++ }))
		if fault, ok := o.panicked.(runtime.Error); !ok || !strings.Contains(fault.Error(), "flight_test.go") || errors.Unwrap(fault) == nil {
			t.Errorf("got %v", o.panicked)
		}
	})
	bubble(t, "Goexit continues too, and an honoured key is freed", func(t *testing.T) {
		g := newGroup[string](t, policy{Repeatable: true})
		if o := <-start(g, time.Hour, one, after(runtime.Goexit)); o.Source != "" || o.err != nil {
			t.Errorf("Do returned %+v", o)
		}
		(<-start(g, 0, one, after(func() {}))).want(t, report.Executed, nil)
	})
}

// Whatever the callers do, a key's executions never overlap, and none follows
// one that succeeded or was cut short.
func TestRandomCallers(t *testing.T) {
	for seed := range uint64(30) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			p := policy{Store: newMemory(t, idempotency.MemoryConfig{})}
			groups := []*group{newGroup[string](t, p), newGroup[string](t, p)}
			var spent [8]atomic.Bool
			var wg sync.WaitGroup
			for range 100 {
				pick := func(n int) time.Duration { return time.Duration(random.IntN(n)) * time.Millisecond }
				g, k, delay, patience := groups[random.IntN(2)], random.IntN(len(spent)), pick(60), pick(8)
				s := &service{takes: pick(8), err: []error{nil, errDeclined, errDeclined}[random.IntN(3)]}
				wg.Go(func() {
					time.Sleep(delay)
					ctx, cancel := context.WithTimeout(t.Context(), patience)
					defer cancel()
					res, err := g.Do(ctx, order{Key: fmt.Sprint(k)}, func(ctx context.Context, in order) (string, error) {
						if spent[k].Swap(true) {
							t.Errorf("seed %d: key %d ran again", seed, k)
						}
						_, err := s.call(ctx, in)
						spent[k].Store(err != errDeclined)
						return in.Key, err
					})
					if (err == nil) != (res.Value == fmt.Sprint(k)) {
						t.Errorf("seed %d: key %d gave %q, %v", seed, k, res.Value, err)
					}
				})
			}
			wg.Wait()
		})
	}
}
