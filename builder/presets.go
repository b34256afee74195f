package builder

import (
	"time"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
)

// InteractiveModel returns defaults for a model call that a person waits for:
// two quick retries, and a fallback rather than a long wait for the provider.
//
// Its breaker ignores parse and validation failures. They come from hard
// documents as often as from a sick provider, and one user's unreadable upload
// must not lock out the others.
func InteractiveModel() Preset {
	return Preset{
		Name:         "interactive_model",
		Retry:        retry.Policy{Retries: 2, Backoff: retry.Exponential(250*time.Millisecond, 2*time.Second), MaxWait: 5 * time.Second},
		Timeout:      30 * time.Second,
		TotalTimeout: 90 * time.Second,
		Breaker:      &breaker.Config{Ignore: []report.Class{report.Parse, report.Validation}},
	}
}

// BatchModel returns defaults for a model call that nobody waits for. It sits
// out rate limits and brief outages, but pays for an unusable reply only three
// times.
//
// Its breaker goes by the failure rate, which one item's retries cannot reach
// alone. It ignores unusable replies, as in [InteractiveModel], and rate limits,
// which a batch meets in normal running.
func BatchModel() Preset {
	return Preset{
		Name: "batch_model",
		Retry: retry.Policy{
			Retries: 6,
			Backoff: retry.Exponential(time.Second, time.Minute),
			MaxWait: 5 * time.Minute,
			Classes: map[report.Class]retry.Rule{report.Parse: {Retries: 1}, report.Validation: {Retries: 1}},
		},
		Timeout: 5 * time.Minute,
		Breaker: &breaker.Config{
			FailureRate: 0.5, MinCalls: 20, Window: 5 * time.Minute, RecoveryTimeout: time.Minute,
			Ignore: []report.Class{report.Parse, report.Validation, report.RateLimited},
		},
	}
}

// HTTPRead returns defaults for a request that is safe to repeat. Two retries
// cover a reset connection or one bad replica, and a budget keeps them from
// tripling the load on a service that is down.
func HTTPRead() Preset {
	return Preset{
		Name:         "http_read",
		Retry:        retry.Policy{Retries: 2, Backoff: retry.Exponential(100*time.Millisecond, 2*time.Second), MaxWait: 10 * time.Second},
		RetryBudget:  &retry.BudgetConfig{},
		Timeout:      10 * time.Second,
		TotalTimeout: 30 * time.Second,
		Breaker:      &breaker.Config{RecoveryTimeout: 10 * time.Second},
	}
}
