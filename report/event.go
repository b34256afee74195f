package report

import (
	"context"
	"log/slog"
	"time"
)

// EventKind names a kind of event.
type EventKind string

// The kinds of event. Every started event is followed by its succeeded or
// failed event, also when the operation panics.
const (
	OperationStarted      EventKind = "operation.started"
	OperationSucceeded    EventKind = "operation.succeeded" // Status tells a flagged value from a clean one
	OperationFailed       EventKind = "operation.failed"
	AttemptStarted        EventKind = "attempt.started"
	AttemptSucceeded      EventKind = "attempt.succeeded"
	AttemptFailed         EventKind = "attempt.failed"
	RetryScheduled        EventKind = "retry.scheduled"
	RetryBudgetSpent      EventKind = "retry.budget_spent"
	ValidationSucceeded   EventKind = "validation.succeeded"
	ValidationFailed      EventKind = "validation.failed"
	EvidenceSucceeded     EventKind = "evidence.succeeded"
	EvidenceFailed        EventKind = "evidence.failed" // once for each try of the evidence
	CheckFailed           EventKind = "check.failed"
	FallbackStarted       EventKind = "fallback.started" // once for each candidate
	FallbackSucceeded     EventKind = "fallback.succeeded"
	FallbackFailed        EventKind = "fallback.failed"
	BreakerRejected       EventKind = "circuit_breaker.rejected"
	BreakerStateChanged   EventKind = "circuit_breaker.state_changed"
	RateLimitDetected     EventKind = "rate_limit.detected"      // the provider said to slow down
	RateLimitExceeded     EventKind = "rate_limit.wait_exceeded" // and its delay was too long to wait
	LimitWaited           EventKind = "limit.waited"
	LimitRejected         EventKind = "limit.rejected"
	HedgeStarted          EventKind = "hedge.started"
	IdempotencyExecuted   EventKind = "idempotency.executed"
	IdempotencyJoined     EventKind = "idempotency.joined"
	IdempotencyReplayed   EventKind = "idempotency.replayed"
	IdempotencyRejected   EventKind = "idempotency.rejected"
	IdempotencyUnrecorded EventKind = "idempotency.unrecorded" // the end of an execution could not be stored
	SharedStateLocal      EventKind = "shared_state.local"     // a shared breaker or limit decided from local state
)

// Event is one thing that happened during an execution. Fields that do not
// apply to its kind are zero.
type Event struct {
	Kind      EventKind
	Time      time.Time
	Operation string
	Attempt   int    // the attempt's number; on an operation's end, the count
	Fallback  string // the candidate's name
	Hedge     bool   // the attempt is a hedge
	Status    Status // on an operation's end

	Class Class
	Err   error

	Name     string // of the validator, check, evidence, breaker or limit
	Reason   string // why a validator or check failed, or why retrying stopped
	From, To string // a breaker's states

	Delay    time.Duration // a wait: before a retry, for a limit, or asked by the provider
	Duration time.Duration // on an attempt's or an operation's end
	Calls    []ModelCall   // on an attempt's end; read only
}

// Sink receives events. Emit runs on the goroutine that does the work, so it
// must be quick and safe for concurrent use. A panic in it is discarded.
type Sink interface {
	Emit(ctx context.Context, e Event)
}

// Tracer is a sink that ties events together through the context, as spans do.
type Tracer interface {
	Sink
	// Start is called instead of Emit for [OperationStarted] and
	// [AttemptStarted]. It returns a context derived from ctx, which the work
	// and its later events get.
	Start(ctx context.Context, e Event) context.Context
}

// LogValue implements [slog.LogValuer].
func (e Event) LogValue() slog.Value {
	return slog.GroupValue(append(attrList{slog.String("event", string(e.Kind))}, e.attrs()...)...)
}

func (e Event) attrs() attrList {
	attrs := make(attrList, 0, 8)
	attrs.text("operation_name", e.Operation)
	if e.Attempt > 0 {
		attrs = append(attrs, slog.Int("attempt_number", e.Attempt))
	}
	attrs.text("fallback_candidate_name", e.Fallback)
	if e.Hedge {
		attrs = append(attrs, slog.Bool("hedge", true))
	}
	attrs.text("status", string(e.Status))
	attrs.text("failure_class", string(e.Class))
	attrs.text("error", ErrorText(e.Err))
	attrs.text("name", e.Name)
	attrs.text("reason", e.Reason)
	attrs.text("from", e.From)
	attrs.text("to", e.To)
	attrs.seconds("delay_seconds", e.Delay)
	attrs.seconds("duration_seconds", e.Duration)
	attrs.usage(Attempt{Calls: e.Calls}.Usage())
	return attrs
}

// attrList collects attributes and leaves out the empty ones.
type attrList []slog.Attr

func (l *attrList) text(key, value string) {
	if value != "" {
		*l = append(*l, slog.String(key, value))
	}
}

func (l *attrList) seconds(key string, d time.Duration) {
	if d != 0 {
		*l = append(*l, slog.Float64(key, d.Seconds()))
	}
}

func (l *attrList) usage(u Usage) {
	if u != (Usage{}) {
		*l = append(*l, slog.Int("input_tokens", u.InputTokens), slog.Int("output_tokens", u.OutputTokens))
	}
}
