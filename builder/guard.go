package builder

import (
	"cmp"
	"context"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/internal/deadline"
	"github.com/surecall/surecall/internal/flagged"
	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/timeout"
)

// guarded is breaker( limit( try )).
func (e *Executor[In, T]) guarded(ctx context.Context, in In, r *record) (value T, err error) {
	var permit breaker.Permit
	if e.breaker != nil {
		permit, err = e.breaker.Allow()
		if r != nil {
			r.LocalState, r.refused = e.breaker.Local(), err != nil
			if e.listening() {
				e.breakerAsked(ctx, r, permit, err)
			}
		}
		if err != nil {
			return value, err
		}
	}
	settled := false
	defer func() {
		if !settled {
			permit.Neutral()
		}
	}()
	if len(e.limiters) == 0 {
		value, err = e.try(ctx, in, &e.primary, r)
	} else {
		var admitted bool
		if value, admitted, err = e.limited(ctx, in, r); !admitted {
			return value, err
		}
	}
	if r != nil {
		permit = permit.Excluding(r.LimitWait + r.verifying)
	}
	var change *breaker.Change
	switch {
	case flagged.Usable(err):
		settled, change = true, permit.Success()
	case tellsOfService(err, r):
		settled = true
		change = permit.Failure(err)
	}
	if change != nil {
		e.breakerChanged(ctx, r, change)
	}
	return value, err
}

// tellsOfService is false for what no breaker predicate should see: a caller
// who gave up, and time that ran out after the service had answered.
func tellsOfService(err error, r *record) bool {
	class := report.ClassOf(err)
	return class != report.Canceled && (class != report.Timeout || r == nil || !r.produced)
}

func (e *Executor[In, T]) limited(ctx context.Context, in In, r *record) (value T, admitted bool, err error) {
	cost := 1
	if e.cost != nil {
		cost = e.cost(in)
	}
	held := 0
	defer func() {
		for _, limiter := range e.limiters[:held] {
			limiter.Release()
		}
	}()
	waiting := ctx
	if e.reserves {
		waiting = deadline.WithCutoff(ctx, r.StartedAt.Add(e.lastStart-r.offset))
	}
	for _, limiter := range e.limiters {
		var grant limit.Grant
		if grant, err = limiter.Acquire(waiting, cost); err == nil {
			held++
		}
		e.limitAsked(ctx, r, limiter, grant, err)
		if err != nil {
			return value, false, cmp.Or(timeout.Interrupted(ctx, err), err)
		}
	}
	value, err = e.try(ctx, in, &e.primary, r)
	return value, true, err
}

func (o *observers) breakerChanged(ctx context.Context, r *record, change *breaker.Change) {
	if change != nil && o.listening() {
		ev := r.event(report.BreakerStateChanged)
		ev.Name, ev.From, ev.To = change.Name, string(change.From), string(change.To)
		o.emit(ctx, ev)
	}
}

func (e *Executor[In, T]) breakerAsked(ctx context.Context, r *record, permit breaker.Permit, refusal error) {
	if r.LocalState {
		e.emit(ctx, r.event(report.SharedStateLocal).named(e.breaker.Name()))
	}
	if refusal != nil {
		e.emit(ctx, r.event(report.BreakerRejected).named(e.breaker.Name()).with(refusal))
	}
	e.breakerChanged(ctx, r, permit.Change())
}

func (o *observers) limitAsked(ctx context.Context, r *record, limiter limit.Limiter, grant limit.Grant, refusal error) {
	r.LimitWait += grant.Waited
	r.LocalState = r.LocalState || grant.Local
	if !o.listening() {
		return
	}
	var name string
	if named, ok := limiter.(interface{ Name() string }); ok {
		name = named.Name()
	}
	if grant.Local {
		o.emit(ctx, r.event(report.SharedStateLocal).named(name))
	}
	if grant.Waited > 0 {
		ev := r.event(report.LimitWaited).named(name)
		ev.Delay = grant.Waited
		o.emit(ctx, ev)
	}
	if report.ClassOf(refusal) == report.Rejected {
		o.emit(ctx, r.event(report.LimitRejected).named(name).with(refusal))
	}
}
