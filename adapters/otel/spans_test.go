package otel_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/surecall/surecall/adapters/otel"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/validate"
)

func TestExecutionIsASpanWithItsAttempts(t *testing.T) {
	withRig(t, func(r *rig) {
		primary := script().Fail(errDown).After(time.Second).Return("")
		exec := r.chain("ask", r.within("POST", primary.Do)).
			WithRetry(retry.Policy{Retries: 1, Backoff: retry.Constant(2 * time.Second)}).
			WithValidation(validate.NotBlank()).
			WithFallback("backup", script().Return("ok").Do).MustBuild()
		_, _ = r.within("request", exec.Do)(r.Context(), "in")
		r.wantSpans(
			"request 3s",
			"  ask 3s attempt.count=3 status=succeeded", // a handled failure is not the execution's
			"    ! retry.scheduled attempt.number=1 delay=2 error.type=provider",
			"    ! fallback.started attempt.number=3 error.type=validation fallback.name=backup",
			"    ask attempt 1s attempt.number=1 error.type=provider status=failed ERROR provider",
			"      POST 1s",
			"    ask attempt 0s attempt.number=2 error.type=validation status=failed ERROR validation",
			"      ! validation.failed attempt.number=2 error.type=validation policy.name=not_blank",
			"      POST 0s",
			"    ask attempt 0s attempt.number=3 fallback.name=backup status=succeeded",
		)
	})
}

func TestFlaggedValueIsNotAnError(t *testing.T) {
	withRig(t, func(r *rig) {
		r.run(r.chain("ask", script().Return("").Do).WithChecks(validate.NotBlank()))
		r.wantSpans(
			"ask 0s attempt.count=1 status=needs_review",
			"  ! check.failed attempt.number=1 error.type=review policy.name=not_blank",
			"  ask attempt 0s attempt.number=1 status=succeeded",
		)
	})
}

func TestSpansEndOnPanic(t *testing.T) {
	withRig(t, func(r *rig) {
		defer func() {
			if got := recover(); got != "secret" {
				r.Errorf("recovered %v, want the operation's panic", got)
			}
			r.wantSpans(
				"ask 0s error.type=provider status=failed ERROR provider",
				"  ask attempt 0s attempt.number=1 error.type=provider status=failed ERROR provider",
			)
		}()
		r.run(r.chain("ask", script().Panic("secret").Do))
	})
}

func TestSpansEndOnCancellation(t *testing.T) {
	withRig(t, func(r *rig) {
		ctx, cancel := context.WithCancel(r.Context())
		time.AfterFunc(time.Second, cancel)
		_, _ = r.chain("ask", script().Hang().Do).MustBuild().Do(ctx, "in")
		r.wantSpans(
			"ask 1s attempt.count=1 error.type=canceled retry.stop_reason=canceled status=failed ERROR canceled",
			"  ask attempt 1s attempt.number=1 error.type=canceled status=failed ERROR canceled",
		)
		r.wantPoints("surecall.operation.duration", "1x sum=1 error.type=canceled operation.name=ask status=failed")
	})
}

func TestHedgesAreSiblingsAndLosersDoNotFail(t *testing.T) {
	late := func(ctx context.Context, _ string) (string, error) { <-ctx.Done(); return "late", nil }
	for name, slow := range map[string]operation{"cancelled": script().Hang().Do, "finishes anyway": late} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(r *rig) {
				op := script().Run(slow).Return("ok").After(time.Second)
				r.run(r.chain("ask", r.within("POST", op.Do)).WithHedge(hedge.Policy{Delay: 2 * time.Second}))
				r.wantSpans(
					"ask 3s attempt.count=2 status=succeeded",
					"  ! hedge.started attempt.number=2",
					"  ask attempt 3s attempt.number=1 status=discarded",
					"    POST 3s",
					"  ask attempt 1s attempt.hedge=true attempt.number=2 status=succeeded",
					"    POST 1s",
				)
				r.wantPoints("surecall.attempt.failures")
			})
		})
	}
}

func TestNestedExecutorsNest(t *testing.T) {
	withRig(t, func(r *rig) {
		r.run(r.chain("ask", r.chain("ask", script().Return("ok").Do).MustBuild().Do))
		r.wantSpans(
			"ask 0s attempt.count=1 status=succeeded",
			"  ask attempt 0s attempt.number=1 status=succeeded",
			"    ask 0s attempt.count=1 status=succeeded",
			"      ask attempt 0s attempt.number=1 status=succeeded",
		)
	})
}

var oneAttempt = []string{"ask 0s attempt.count=1 status=succeeded", "  ask attempt 0s attempt.number=1 status=succeeded"}

func TestSinkGivenTwiceReportsOnce(t *testing.T) {
	withRig(t, func(r *rig) {
		r.run(r.chain("ask", script().Return("ok").Do).WithPreset(builder.Preset{Name: "p", Sinks: []report.Sink{r.sink}}))
		r.wantSpans(oneAttempt...)
		r.wantPoints("surecall.attempt.duration", "1x sum=0 operation.name=ask status=succeeded")
	})
}

func TestTwoSinksEachEndTheirOwnSpans(t *testing.T) {
	withRig(t, func(r *rig) {
		other := tracetest.NewSpanRecorder()
		second := mustNew(r.T, otel.Config{TracerProvider: sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(other))})
		r.run(r.chain("ask", script().Return("ok").Do).WithEvents(second))
		if mine, its := len(r.spans.Ended()), len(other.Ended()); mine != 2 || its != 2 {
			r.Errorf("the sinks ended %d and %d spans, want 2 each", mine, its)
		}
	})
}

func TestAsAPlainSinkItGivesMetricsAndEndsNoOtherSpan(t *testing.T) {
	withRig(t, func(r *rig) {
		plain := struct{ report.Sink }{r.sink}
		inner := builder.New[string](script().Fail(errDown).Do).Named("inner").WithEvents(plain).MustBuild()
		r.run(r.chain("ask", func(ctx context.Context, in string) (string, error) {
			_, _ = inner.Do(ctx, in)
			return "ok", nil
		}))
		r.wantSpans(oneAttempt...)
		r.wantPoints("surecall.attempt.failures", "1 error.type=provider operation.name=inner status=failed")
	})
}

func TestNoTextOfTheCallIsExported(t *testing.T) {
	withRig(t, func(r *rig) {
		const secret = "hunter2"
		op := script().Fail(errors.New(secret)).Run(func(ctx context.Context, _ string) (string, error) {
			llm.RecordCall(ctx, report.ModelCall{Model: "m", Repairs: []report.Repair{{Kind: "fence", Path: secret}}}, secret)
			return secret, nil
		})
		never := func(string) bool { return false }
		doubt := validate.NewEvidence("source", func(context.Context, string, string) error { return validate.Contradicted(secret) })
		chain := r.chain("ask", op.Do).WithRetry(retries(1))
		for _, b := range []builder.Builder[string, string]{
			chain.WithValidation(validate.New("rule", never, secret)),
			chain.WithChecks(validate.New("soft", never, secret)),
			chain.WithEvidence(doubt),
		} {
			_, _ = b.MustBuild().Do(r.Context(), secret)
		}
		exported := fmt.Sprint(r.tree(trace.SpanID{}, ""), r.points())
		if strings.Contains(exported, secret) {
			r.Errorf("the secret is in %s", exported)
		}
		for _, name := range []string{"rule", "soft", "source", "fence"} {
			if !strings.Contains(exported, "="+name) {
				r.Errorf("%s is not in %s", name, exported)
			}
		}
	})
}
