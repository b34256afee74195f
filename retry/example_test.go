package retry_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
)

func ExampleDo() {
	policy := retry.Policy{Retries: 2, Backoff: retry.Constant(time.Millisecond)}
	text, err := retry.Do(context.Background(), policy, func(ctx context.Context) (string, error) {
		if previous := retry.Previous(ctx); previous != nil {
			return "recovered from " + previous.Error(), nil
		}
		return "", errors.New("a reset")
	})
	fmt.Println(text, err)
	// Output: recovered from a reset <nil>
}

func ExamplePolicy() {
	policy := retry.Policy{
		Retries: 2,
		Backoff: retry.Exponential(200*time.Millisecond, 5*time.Second),
		Classes: map[report.Class]retry.Rule{
			report.RateLimited: {Retries: 5, Backoff: retry.Constant(time.Second)},
			report.Validation:  {Retries: 0},
		},
	}
	fmt.Println(policy)
	// Output: up to 2 after 200ms growing 2x to 5s with jitter; rate_limited up to 5 after 1s; validation up to 0; provider delays up to 1m0s
}

func ExamplePermanent() {
	err := errors.New("the account is closed")
	fmt.Println(retry.Retryable(err), retry.Retryable(retry.Permanent(err)))
	// Output: true false
}

func ExampleAfter() {
	err := retry.After(report.WithClass(errors.New("slow down"), report.RateLimited), 30*time.Second)
	fmt.Println(report.ClassOf(err), report.DelayOf(err))
	// Output: rate_limited 30s
}
