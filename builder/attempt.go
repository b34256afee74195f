package builder

import (
	"context"
	"time"

	"github.com/surecall/surecall/fallback"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/internal/calllog"
	"github.com/surecall/surecall/internal/flagged"
	"github.com/surecall/surecall/internal/live"
	"github.com/surecall/surecall/internal/nesting"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/validate"
)

// round makes one attempt at the operation, with its hedges.
func (e *Executor[In, T]) round(ctx context.Context, in In, rep *report.Report) (T, error) {
	if e.hedge != nil {
		if policy := e.hedgesThatFit(rep); policy.Hedges > 0 {
			return e.hedged(ctx, in, rep, policy)
		}
	}
	var r record
	r.open(rep.AttemptCount()+1, rep.StartedAt, e.elapsed(rep))
	value, err := e.attempt(ctx, in, &e.primary, &r)
	r.close(rep)
	return value, err
}

// attempt fills in r for one try of the operation or a fallback, and tells
// whoever listens.
func (e *Executor[In, T]) attempt(ctx context.Context, in In, c *fallback.Candidate[In, T], r *record) (value T, err error) {
	if e.listening() {
		ctx = e.begin(ctx, r.began(report.AttemptStarted).Event)
		defer func() { e.attemptEnded(ctx, r) }()
	}
	if calllog.Wanted {
		r.log = calllog.New(ctx)
		ctx = r.log
	}
	if c == &e.primary {
		value, err = e.guarded(ctx, in, r)
	} else {
		value, err = e.try(ctx, in, c, r)
	}
	if !r.refused {
		r.Duration = time.Since(r.StartedAt)
	}
	r.collect()
	if err != nil && r.produced {
		err = r.withReply(err)
	}
	if r.conclude(err); r.Status == report.Failed {
		e.rejected(ctx, in, value, r)
	}
	return value, err
}

// try is timeout(call) > validation > evidence. A value that is turned down is
// returned beside the error, for the hooks.
func (e *Executor[In, T]) try(ctx context.Context, in In, c *fallback.Candidate[In, T], r *record) (T, error) {
	value, err := c.Do(ctx, in)
	if !flagged.Usable(err) {
		return value, nesting.Failure(ctx, err)
	}
	if r != nil {
		r.produced = true
	}
	if e.validates {
		result := e.policy.Validate(value)
		if r != nil {
			e.validated(ctx, r, result)
		}
		if !result.Valid() {
			return value, result.Err()
		}
	}
	if len(e.evidence) > 0 {
		began := time.Now()
		doubt := e.verify(ctx, in, value, r)
		if r.verifying = time.Since(began); doubt != nil {
			return value, e.unjudged(doubt)
		}
	}
	return value, err
}

func (e *Executor[In, T]) validated(ctx context.Context, r *record, result validate.Result) {
	r.Validation.Name, r.Validation.Valid = result.ValidatorName(), result.Valid()
	if !result.Valid() {
		r.Validation.Reason = result.Reason()
	}
	if !e.listening() {
		return
	}
	ev := r.event(report.ValidationSucceeded)
	if !result.Valid() {
		ev.Kind, ev.Class = report.ValidationFailed, report.Validation
	}
	ev.Name, ev.Reason = r.Validation.Name, r.Validation.Reason
	e.emit(ctx, ev)
}

// rejected lets go of a failed attempt.
func (e *Executor[In, T]) rejected(ctx context.Context, in In, value T, r *record) {
	lost := hedge.Lost(ctx)
	if r.produced || !lost { // a loser without a value says nothing about the winner
		live.Reject(ctx)
	}
	if len(e.hooks) > 0 && (r.Class != report.Canceled || !lost) {
		failure := report.Failure[In, T]{Input: in, HasValue: r.produced, Class: r.Class, Err: r.Err}
		if r.produced {
			failure.Value = value
		}
		e.callHooks(ctx, &r.Attempt, failure)
	}
	if r.produced && e.discard != nil {
		e.discard(value)
	}
}

func (e *Executor[In, T]) callHooks(ctx context.Context, a *report.Attempt, f report.Failure[In, T]) {
	f.Operation, f.Attempt, f.Fallback, f.RawReply = e.name, a.Number, a.Fallback, a.RawReply()
	ctx = live.Mute(ctx)
	for _, hook := range e.hooks {
		shielded(func() { hook(ctx, f) })
	}
}
