package otel_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/metric/noop"
	tracenoop "go.opentelemetry.io/otel/trace/noop"

	"github.com/surecall/surecall/adapters/otel"
	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/validate"
)

func TestEachClassHasItsOwnCounter(t *testing.T) {
	withRig(t, func(r *rig) {
		op := script().Fail(errDown).Fail(errDown).Fail(report.WithClass(errDown, report.Parse)).Return("").Return("wrong").After(time.Second)
		doubt := validate.NewEvidence("source", func(context.Context, string, string) error { return validate.Contradicted("no") })
		r.run(r.chain("ask", op.Do).WithRetry(retries(9)).WithValidation(validate.NotBlank()).WithEvidence(doubt))
		r.run(r.chain("other", script().Fail(errDown).Do).WithFallback("backup", script().Fail(errDown).Do))
		r.wantPoints("surecall.attempt.failures",
			"1 error.type=parse operation.name=ask status=failed",
			"1 error.type=provider fallback.name=backup operation.name=other status=failed",
			"1 error.type=provider operation.name=other status=failed",
			"1 error.type=semantic operation.name=ask status=failed",
			"1 error.type=validation operation.name=ask status=failed",
			"2 error.type=provider operation.name=ask status=failed",
		)
		r.wantPoints("surecall.operation.duration",
			"1x sum=0 error.type=provider operation.name=other status=failed",
			"1x sum=1 error.type=semantic operation.name=ask status=failed",
		)
	})
}

func TestPolicyEventsAreCounted(t *testing.T) {
	withRig(t, func(r *rig) {
		cb, err := breaker.New(breaker.Config{Name: "api", FailureThreshold: 1})
		if err != nil {
			r.Fatal(err)
		}
		r.config.TracerProvider = tracenoop.NewTracerProvider() // metrics do not depend on sampling
		r.sink = mustNew(r.T, r.config)
		for range 3 {
			r.run(r.chain("ask", script().Fail(errDown).Do).WithBreaker(cb))
		}
		r.wantPoints("surecall.events",
			"1 breaker.to=open event.name=circuit_breaker.state_changed operation.name=ask policy.name=api",
			"2 error.type=circuit_open event.name=circuit_breaker.rejected operation.name=ask policy.name=api",
		)
	})
}

// model is an operation that records a call to the named model.
func model(name string, usage report.Usage, err error, repairs ...report.Repair) operation {
	return func(ctx context.Context, _ string) (string, error) {
		llm.RecordCall(ctx, report.ModelCall{Provider: "p", Model: name, FinishReason: "stop", Usage: usage, Repairs: repairs}, "")
		return "ok", err
	}
}

func tokens(count, sum int, model, kind, operation string) string {
	return fmt.Sprintf("%dx sum=%d gen_ai.operation.name=chat gen_ai.provider.name=p gen_ai.request.model=%s gen_ai.token.type=%s operation.name=%s",
		count, sum, model, kind, operation)
}

func TestTokenUsage(t *testing.T) {
	withRig(t, func(r *rig) {
		used := report.Usage{InputTokens: 10, OutputTokens: 4, ReasoningTokens: 1}
		withFixup := builder.Then(model("big", used, nil), model("small", report.Usage{InputTokens: 3, OutputTokens: 2}, nil, report.Repair{Kind: "fence"}))
		op := script().Run(model("big", used, errDown)).Run(model("silent", report.Usage{}, errDown))
		r.run(r.chain("ask", op.Do).WithRetry(retries(1)).WithFallback("backup", withFixup))

		r.wantPoints("gen_ai.client.token.usage",
			tokens(1, 2, "small", "output", "ask"), tokens(1, 3, "small", "input", "ask"),
			tokens(2, 20, "big", "input", "ask"), tokens(2, 8, "big", "output", "ask"))
		r.wantPoints("surecall.repairs", "1 gen_ai.provider.name=p gen_ai.request.model=small operation.name=ask repair.kind=fence")
		const want = " attempt.number=3 fallback.name=backup gen_ai.operation.name=chat gen_ai.provider.name=p gen_ai.request.model=big" +
			" gen_ai.response.finish_reasons=[stop stop] gen_ai.usage.input_tokens=13 gen_ai.usage.output_tokens=6" +
			" gen_ai.usage.reasoning.output_tokens=1 operation.name=ask repair.count=1 status=succeeded"
		if got := spell(r.spans.Ended()[2].Attributes()); got != want {
			r.Errorf("attributes:\n got%s\nwant%s", got, want)
		}
	})
}

func TestNestedExecutorsCountTokensOnce(t *testing.T) {
	withRig(t, func(r *rig) {
		call := model("m", report.Usage{InputTokens: 10, OutputTokens: 1}, nil)
		inner := r.chain("inner", call).MustBuild()
		// A sink of its own on the same providers, and an executor with none.
		middle := builder.New[string](inner.Do).Named("middle").WithEvents(mustNew(r.T, r.config)).MustBuild()
		unobserved := builder.New[string](call).MustBuild()
		r.run(r.chain("outer", builder.Then(middle.Do, unobserved.Do)))
		r.wantPoints("gen_ai.client.token.usage",
			tokens(1, 1, "m", "output", "inner"), tokens(1, 1, "m", "output", "outer"),
			tokens(1, 10, "m", "input", "inner"), tokens(1, 10, "m", "input", "outer"))
	})
}

func TestAFixupsExecutorCountsItsTokensOnce(t *testing.T) {
	withRig(t, func(r *rig) {
		call := report.ModelCall{Provider: "p", Model: "m", Usage: report.Usage{InputTokens: 10, OutputTokens: 1}}
		fixer := r.chain("fixer", func(ctx context.Context, _ string) (string, error) {
			llm.RecordCall(ctx, call, "")
			return "5", nil
		}).MustBuild()
		count := llm.Must(llm.New[int, string]("count", "{{.}}",
			llm.WithFixup(1, func(ctx context.Context, u llm.Unreadable) (string, error) { return fixer.Do(ctx, u.Reply) })))
		r.run(r.chain("outer", func(ctx context.Context, in string) (string, error) {
			_, err := count.On(vague{})(ctx, in)
			return "ok", err
		}))
		r.wantPoints("gen_ai.client.token.usage", tokens(1, 1, "m", "output", "fixer"), tokens(1, 10, "m", "input", "fixer"))
	})
}

type vague struct{}

func (vague) Complete(context.Context, llm.Request) (llm.Reply, error) {
	return llm.Reply{Text: "about 5"}, nil
}

func TestConcurrentExecutionsAddUp(t *testing.T) {
	withRig(t, func(r *rig) {
		inner := r.chain("inner", model("m", report.Usage{InputTokens: 2, OutputTokens: 1}, nil)).MustBuild()
		r.run(r.chain("outer", func(ctx context.Context, in string) (string, error) {
			var wg sync.WaitGroup
			for range 200 {
				wg.Go(func() { _, _ = inner.Do(ctx, in) })
			}
			wg.Wait()
			return "ok", nil
		}))
		r.wantPoints("gen_ai.client.token.usage", tokens(200, 200, "m", "output", "inner"), tokens(200, 400, "m", "input", "inner"))
	})
}

type refusingProvider struct{ noop.MeterProvider }

type refusingMeter struct{ noop.Meter }

func (refusingProvider) Meter(string, ...metric.MeterOption) metric.Meter { return refusingMeter{} }

func (refusingMeter) Int64Counter(string, ...metric.Int64CounterOption) (metric.Int64Counter, error) {
	return nil, errDown
}

func TestNewReportsARefusedInstrument(t *testing.T) {
	sink, err := otel.New(otel.Config{MeterProvider: refusingProvider{}})
	if sink != nil || !errors.Is(err, errDown) || !strings.HasPrefix(err.Error(), "otel: ") {
		t.Errorf("New = %v, %v; want the meter's error", sink, err)
	}
}
