package builder_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/fallback"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/validate"
)

type chain = builder.Builder[string, string]

func TestCancellationAtEveryStage(t *testing.T) {
	slowEvidence := validate.NewEvidence("slow", func(ctx context.Context, _, _ string) error {
		<-ctx.Done()
		return errBoom
	})
	downEvidence := validate.NewEvidence("down", func(context.Context, string, string) error { return errBoom })
	hourly := retry.Policy{Retries: 3, Backoff: retry.Constant(time.Hour)}
	stages := map[string]func() chain{
		"call":          func() chain { return builder.New[string](hangs) },
		"timed call":    func() chain { return builder.New[string](hangs).WithTimeout(time.Hour).WithTotalTimeout(3 * time.Hour) },
		"backoff":       func() chain { return builder.New[string](fails(errBoom)).WithRetry(hourly) },
		"retry":         func() chain { return builder.New[string](inTurn(fails(errBoom), hangs)).WithRetry(atOnce(3)) },
		"evidence":      func() chain { return builder.New[string](gives("ok")).WithEvidence(slowEvidence) },
		"evidence wait": func() chain { return builder.New[string](gives("ok")).WithEvidence(downEvidence).WithRetry(hourly) },
		"fallback":      func() chain { return builder.New[string](fails(errBoom)).WithFallback("slow", hangs) },
		"hedge":         func() chain { return builder.New[string](hangs).WithHedge(hedge.Policy{Delay: time.Millisecond}) },
		"limit": func() chain {
			full := must(limit.NewConcurrency(limit.ConcurrencyConfig{Max: 1}))
			must(full.Acquire(context.Background(), 1))
			return builder.New[string](gives("ok")).WithLimit(full)
		},
	}
	for name, stage := range stages {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cb := must(breaker.New(breaker.Config{RecordFailureOn: func(err error) bool {
					same(t, "class shown to the breaker", report.ClassOf(err), report.Provider)
					return false
				}}))
				exec := stage().WithBreaker(cb).WithFallback("never", gives("spare")).MustBuild()
				ctx, cancel := context.WithCancelCause(t.Context())
				reason := retry.Permanent(errors.New("shutting down"))
				time.AfterFunc(time.Second, func() { cancel(reason) })

				res, err := exec.Run(ctx, "")
				same(t, "class", report.ClassOf(err), report.Canceled)
				same(t, "duration", res.Report.Duration, time.Second)
				same(t, "value", res.Value, "")
				same(t, "permanent", report.IsPermanent(err), false)
				same(t, "matches the context's error and cause", errors.Is(err, context.Canceled) && errors.Is(err, reason), true)
				same(t, "reaches the real error", errors.Is(err, errBoom), name != "call" && name != "timed call" && name != "hedge" && name != "limit")
			})
		})
	}
}

func TestEndedContextMakesNoCall(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), -1)
	defer cancel()
	value, err := builder.New[string](gives("ok")).WithFallback("spare", gives("ok")).MustBuild().Do(ctx, "")
	same(t, "value", value, "")
	same(t, "the caller's own deadline", report.ClassOf(err), report.Canceled)
	same(t, "matches DeadlineExceeded", errors.Is(err, context.DeadlineExceeded), true)
}

func TestPanicAtEveryStage(t *testing.T) {
	explode := func(context.Context, string) (string, error) { panic(errBoom) }
	bomb := validate.New("bomb", func(string) bool { panic(errBoom) }, "never")
	predicate := func(error) bool { panic(errBoom) }
	neutral := fails(report.WithClass(errBoom, report.Request))
	fine := builder.New[string](gives("ok"))
	stages := map[string]chain{
		"call":       builder.New[string](explode),
		"timed call": builder.New[string](explode).WithTimeout(time.Second),
		"hedge":      builder.New[string](inTurn(hangs, explode)).WithHedge(hedge.Policy{Delay: time.Millisecond}),
		"cost":       fine.WithCost(func(string) int { panic(errBoom) }),
		"validator":  fine.WithValidation(bomb),
		"evidence":   fine.WithEvidence(validate.NewEvidence("bomb", func(context.Context, string, string) error { panic(errBoom) })),
		"check":      fine.WithChecks(bomb),
		"retry on":   builder.New[string](neutral).WithRetry(retry.Policy{Retries: 1, RetryOn: predicate}),
		"fallback":   builder.New[string](neutral).WithFallback("bomb", explode),
		"filter":     builder.New[string](neutral).WithFallback("spare", explode).WithFallbackChain(fallback.Chain[string, string]{On: predicate}),
	}
	for name, stage := range stages {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cb := halfOpen(2)
				places := must(limit.NewConcurrency(limit.ConcurrencyConfig{Max: 2}))
				var counts report.Counters
				exec := stage.WithBreaker(cb).WithLimit(places).WithEvents(&counts).MustBuild()
				func() {
					defer func() { same(t, "the panic reached the caller", recover() == errBoom, true) }()
					_, _ = exec.Run(t.Context(), "")
				}()

				running, _ := places.Load()
				same(t, "places held", running, 0)
				same(t, "operations closed", counts.Count(report.OperationFailed), 1)
				same(t, "attempts closed", counts.Count(report.AttemptFailed)+counts.Count(report.AttemptSucceeded), counts.Count(report.AttemptStarted))
				same(t, "fallbacks closed", counts.Count(report.FallbackFailed), counts.Count(report.FallbackStarted))
				for range 2 {
					must(cb.Allow()).Success()
				}
				same(t, "breaker", cb.State(), breaker.Closed)
			})
		})
	}
}

func TestPanicReleasesTheOnlyProbe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		explode := func(context.Context, string) (string, error) { panic(errBoom) }
		exec := builder.New[string](inTurn(explode, gives("ok"))).WithBreaker(halfOpen(1)).MustBuild()
		func() {
			defer func() { _ = recover() }()
			_, _ = exec.Do(t.Context(), "")
		}()
		same(t, "next call", must(exec.Do(t.Context(), "")), "ok")
	})
}

func halfOpen(probes int) *breaker.Breaker {
	cb := must(breaker.New(breaker.Config{FailureThreshold: 1, Probes: probes}))
	must(cb.Allow()).Failure(errBoom)
	time.Sleep(time.Minute)
	return cb
}

func TestObserversCannotChangeTheOutcome(t *testing.T) {
	var counts report.Counters
	exec := builder.New[string](inTurn(fails(errBoom), gives("ok"))).WithRetry(atOnce(1)).
		WithEvents(sinkFunc(func(report.Event) { panic("sink") }), &counts).
		WithFailureHook(func(context.Context, report.Failure[string, string]) { panic("hook") }).MustBuild()
	same(t, "value", must(exec.Do(t.Context(), "")), "ok")
	same(t, "events at the next sink", counts.Count(report.AttemptStarted), 2)
}
