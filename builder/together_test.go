package builder_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/validate"
)

func TestPoliciesTogether(t *testing.T) {
	const s, ms = time.Second, time.Millisecond
	type classes = []report.Class
	timedOut := report.Timeout
	bounded := func(op operation) chain {
		return builder.New[string](op).WithRetry(atOnce(3)).WithTimeout(s).WithTotalTimeout(4*s).WithFallback("spare", after(s, gives("ok")))
	}
	hedged := func(first, second operation) chain {
		return builder.New[string](inTurn(first, second, gives("ok"))).WithRetry(atOnce(1)).WithHedge(hedge.Policy{Delay: 100 * ms, Hedges: 2})
	}
	stale := builder.New[string](gives("x")).WithEvidence(validate.NewEvidence("fresh", func(context.Context, string, string) error {
		return validate.Contradicted("the lookup is stale")
	})).MustBuild()
	for _, tc := range []struct {
		reason  string
		chain   func() chain
		classes classes
		took    time.Duration
	}{
		{"no hedge takes the fallback's time",
			func() chain { return bounded(hangs).WithHedge(hedge.Policy{Delay: 900 * ms}) },
			classes{timedOut, timedOut, timedOut, ""}, 3900 * ms},
		{"nor does a wait for a rate",
			func() chain {
				return bounded(hangs).WithLimit(must(limit.NewRate(limit.RateConfig{Limit: 1, Per: 3500 * ms})))
			},
			classes{timedOut, report.Rejected, ""}, 2 * s},
		{"nor a queue",
			func() chain {
				full := must(limit.NewConcurrency(limit.ConcurrencyConfig{Max: 1}))
				must(full.Acquire(context.Background(), 1))
				return bounded(gives("ok")).WithLimit(full)
			},
			classes{report.Rejected, ""}, 3 * s},
		{"any leg's delay holds back hedges and the retry",
			func() chain {
				return hedged(after(s, fails(errBoom)), fails(retry.After(report.WithClass(errBoom, report.RateLimited), 30*s)))
			},
			classes{report.Provider, report.RateLimited, ""}, 30100 * ms},
		{"a delay that has run out holds back nothing",
			func() chain {
				return hedged(after(90*s, fails(errBoom)), fails(retry.After(errBoom, 70*s)))
			},
			classes{report.Provider, report.Provider, ""}, 90 * s},
		{"a total of exactly two attempts is shared too",
			func() chain { return bounded(hangs).WithTotalTimeout(2 * s).WithHedge(hedge.Policy{Delay: 300 * ms}) },
			classes{timedOut, ""}, 2 * s},
		{"an inner executor's unknown outcome stops the outer one's fallback",
			func() chain {
				inner := builder.New[string](hangs).WithTimeout(s).WithIdempotency(idempotency.Policy[string]{Key: strings.ToUpper, TTL: time.Hour})
				return builder.New[string](inner.MustBuild().Do).WithRetries(1).WithFallback("spare", gives("ok"))
			},
			classes{timedOut}, s},
		{"any leg's refusal ends the execution",
			func() chain {
				return hedged(after(s, fails(errBoom)), fails(report.WithClass(errBoom, report.Refusal))).WithFallback("spare", gives("ok"))
			},
			classes{report.Provider, report.Refusal}, s},
		{"no retries means none of a preset's either",
			func() chain {
				return builder.New[string](gives("")).WithPreset(builder.BatchModel()).WithRetries(0).WithValidation(nonEmpty)
			},
			classes{report.Validation}, 0},
		{"evidence whose own lookup is contradicted could not check",
			func() chain {
				return builder.New[string](gives("ok")).WithEvidence(validate.NewEvidence("ledger", func(ctx context.Context, in, _ string) error {
					_, err := stale.Do(ctx, in)
					return err
				}))
			},
			classes{report.Unverified}, 0},
		{"an unknown outcome keeps its class, and a repeatable call is retried",
			func() chain {
				policy := idempotency.Policy[string]{Key: strings.ToUpper, TTL: time.Hour, Repeatable: true}
				lost := fmt.Errorf("%w: %w", errBoom, idempotency.ErrUnknownOutcome)
				return builder.New[string](inTurn(fails(lost), gives("ok"))).WithRetry(atOnce(1)).WithIdempotency(policy)
			},
			classes{report.Provider, ""}, 0},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				res, _ := tc.chain().MustBuild().Run(t.Context(), "k")
				same(t, "attempts", classesOf(res.Report), tc.classes)
				same(t, "class", res.Report.Class, tc.classes[len(tc.classes)-1])
				same(t, "duration", res.Report.Duration, tc.took)
			})
		})
	}
}

func TestAnUnverifiedCallHoldsItsKey(t *testing.T) {
	exec := builder.New[string](gives("charged")).
		WithEvidence(validate.NewEvidence("ledger", func(context.Context, string, string) error { return errBoom })).
		WithIdempotency(idempotency.Policy[string]{Key: strings.ToUpper, TTL: time.Hour}).MustBuild()
	for _, class := range []report.Class{report.Unverified, report.Rejected} {
		_, err := exec.Do(t.Context(), "k")
		same(t, "class", report.ClassOf(err), class)
		same(t, "unknown", errors.Is(err, idempotency.ErrUnknownOutcome), true)
	}
}

func TestSlowEvidenceIsNotASlowService(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cb := must(breaker.New(breaker.Config{SlowCall: time.Second, MinCalls: 1}))
		slow := validate.NewEvidence("slow", func(context.Context, string, string) error { time.Sleep(2 * time.Second); return nil })
		must(builder.New[string](gives("ok")).WithBreaker(cb).WithEvidence(slow).MustBuild().Do(t.Context(), ""))
		same(t, "state", cb.State(), breaker.Closed)
	})
}

func TestASinkGivenTwiceHearsOnce(t *testing.T) {
	counters := new(report.Counters)
	must(builder.New[string](gives("ok")).WithPreset(builder.Preset{Sinks: []report.Sink{counters}}).WithEvents(counters).MustBuild().Do(t.Context(), ""))
	same(t, "count", counters.Count(report.OperationStarted), 1)
}

func TestAZeroInAFileDoesNotSelectADefault(t *testing.T) {
	_, err := builder.Preset{}.Load([]byte(`{"timeout": "0s", "retry": {"retries": 0}, "concurrency_limit": {"max": 1, "queue": 0, "max_wait": null}}`))
	same(t, "error", fmt.Sprint(err), "preset: concurrency_limit.queue: zero would mean the default; write null for that, or set no_wait")
}

func TestAFlaggedZeroVouchesForNoOtherZero(t *testing.T) {
	fraud := builder.New[bool](func(context.Context, string) (bool, error) { return false, nil }).WithChecks(validate.OneOf(true)).MustBuild()
	_, err := builder.New[string](func(ctx context.Context, in string) (string, error) {
		_, err := fraud.Do(ctx, in)
		return "", err
	}).MustBuild().Run(t.Context(), "")
	same(t, "another type's zero", report.ClassOf(err), report.Review)

	res := must(builder.New[bool](fraud.Do).MustBuild().Run(t.Context(), ""))
	same(t, "the flagged zero itself", res.NeedsReview(), true)
}

func TestAReviewErrorMarshalsWithoutItsValue(t *testing.T) {
	_, err := builder.New[string](gives("SECRET")).WithChecks(short).MustBuild().Do(t.Context(), "")
	if text := string(must(json.Marshal(err))); err == nil || strings.Contains(text, "SECRET") {
		t.Errorf("got %s", text)
	}
}

func TestLimitEventsNameTheLimit(t *testing.T) {
	var sink report.MemorySink
	rate := must(limit.NewRate(limit.RateConfig{Name: "tokens", Limit: 1, Per: time.Hour}))
	slots := must(limit.NewConcurrency(limit.ConcurrencyConfig{Name: "slots", Max: 1, NoWait: true}))
	must(rate.Acquire(t.Context(), 1))
	must(slots.Acquire(t.Context(), 1))
	var names []string
	for _, l := range []limit.Limiter{rate, slots} {
		_, _ = builder.New[string](gives("ok")).WithLimit(l).WithEvents(&sink).MustBuild().Do(t.Context(), "")
	}
	for _, e := range sink.Events() {
		if e.Kind == report.LimitRejected {
			names = append(names, e.Name)
		}
	}
	same(t, "names", names, []string{"tokens", "slots"})
}

// lagging has a deadline that its timer has yet to act on.
type lagging struct{ context.Context }

func (lagging) Deadline() (time.Time, bool) { return time.Now(), true }

func TestAFailureAtTheCallersDeadlineIsTheCallers(t *testing.T) {
	for lag, class := range map[time.Duration]report.Class{time.Millisecond: report.Canceled, time.Hour: report.Provider} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), lag)
			defer cancel()
			_, err := builder.New[string](fails(errBoom)).MustBuild().Do(lagging{ctx}, "")
			same(t, "class", report.ClassOf(err), class)

			ctx, cancel = context.WithTimeout(t.Context(), lag)
			defer cancel()
			cb := must(breaker.New(breaker.Config{FailureThreshold: 1}))
			_, _ = breaker.Do(lagging{ctx}, cb, func(context.Context) (int, error) { return 0, errBoom })
			same(t, "a breaker alone counts it", cb.State() == breaker.Open, class == report.Provider)
		})
	}
}
