package otel

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/surecall/surecall/report"
)

type metrics struct {
	operationDuration, attemptDuration metric.Float64Histogram
	failures, events, repairs          metric.Int64Counter
	tokens                             metric.Int64Histogram

	series cache[labels, series]
}

func newMetrics(meter metric.Meter) (*metrics, error) {
	var errs []error
	counter := func(name, unit, description string) metric.Int64Counter {
		c, err := meter.Int64Counter(name, metric.WithUnit(unit), metric.WithDescription(description))
		errs = append(errs, err)
		return c
	}
	// The default buckets are for milliseconds. These reach a slow model's minutes.
	duration := func(name, description string) metric.Float64Histogram {
		h, err := meter.Float64Histogram(name, metric.WithUnit("s"), metric.WithDescription(description),
			metric.WithExplicitBucketBoundaries(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 160, 320))
		errs = append(errs, err)
		return h
	}
	tokens, err := meter.Int64Histogram("gen_ai.client.token.usage", metric.WithUnit("{token}"),
		metric.WithDescription("Number of input and output tokens used."),
		metric.WithExplicitBucketBoundaries(1, 4, 16, 64, 256, 1<<10, 1<<12, 1<<14, 1<<16, 1<<18, 1<<20, 1<<22, 1<<24, 1<<26))
	m := &metrics{
		operationDuration: duration("surecall.operation.duration", "Duration of an execution, with its retries and fallbacks."),
		attemptDuration:   duration("surecall.attempt.duration", "Duration of one attempt."),
		failures:          counter("surecall.attempt.failures", "{attempt}", "Failed attempts, by failure class."),
		events:            counter("surecall.events", "{event}", "What policies did: retries, fallbacks, hedges, rejections, flags."),
		repairs:           counter("surecall.repairs", "{repair}", "Repairs made to how model replies were written."),
		tokens:            tokens,
	}
	return m, errors.Join(append(errs, err)...)
}

func (m *metrics) operation(ctx context.Context, e *report.Event) {
	s := m.series.get(labels{operation: e.Operation, status: e.Status, class: e.Class})
	m.operationDuration.Record(ctx, e.Duration.Seconds(), s.record...)
}

func (m *metrics) attempt(ctx context.Context, e *report.Event) {
	s := m.series.get(labels{operation: e.Operation, status: e.Status, class: e.Class, fallback: e.Fallback})
	m.attemptDuration.Record(ctx, e.Duration.Seconds(), s.record...)
	if e.Status == report.Failed {
		m.failures.Add(ctx, 1, s.add...)
	}
	for _, call := range e.Calls {
		m.call(ctx, e.Operation, call)
	}
}

func (m *metrics) call(ctx context.Context, operation string, call report.ModelCall) {
	model := labels{operation: operation, provider: call.Provider, model: call.Model}
	if call.Usage != (report.Usage{}) { // else the provider did not say, which is not zero
		input, output := model, model
		input.tokenType, output.tokenType = "input", "output"
		m.tokens.Record(ctx, int64(call.Usage.InputTokens), m.series.get(input).record...)
		m.tokens.Record(ctx, int64(call.Usage.OutputTokens), m.series.get(output).record...)
	}
	for _, repair := range call.Repairs {
		model.repair = repair.Kind
		m.repairs.Add(ctx, 1, m.series.get(model).add...)
	}
}

func (m *metrics) event(ctx context.Context, e *report.Event) {
	s := m.series.get(labels{operation: e.Operation, event: e.Kind, class: e.Class, fallback: e.Fallback, policy: e.Name, state: e.To})
	m.events.Add(ctx, 1, s.add...)
}

// labels are the attributes of one time series. Empty ones are left out.
type labels struct {
	operation, fallback, policy, state string
	provider, model, tokenType, repair string
	status                             report.Status
	class                              report.Class
	event                              report.EventKind
}

// A series holds labels in the form that instruments take.
type series struct {
	record []metric.RecordOption
	add    []metric.AddOption
}

func (l labels) build() series {
	attrs := attributes{}.text(keyOperation, l.operation).text(keyStatus, string(l.status)).text(keyErrorType, string(l.class)).
		text(keyFallback, l.fallback).text(keyEvent, string(l.event)).text(keyPolicy, l.policy).text(keyBreakerTo, l.state).
		text(keyProvider, l.provider).text(keyModel, l.model).text(keyTokenType, l.tokenType).text(keyRepairKind, l.repair)
	if l.tokenType != "" {
		attrs = attrs.text(keyGenAIOperation, genAIChat)
	}
	option := metric.WithAttributeSet(attribute.NewSet(attrs...))
	return series{[]metric.RecordOption{option}, []metric.AddOption{option}}
}
