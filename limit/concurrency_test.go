package limit_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/limit"
)

func wantLoad(t *testing.T, l *limit.Concurrency, running, queued int) {
	t.Helper()
	if r, q := l.Load(); r != running || q != queued {
		t.Errorf("%d running and %d queued, want %d and %d", r, q, running, queued)
	}
}

func TestQueueIsBoundedAndFair(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := must(limit.NewConcurrency(limit.ConcurrencyConfig{Max: 1, Queue: 3}))
		acquire(t, l, 99, 0)
		var order []int
		for i := range 3 {
			go func() {
				acquire(t, l, 1, time.Duration(i)*time.Second)
				order = append(order, i)
				time.Sleep(time.Second)
				l.Release()
			}()
			synctest.Wait()
		}
		wantLoad(t, l, 1, 3)
		if text, _ := rejects(t.Context(), t, l, 1, limit.QueueFull, 0); text != "limit rejected the call: the queue is full" {
			t.Errorf("got %q", text)
		}
		l.Release()
		acquire(t, l, 1, 3*time.Second) // a newcomer does not jump the queue
		if !slices.Equal(order, []int{0, 1, 2}) {
			t.Errorf("served in order %v", order)
		}
	})
}

func TestWaitsAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for wait, cfg := range map[time.Duration]limit.ConcurrencyConfig{
			time.Minute: {Max: 1},
			time.Second: {Max: 1, MaxWait: time.Second},
			0:           {Max: 1, NoWait: true},
		} {
			l := must(limit.NewConcurrency(cfg))
			acquire(t, l, 1, 0)
			rejects(t.Context(), t, l, 1, limit.PastMaxWait, wait)
			wantLoad(t, l, 1, 0)
		}

		l := must(limit.NewConcurrency(limit.ConcurrencyConfig{Max: 1}))
		acquire(t, l, 1, 0)
		if grant, err := l.Acquire(within(t, time.Second), 1); !errors.Is(err, context.DeadlineExceeded) || grant.Waited != time.Second {
			t.Errorf("got %+v, %v", grant, err)
		}
		wantLoad(t, l, 1, 0)
	})
}

// Releases, deadlines and MaxWait here fall on the same instants.
func TestNoPlaceIsLostOrGivenTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const places = 3
		l := must(limit.NewConcurrency(limit.ConcurrencyConfig{Max: places, Queue: 8, MaxWait: 2 * time.Second}))
		var running, full atomic.Int64
		var wg sync.WaitGroup
		for seed := range uint64(16) {
			wg.Go(func() {
				rng := rand.New(rand.NewPCG(seed, 0))
				seconds := func(n int) time.Duration { return time.Duration(rng.IntN(n)) * time.Second }
				for range 500 {
					_, _ = limit.Do(within(t, seconds(4)), l, 1, func(context.Context) (int, error) {
						if n := running.Add(1); n > places {
							t.Errorf("%d running", n)
						} else if n == places {
							full.Add(1)
						}
						time.Sleep(seconds(3))
						running.Add(-1)
						return 0, nil
					})
					time.Sleep(seconds(2))
				}
			})
		}
		wg.Wait()
		wantLoad(t, l, 0, 0)
		if full.Load() == 0 {
			t.Error("the limit was never reached")
		}
	})
}

func TestReleaseWithoutAcquirePanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	must(limit.NewConcurrency(limit.ConcurrencyConfig{Max: 1})).Release()
}
