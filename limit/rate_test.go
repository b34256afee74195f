package limit_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/limit"
)

func TestRateSpendsItsBurstThenPaces(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := must(limit.NewRate(limit.RateConfig{Limit: 600, Per: time.Minute}))
		acquire(t, l, 600, 0)
		acquire(t, l, 0, 0)
		acquire(t, l, 5, 500*time.Millisecond)
		time.Sleep(time.Hour) // saves no more than the burst
		acquire(t, l, 590, 0)
		acquire(t, l, 20, time.Second)
	})
}

func TestRateRefusesAtOnceAndTakesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := must(limit.NewRate(limit.RateConfig{Name: "tokens", Limit: 1, Burst: 100}))
		acquire(t, l, 100, 0)
		for _, tt := range []struct {
			ctx  context.Context
			cost int
			why  limit.Reason
			text string
		}{
			{t.Context(), 61, limit.PastMaxWait, "no room within the longest wait allowed (it takes 1m1s)"},
			{within(t, time.Hour), 61, limit.PastMaxWait, "no room within the longest wait allowed (it takes 1m1s)"},
			{within(t, 2*time.Second), 2, limit.PastDeadline, "no room before the deadline (it takes 2s)"},
			{t.Context(), 101, limit.BadCost, "cost 101 can never pass; it must be from 0 to the Burst of 100"},
			{t.Context(), -1, limit.BadCost, "cost -1 can never pass; it must be from 0 to the Burst of 100"},
		} {
			text, permanent := rejects(tt.ctx, t, l, tt.cost, tt.why, 0)
			if text != `limit "tokens" rejected the call: `+tt.text || permanent != (tt.why == limit.BadCost) {
				t.Errorf("got %q, permanent %v", text, permanent)
			}
		}
		acquire(t, l, 60, time.Minute)
	})
}

func TestRateOptions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := must(limit.NewRate(limit.RateConfig{Limit: 2, IgnoreCost: true, NoWait: true}))
		acquire(t, l, 1000, 0)
		acquire(t, l, 0, 0)
		rejects(t.Context(), t, l, 1, limit.PastMaxWait, 0)
		if got, want := l.String(), "rate limit of 2 calls per 1s, burst of 2, no waiting"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}

		glacial := must(limit.NewRate(limit.RateConfig{Limit: 1, Per: math.MaxInt64, Burst: 1000, MaxWait: math.MaxInt64}))
		acquire(t, glacial, 1000, 0)
		rejects(t.Context(), t, glacial, 1000, limit.PastMaxWait, 0)
	})
}

func TestRateTakesBackTheUnitsOfACancelledWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := must(limit.NewRate(limit.RateConfig{Limit: 1, Burst: 10}))
		acquire(t, l, 10, 0)
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		if grant, err := l.Acquire(ctx, 10); !errors.Is(err, context.Canceled) || grant.Waited != time.Second {
			t.Errorf("got %+v, %v", grant, err)
		}
		acquire(t, l, 2, time.Second)
	})
}

func TestRateIsNeverExceeded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const perSecond, burst = 100, 30
		l := must(limit.NewRate(limit.RateConfig{Limit: perSecond, Burst: burst}))
		began := time.Now()
		var used atomic.Int64
		var wg sync.WaitGroup
		for seed := range uint64(20) {
			wg.Go(func() {
				rng := rand.New(rand.NewPCG(seed, 0))
				for range 100 {
					ctx, cancel := context.WithCancel(within(t, time.Duration(rng.IntN(4000))*time.Millisecond))
					time.AfterFunc(time.Duration(rng.IntN(8000))*time.Millisecond, cancel)
					cost := rng.IntN(burst + 1)
					if _, err := l.Acquire(ctx, cost); err != nil {
						time.Sleep(time.Second)
					} else if n, most := used.Add(int64(cost)), burst+perSecond*time.Since(began).Seconds(); float64(n) > most+0.001 {
						t.Errorf("%d units by %v", n, time.Since(began))
					}
				}
			})
		}
		wg.Wait()
		if got := float64(used.Load()) / time.Since(began).Seconds(); got < 0.7*perSecond {
			t.Errorf("only %.0f units a second under overload", got)
		}
	})
}

type fakeBucket struct {
	wait time.Duration
	err  error
	hang bool
}

func (b *fakeBucket) Reserve(ctx context.Context, _ limit.RateConfig, _ int, _ time.Duration) (time.Duration, int, error) {
	if b.hang {
		<-ctx.Done()
	}
	return b.wait, 4, b.err
}

func TestSharedRateKeepsToItsPartWhenCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bucket := &fakeBucket{wait: time.Second}
		l := must(limit.NewSharedRate(limit.RateConfig{Limit: 40}, bucket))
		if acquire(t, l, 1, time.Second).Local {
			t.Error("a shared grant is local")
		}
		rejects(within(t, time.Second), t, l, 1, limit.PastDeadline, 0)

		bucket.err = errors.New("down")
		if !acquire(t, l, 10, 0).Local {
			t.Error("a local grant does not say so")
		}
		acquire(t, l, 10, time.Second)
		acquire(t, l, 40, 4*time.Second) // above our part of the burst
		time.Sleep(time.Hour)
		acquire(t, l, 20, time.Second)

		bucket.hang = true
		if _, err := l.Acquire(within(t, time.Second), 1); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("past the deadline: %v", err)
		}
	})
}
