package policies_test

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/cenkalti/backoff/v5"
	resbreaker "github.com/eapache/go-resiliency/breaker"
	"github.com/eapache/go-resiliency/deadline"
	"github.com/eapache/go-resiliency/retrier"
	"github.com/eapache/go-resiliency/semaphore"
	"github.com/failsafe-go/failsafe-go/bulkhead"
	"github.com/failsafe-go/failsafe-go/circuitbreaker"
	fsfallback "github.com/failsafe-go/failsafe-go/fallback"
	"github.com/failsafe-go/failsafe-go/hedgepolicy"
	"github.com/failsafe-go/failsafe-go/ratelimiter"
	"github.com/failsafe-go/failsafe-go/retrypolicy"
	fstimeout "github.com/failsafe-go/failsafe-go/timeout"
	"github.com/sony/gobreaker/v2"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/fallback"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/timeout"
)

// BenchmarkAlone times each policy without the builder.
func BenchmarkAlone(b *testing.B) {
	for _, policy := range []struct {
		name       string
		contenders []contender
	}{
		{"retry", retriers()},
		{"breaker", breakers()},
		{"timeout", timeouts()},
		{"fallback", fallbacks()},
		{"rate", rates()},
		{"concurrency", bulkheads()},
		{"hedge", hedges()},
	} {
		b.Run(policy.name, func(b *testing.B) { compare(b, policy.contenders) })
	}
}

func retriers() []contender {
	theirs, tries := retrier.New(retrier.ConstantBackoff(2, time.Second), nil), backoff.WithMaxTries(3)
	return []contender{
		{"surecall", func(ctx context.Context, n int) (int, error) {
			return retry.Do(ctx, retry.Policy{Retries: 2}, func(ctx context.Context) (int, error) { return service(ctx, n) })
		}},
		failsafeGo(retrypolicy.NewWithDefaults[int]()),
		{"backoff", func(ctx context.Context, n int) (int, error) {
			return backoff.Retry(ctx, func() (int, error) { return service(ctx, n) }, tries)
		}},
		{"go-resiliency", func(ctx context.Context, n int) (v int, err error) {
			err = theirs.RunCtx(ctx, func(ctx context.Context) (err error) { v, err = service(ctx, n); return err })
			return v, err
		}},
	}
}

func breakers() []contender {
	ours := must(breaker.New(breaker.Config{}))
	sony, theirs := gobreaker.NewCircuitBreaker[int](gobreaker.Settings{}), resbreaker.New(5, 1, time.Minute)
	return []contender{
		{"surecall", func(ctx context.Context, n int) (int, error) {
			return breaker.Do(ctx, ours, func(ctx context.Context) (int, error) { return service(ctx, n) })
		}},
		failsafeGo(circuitbreaker.NewWithDefaults[int]()),
		{"gobreaker", func(ctx context.Context, n int) (int, error) {
			return sony.Execute(func() (int, error) { return service(ctx, n) })
		}},
		{"go-resiliency", func(ctx context.Context, n int) (v int, err error) {
			err = theirs.Run(func() (err error) { v, err = service(ctx, n); return err })
			return v, err
		}},
	}
}

func timeouts() []contender {
	theirs := deadline.New(time.Minute)
	return []contender{
		{"surecall", func(ctx context.Context, n int) (int, error) {
			return timeout.Do(ctx, time.Minute, func(ctx context.Context) (int, error) { return service(ctx, n) })
		}},
		failsafeGo(fstimeout.New[int](time.Minute)),
		{"go-resiliency", func(ctx context.Context, n int) (v int, err error) {
			err = theirs.Run(func(<-chan struct{}) (err error) { v, err = service(ctx, n); return err })
			return v, err
		}},
		{"context", func(ctx context.Context, n int) (int, error) {
			ctx, cancel := context.WithTimeout(ctx, time.Minute)
			defer cancel()
			return service(ctx, n)
		}},
	}
}

func fallbacks() []contender {
	chain := fallback.Chain[int, int]{Candidates: []fallback.Candidate[int, int]{{Name: "spare", Call: service}}}
	return []contender{
		{"surecall", func(ctx context.Context, n int) (int, error) { return chain.Do(ctx, n, service) }},
		failsafeGo(fsfallback.NewWithResult(0)),
	}
}

func limited(l limit.Limiter) contender {
	return contender{"surecall", func(ctx context.Context, n int) (int, error) {
		return limit.Do(ctx, l, 1, func(ctx context.Context) (int, error) { return service(ctx, n) })
	}}
}

func rates() []contender {
	return []contender{
		limited(must(limit.NewRate(limit.RateConfig{Limit: math.MaxInt32}))),
		failsafeGo(ratelimiter.NewBursty[int](math.MaxInt32, time.Second)),
	}
}

func bulkheads() []contender {
	theirs := semaphore.New(1000, time.Minute)
	return []contender{
		limited(must(limit.NewConcurrency(limit.ConcurrencyConfig{Max: 1000}))),
		failsafeGo(bulkhead.New[int](1000)),
		{"go-resiliency", func(ctx context.Context, n int) (int, error) {
			if err := theirs.Acquire(); err != nil {
				return 0, err
			}
			defer theirs.Release()
			return service(ctx, n)
		}},
	}
}

func hedges() []contender {
	return []contender{
		{"surecall", func(ctx context.Context, n int) (int, error) {
			return hedge.Do(ctx, hedge.Policy{Delay: time.Second}, func(ctx context.Context, _ int) (int, error) { return service(ctx, n) }, nil)
		}},
		failsafeGo(hedgepolicy.NewWithDelay[int](time.Second)),
	}
}
