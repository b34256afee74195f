// Package otel reports executions to OpenTelemetry.
//
// A [Sink] gives each execution a span with a child span per attempt, and
// records durations, failures by class, repairs and token usage. Spans started
// inside the operation are children of its attempt.
//
// Only names, classes and numbers are exported. No error text, validator's
// reason, input, value, prompt or reply reaches a span or a metric.
package otel

import (
	"context"
	"fmt"

	global "go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/report"
)

const instrumentationName = "github.com/surecall/surecall/adapters/otel"

// Config says where telemetry goes. The zero Config uses the global providers.
type Config struct {
	TracerProvider trace.TracerProvider
	MeterProvider  metric.MeterProvider
}

// Sink is a [report.Tracer] for a builder's WithEvents or a preset. One Sink
// serves any number of executors, nested or not, and is safe for concurrent use.
type Sink struct {
	tracer  trace.Tracer
	starts  cache[spanKey, spanStart]
	metrics *metrics
	// Context keys, boxed once.
	scopeKey, ledgerKey any
}

var _ report.Tracer = (*Sink)(nil)

// New returns a sink, or the meter's error if it refuses an instrument.
func New(cfg Config) (*Sink, error) {
	if cfg.TracerProvider == nil {
		cfg.TracerProvider = global.GetTracerProvider()
	}
	if cfg.MeterProvider == nil {
		cfg.MeterProvider = global.GetMeterProvider()
	}
	meter := cfg.MeterProvider.Meter(instrumentationName)
	m, err := newMetrics(meter)
	if err != nil {
		return nil, fmt.Errorf("otel: %w", err)
	}
	s := &Sink{tracer: cfg.TracerProvider.Tracer(instrumentationName), metrics: m, ledgerKey: ledgerKey{meter}}
	s.scopeKey = scopeKey{s}
	return s, nil
}

// Start opens the span of an execution or an attempt. The executor calls it.
func (s *Sink) Start(ctx context.Context, e report.Event) context.Context {
	if current := s.scopeOf(ctx); current != nil && current.openedBy(&e) {
		return ctx // the sink was given twice, say by a preset and by the chain
	}
	opened := &scope{sink: s, start: e.Time, operation: e.Operation, attempt: e.Attempt}
	if e.Kind == report.AttemptStarted {
		opened.ledger.outer, _ = ctx.Value(s.ledgerKey).(*ledger)
	}
	start := s.starts.get(spanKey{e.Operation, e.Fallback, e.Attempt, e.Hedge})
	opened.Context, opened.span = s.tracer.Start(ctx, start.name, start.options...)
	return opened
}

// Emit records an event, and ends the span that it closes. The executor calls it.
func (s *Sink) Emit(ctx context.Context, e report.Event) {
	switch e.Kind {
	case report.OperationSucceeded, report.OperationFailed:
		s.end(ctx, &e, 0)
	case report.AttemptSucceeded, report.AttemptFailed:
		s.end(ctx, &e, e.Attempt)
	case report.OperationStarted, report.AttemptStarted, report.ValidationSucceeded, report.EvidenceSucceeded,
		report.FallbackSucceeded, report.FallbackFailed:
		// The spans and their metrics say as much.
	default:
		s.metrics.event(ctx, &e)
		if current := s.scopeOf(ctx); current != nil {
			addEvent(current.span, &e)
		}
	}
}

// end closes an attempt, or the execution if attempt is 0.
func (s *Sink) end(ctx context.Context, e *report.Event, attempt int) {
	current := s.scopeOf(ctx)
	if current != nil && (current.operation != e.Operation || current.attempt != attempt) {
		current = nil // an outer executor's: Start was not called for this one
	}
	if current != nil && current.ended.Swap(true) {
		return
	}
	settle(ctx, e)
	if current != nil {
		e.Calls = current.ledger.own(e.Calls)
		endSpan(current.span, e)
	}
	if attempt == 0 {
		s.metrics.operation(ctx, e)
	} else {
		s.metrics.attempt(ctx, e)
	}
}

// settle gives an ending its status. Work that a hedge made needless has not failed.
func settle(ctx context.Context, e *report.Event) {
	switch {
	case (e.Class == "" || e.Class == report.Canceled) && hedge.Lost(ctx):
		e.Status, e.Class = report.Discarded, ""
	case e.Class != "":
		e.Status = report.Failed
	case e.Status == "":
		e.Status = report.Succeeded
	}
}
