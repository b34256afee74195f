package otel

import (
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/surecall/surecall/report"
)

// spanKey is what is known of an execution or an attempt when it starts.
type spanKey struct {
	operation, fallback string
	attempt             int // 0 for the execution
	hedge               bool
}

type spanStart struct {
	name    string
	options []trace.SpanStartOption
}

func (k spanKey) build() spanStart {
	name := k.operation
	if k.attempt > 0 {
		name += " attempt"
	}
	attrs := attributes{}.text(keyOperation, k.operation).count(keyAttempt, k.attempt).text(keyFallback, k.fallback)
	if k.hedge {
		attrs = append(attrs, keyHedge.Bool(true))
	}
	return spanStart{name, []trace.SpanStartOption{trace.WithAttributes(attrs...)}}
}

func endSpan(span trace.Span, e *report.Event) {
	defer span.End()
	if !span.IsRecording() {
		return
	}
	attrs := make(attributes, 0, 2).text(keyStatus, string(e.Status)).text(keyErrorType, string(e.Class))
	if e.Kind == report.OperationSucceeded || e.Kind == report.OperationFailed {
		attrs = attrs.count(keyAttemptCount, e.Attempt).text(keyStopReason, e.Reason)
	}
	span.SetAttributes(attrs.calls(e.Calls)...)
	if e.Status == report.Failed {
		span.SetStatus(codes.Error, string(e.Class)) // never the error, whose text is not ours
	}
}

// calls describes an attempt's model calls: the first one's model, and the usage of all.
func (a attributes) calls(calls []report.ModelCall) attributes {
	if len(calls) == 0 {
		return a
	}
	var finishReasons []string
	repairs := 0
	for _, call := range calls {
		repairs += len(call.Repairs)
		if call.FinishReason != "" {
			finishReasons = append(finishReasons, call.FinishReason)
		}
	}
	if finishReasons != nil {
		a = append(a, keyFinishReasons.StringSlice(finishReasons))
	}
	usage := report.Attempt{Calls: calls}.Usage()
	return a.text(keyGenAIOperation, genAIChat).text(keyProvider, calls[0].Provider).text(keyModel, calls[0].Model).
		count(keyInputTokens, usage.InputTokens).count(keyOutputTokens, usage.OutputTokens).
		count(keyReasoningTokens, usage.ReasoningTokens).count(keyRepairCount, repairs)
}

// addEvent leaves out the event's Reason and Err: a user's validator may quote the value.
func addEvent(span trace.Span, e *report.Event) {
	if !span.IsRecording() {
		return
	}
	attrs := attributes{}.count(keyAttempt, e.Attempt).text(keyFallback, e.Fallback).text(keyErrorType, string(e.Class)).
		text(keyPolicy, e.Name).text(keyBreakerFrom, e.From).text(keyBreakerTo, e.To)
	if e.Delay > 0 {
		attrs = append(attrs, keyDelay.Float64(e.Delay.Seconds()))
	}
	span.AddEvent(string(e.Kind), trace.WithAttributes(attrs...))
}
