package builder

import (
	"context"
	"errors"
	"time"

	"github.com/surecall/surecall/internal/clock"
	"github.com/surecall/surecall/report"
)

// errPanicked closes the events of an attempt that never returned.
var errPanicked = errors.New("panicked")

// observers is the part of an executor that tells sinks what happens.
type observers struct {
	name  string
	sinks []report.Sink
}

func (o *observers) listening() bool { return len(o.sinks) > 0 }

// begin emits the start of an operation or attempt, and returns its context.
func (o *observers) begin(ctx context.Context, ev report.Event) context.Context {
	ev.Operation = o.name
	for _, sink := range o.sinks {
		shielded(func() {
			if tracer, ok := sink.(report.Tracer); !ok {
				sink.Emit(ctx, ev)
			} else if traced := tracer.Start(ctx, ev); traced != nil {
				ctx = traced
			}
		})
	}
	return ctx
}

func (o *observers) emit(ctx context.Context, ev event) {
	if ev.Operation = o.name; ev.Time.IsZero() {
		ev.Time = clock.Now()
	}
	for _, sink := range o.sinks {
		shielded(func() { sink.Emit(ctx, ev.Event) })
	}
}

// shielded runs an observer, which must not change the outcome of a call.
func shielded(observer func()) {
	defer func() { _ = recover() }()
	observer()
}

func (o *observers) operationEnded(ctx context.Context, rep *report.Report, err error) {
	ev := event{report.Event{Kind: report.OperationSucceeded, Status: rep.Status, Attempt: rep.AttemptCount()}}
	switch rep.Status {
	case report.Failed:
		ev = ev.with(err)
		ev.Kind, ev.Reason, ev.Duration = report.OperationFailed, string(rep.StopReason), rep.Duration
	case "":
		ev = ev.with(errPanicked)
		ev.Kind, ev.Status, ev.Duration = report.OperationFailed, report.Failed, time.Since(rep.StartedAt)
	default:
		rep.Duration = time.Since(rep.StartedAt)
		ev.Duration = rep.Duration
	}
	ev.Time = rep.StartedAt.Add(ev.Duration)
	o.emit(ctx, ev)
}

func (o *observers) attemptEnded(ctx context.Context, r *record) {
	o.emit(ctx, r.ended(report.AttemptSucceeded, report.AttemptFailed))
	if r.Class == report.RateLimited {
		ev := r.event(report.RateLimitDetected).with(r.Err)
		ev.Time, ev.Delay = r.StartedAt.Add(r.Duration), report.DelayOf(r.Err)
		o.emit(ctx, ev)
	}
}

// retryDecided tells what follows the failure err: a retry after wait, unless
// the report has a reason to stop.
func (o *observers) retryDecided(ctx context.Context, rep *report.Report, err error, wait time.Duration) {
	ev := event{report.Event{Attempt: rep.AttemptCount(), Delay: report.DelayOf(err)}}.with(err)
	ev.Reason = string(rep.StopReason)
	switch stop := rep.StopReason; {
	case stop == "":
		ev.Kind, ev.Delay = report.RetryScheduled, wait
	case stop == report.StopBudget:
		ev.Kind = report.RetryBudgetSpent
	case stop == report.StopMaxWait, stop == report.StopDeadline && ev.Delay > 0:
		ev.Kind = report.RateLimitExceeded
	default:
		return
	}
	o.emit(ctx, ev)
}

// An event is a report.Event being put together.
type event struct{ report.Event }

func (ev event) with(err error) event {
	ev.Class, ev.Err = report.ClassOf(err), err
	return ev
}

func (ev event) named(name string) event {
	ev.Name = name
	return ev
}

func (r *record) event(kind report.EventKind) event {
	return event{report.Event{Kind: kind, Attempt: r.Number, Fallback: r.Fallback, Hedge: r.Hedge}}
}

// began returns an event of the attempt's start, with that time.
func (r *record) began(kind report.EventKind) event {
	ev := r.event(kind)
	ev.Time = r.StartedAt
	return ev
}

func (r *record) outcome(err error, succeeded, failed report.EventKind) event {
	if err == nil {
		return r.event(succeeded)
	}
	return r.event(failed).with(err)
}

// ended returns the event that closes the attempt, concluded or not.
func (r *record) ended(succeeded, failed report.EventKind) event {
	if r.Status == "" {
		r.Duration = time.Since(r.StartedAt)
		r.conclude(errPanicked)
	}
	ev := r.outcome(r.Err, succeeded, failed)
	ev.Time, ev.Duration = r.StartedAt.Add(r.Duration), r.Duration
	if succeeded == report.AttemptSucceeded { // so that no sink counts tokens twice
		ev.Calls = r.Calls
	}
	return ev
}
