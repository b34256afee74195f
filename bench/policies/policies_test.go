// Package policies_test times each policy and feature, through the executor and
// alone, beside its peers. Every call succeeds and no limit is reached, so what
// is timed is the cost of having the policy.
package policies_test

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/failsafe-go/failsafe-go"
	fsbudget "github.com/failsafe-go/failsafe-go/budget"
	"github.com/failsafe-go/failsafe-go/bulkhead"
	"github.com/failsafe-go/failsafe-go/circuitbreaker"
	"github.com/failsafe-go/failsafe-go/hedgepolicy"
	"github.com/failsafe-go/failsafe-go/ratelimiter"
	"github.com/failsafe-go/failsafe-go/retrypolicy"
	goredis "github.com/redis/go-redis/v9"

	"github.com/surecall/surecall/adapters/redis"
	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/internal/redistest"
	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/retry"
)

type call = func(context.Context, int) (int, error)

type contender struct {
	name string
	call call
}

//go:noinline
func service(_ context.Context, n int) (int, error) { return n + 1, nil }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func surecall(chain builder.Builder[int, int]) []contender {
	exec := chain.MustBuild()
	return []contender{
		{"surecall-run", func(ctx context.Context, n int) (int, error) {
			res, err := exec.Run(ctx, n)
			return res.Value, err
		}},
		{"surecall-do", exec.Do},
	}
}

// failsafeGo uses its cheapest form: the caller's context is not attached.
func failsafeGo(policy failsafe.Policy[int]) contender {
	exec := failsafe.With(policy)
	return contender{"failsafe-go", func(ctx context.Context, n int) (int, error) {
		return exec.Get(func() (int, error) { return service(ctx, n) })
	}}
}

func compare(b *testing.B, contenders []contender, more ...contender) {
	ctx := context.Background()
	contenders = append(contenders, more...)
	for _, c := range contenders {
		b.Run("serial/"+c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if got, err := c.call(ctx, 1); got != 2 {
					b.Fatalf("got %d, %v", got, err)
				}
			}
		})
	}
	for _, c := range contenders {
		b.Run("parallel/"+c.name, func(b *testing.B) {
			b.ReportAllocs()
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					if got, err := c.call(ctx, 1); got != 2 {
						b.Errorf("got %d, %v", got, err)
						return
					}
				}
			})
		})
	}
}

func BenchmarkRateLimit(b *testing.B) {
	rate := must(limit.NewRate(limit.RateConfig{Limit: math.MaxInt32}))
	compare(b, surecall(builder.New[int](service).WithLimit(rate)),
		failsafeGo(ratelimiter.NewBursty[int](math.MaxInt32, time.Second)))
}

func BenchmarkConcurrencyLimit(b *testing.B) {
	slots := must(limit.NewConcurrency(limit.ConcurrencyConfig{Max: 1000}))
	compare(b, surecall(builder.New[int](service).WithLimit(slots)), failsafeGo(bulkhead.New[int](1000)))
}

func BenchmarkHedge(b *testing.B) {
	compare(b, surecall(builder.New[int](service).WithHedge(hedge.Policy{Delay: time.Second})),
		failsafeGo(hedgepolicy.NewWithDelay[int](time.Second)))
}

func BenchmarkRetryBudget(b *testing.B) {
	policy := retry.Policy{Retries: 2, Budget: must(retry.NewBudget(retry.BudgetConfig{}))}
	compare(b, surecall(builder.New[int](service).WithRetry(policy)),
		failsafeGo(retrypolicy.NewBuilder[int]().WithMaxRetries(2).WithBudget(fsbudget.New()).Build()))
}

func BenchmarkFailureRateBreaker(b *testing.B) {
	ours := must(breaker.New(breaker.Config{FailureRate: 0.5}))
	compare(b, surecall(builder.New[int](service).WithBreaker(ours)),
		failsafeGo(circuitbreaker.NewBuilder[int]().WithFailureRateThreshold(0.5, 10, time.Minute).Build()))
}

// BenchmarkSharedBreaker sets a breaker shared through a real Redis beside one
// that is not. failsafe-go has no shared state, so its breaker is a local one.
func BenchmarkSharedBreaker(b *testing.B) {
	shared := must(breaker.New(breaker.Config{Name: "service"}))
	client := goredis.NewClient(&goredis.Options{Addr: redistest.Start(b).Addr})
	defer client.Close()
	defer must(redis.ShareBreaker(client, shared, redis.OutageAfter(time.Minute))).Close()
	do := func(cb *breaker.Breaker) call { return builder.New[int](service).WithBreaker(cb).MustBuild().Do }
	compare(b, []contender{
		{"surecall-do", do(shared)},
		{"surecall-do-unshared", do(must(breaker.New(breaker.Config{})))},
		failsafeGo(circuitbreaker.NewWithDefaults[int]()),
	})
	if shared.Local() {
		b.Error("the breaker was cut off from Redis")
	}
}
