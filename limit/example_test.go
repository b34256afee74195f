package limit_test

import (
	"context"
	"fmt"
	"time"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/report"
)

// A provider's three quotas on one executor.
func Example() {
	generate := func(context.Context, string) (string, error) { return "a reply", nil }

	slots, _ := limit.NewConcurrency(limit.ConcurrencyConfig{Max: 8})
	requests, _ := limit.NewRate(limit.RateConfig{Limit: 500, Per: time.Minute, IgnoreCost: true})
	tokens, _ := limit.NewRate(limit.RateConfig{Limit: 30_000, Per: time.Minute})
	exec := builder.New[string](generate).
		WithLimit(slots, requests, tokens).
		WithCost(func(prompt string) int { return len(prompt)/4 + 500 }).
		MustBuild()

	fmt.Println(exec.Do(context.Background(), "Summarize this ticket."))
	// Output: a reply <nil>
}

func ExampleNewRate() {
	tokens, err := limit.NewRate(limit.RateConfig{Name: "tokens", Limit: 30_000, Per: time.Minute})
	if err != nil {
		panic(err)
	}
	fmt.Println(tokens)
	// Output: rate limit "tokens" of 30000 per 1m0s, burst of 30000, waits up to 1m0s
}

func ExampleNewConcurrency() {
	slots, err := limit.NewConcurrency(limit.ConcurrencyConfig{Max: 8, Queue: 100, MaxWait: 5 * time.Second})
	if err != nil {
		panic(err)
	}
	fmt.Println(slots)
	// Output: concurrency limit of 8, queue of 100, waits up to 5s
}

func ExampleDo() {
	ctx := context.Background()
	tokens, _ := limit.NewRate(limit.RateConfig{Limit: 1000, Per: time.Hour})
	summarize := func(context.Context) (string, error) { return "a summary", nil }

	summary, err := limit.Do(ctx, tokens, 800, summarize)
	fmt.Println(summary, err)

	// The next 800 are 36 minutes away, so the call is refused at once.
	_, err = limit.Do(ctx, tokens, 800, summarize)
	fmt.Println(report.ClassOf(err))
	// Output:
	// a summary <nil>
	// rejected
}
