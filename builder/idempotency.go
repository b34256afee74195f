package builder

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/internal/flagged"
	"github.com/surecall/surecall/report"
)

// WithIdempotency runs the whole execution once for each key. Other callers
// join it or get its value replayed, and the report says which. A policy with a
// Store needs [Builder.Named].
//
// Unless p.Repeatable is set, a call whose outcome is unknown (see
// [idempotency.IsUnknown]) is followed by no retry and no fallback, its key is
// refused until it expires or [Executor.ReleaseKey] is called, and a hedge is a
// mistake.
func (b Builder[In, T]) WithIdempotency(p idempotency.Policy[In]) Builder[In, T] {
	b.idempotency = &p
	return b
}

// ReleaseKey forgets an idempotency key's value or unknown outcome, so that the
// next call with it runs. It fails while the key's execution is running.
func (e *Executor[In, T]) ReleaseKey(ctx context.Context, key string) error {
	if e.idempotency == nil {
		return fmt.Errorf("builder: %s has no keys to release; add WithIdempotency", e.name)
	}
	return e.idempotency.group.Release(ctx, key)
}

// OutcomeUnknown reports whether any attempt may have taken effect without
// saying so, in the sense of [idempotency.IsUnknown].
func (e *ExecutionError) OutcomeUnknown() bool {
	unknown := func(err error) bool { return idempotency.IsUnknown(context.Background(), err) }
	if e.Report.AttemptCount() == 0 {
		return unknown(e.Cause)
	}
	return slices.ContainsFunc(e.Report.Attempts(), func(a report.Attempt) bool { return unknown(a.Err) })
}

type idempotent[In, T any] struct {
	policy idempotency.Policy[In]
	group  *idempotency.Group[In, T]
}

// strict reports whether an unknown outcome bars further calls. i may be nil.
func (i *idempotent[In, T]) strict() bool { return i != nil && !i.policy.Repeatable }

func (i *idempotent[In, T]) String() string {
	text := fmt.Sprintf("keys kept for %v", i.policy.TTL)
	if i.policy.Store != nil {
		text += fmt.Sprintf(" in %T", i.policy.Store)
	}
	if i.policy.Repeatable {
		text += ", repeatable"
	}
	return text
}

func (b *Builder[In, T]) buildIdempotency(e *Executor[In, T]) error {
	if b.idempotency == nil {
		return nil
	}
	p := *b.idempotency
	group, err := idempotency.New[T](or(b.name, ""), p)
	e.idempotency = &idempotent[In, T]{p, group}
	if p.Store != nil && isNil(p.Store) {
		err = errors.Join(err, errors.New("the store is a nil pointer"))
	}
	if p.Repeatable {
		return err
	}
	if e.hedge != nil {
		err = errors.Join(err, errors.New("a hedge would run the call twice under one key; remove it, or set Repeatable if a second call is harmless"))
	}
	e.primary.Call = markUnknown(e.primary.Call)
	e.chain.Candidates = slices.Clone(e.chain.Candidates)
	for i, c := range e.chain.Candidates {
		e.chain.Candidates[i].Call = markUnknown(c.Call)
	}
	return err
}

// fallsBack is the chain's filter on, which no unknown outcome passes.
func (e *Executor[In, T]) fallsBack(on func(error) bool) func(error) bool {
	if on == nil {
		on = func(err error) bool { return report.ClassOf(err).FallsBack() }
	}
	return func(err error) bool { return !e.outcomeUnknown(err) && on(err) }
}

// markUnknown judges the call itself. Further out, a timeout in the call looks
// like one in a wait for a limit or a retry, when nothing was in flight.
func markUnknown[In, T any](call func(context.Context, In) (T, error)) func(context.Context, In) (T, error) {
	return func(ctx context.Context, in In) (T, error) {
		value, err := call(ctx, in)
		if idempotency.IsUnknown(ctx, err) {
			err = &unknownError{err}
		}
		return value, err
	}
}

type unknownError struct{ cause error }

func (e *unknownError) Error() string        { return report.ErrorText(e.cause) + " (outcome unknown)" }
func (e *unknownError) Unwrap() error        { return e.cause }
func (e *unknownError) Is(target error) bool { return target == idempotency.ErrUnknownOutcome }
func (e *unknownError) OutcomeUnknown() bool { return true }

// outcomeUnknown reports whether err bars any further call, under this
// executor's key or that of one inside it.
func (e *Executor[In, T]) outcomeUnknown(err error) bool {
	return (e.idempotency == nil || e.idempotency.strict()) && errors.Is(err, idempotency.ErrUnknownOutcome)
}

// unjudged marks evidence that gave no answer: the call has taken effect, and
// nobody knows whether its value was good.
func (e *Executor[In, T]) unjudged(doubt error) error {
	if e.idempotency.strict() && report.ClassOf(doubt) != report.Semantic {
		return &unknownError{doubt}
	}
	return doubt
}

// A sharedError is a failed execution on its way through the group, which must
// go by what markUnknown saw.
type sharedError struct {
	failure *ExecutionError
	unknown bool
}

func (e *sharedError) Error() string        { return e.failure.Error() }
func (e *sharedError) Unwrap() error        { return e.failure }
func (e *sharedError) OutcomeUnknown() bool { return e.unknown }

// executeOnce is execute under the input's key.
func (e *Executor[In, T]) executeOnce(ctx context.Context, in In, rep *report.Report) (T, error) {
	// The execution can outlast this caller, so it fills in a report of its own.
	var executed atomic.Pointer[report.Report]
	res, err := e.idempotency.group.Do(ctx, in, func(ctx context.Context, in In) (T, error) {
		own := &report.Report{Operation: e.name, StartedAt: time.Now()}
		defer executed.Store(own)
		return e.executeShared(ctx, in, own)
	})
	if own := executed.Load(); own != nil {
		started := rep.StartedAt
		*rep = *own
		rep.StartedAt = started
	} else if flags := flagsOf(err); flags != nil {
		rep.SetChecks(verdictsOf(flags))
	}
	rep.Idempotency, rep.Duration = res.Source, time.Since(rep.StartedAt)
	if e.listening() {
		e.keyDecided(ctx, res.Source, res.Unrecorded, err)
	}
	if flagged.Usable(err) {
		return res.Value, err
	}
	if shared, ok := errors.AsType[*sharedError](err); ok && !errors.Is(err, idempotency.ErrClaimLost) {
		if err = shared.failure; res.Source == report.Executed {
			err = shared.failure.Cause
		}
	}
	return res.Value, e.fail(rep, err)
}

func (e *Executor[In, T]) executeShared(ctx context.Context, in In, rep *report.Report) (T, error) {
	value, err := e.execute(ctx, in, rep)
	failure, failed := err.(*ExecutionError)
	if !failed {
		return value, err
	}
	return value, &sharedError{failure, e.outcomeUnknown(failure.Cause)}
}

func (o *observers) keyDecided(ctx context.Context, source report.Idempotency, unrecorded, err error) {
	switch {
	case source == report.Executed:
		o.emit(ctx, event{report.Event{Kind: report.IdempotencyExecuted}})
	case source == report.Joined:
		o.emit(ctx, event{report.Event{Kind: report.IdempotencyJoined}})
	case source == report.Replayed:
		o.emit(ctx, event{report.Event{Kind: report.IdempotencyReplayed}})
	case ctx.Err() == nil:
		o.emit(ctx, event{report.Event{Kind: report.IdempotencyRejected}}.with(err))
	}
	if unrecorded != nil && source == report.Executed {
		o.emit(ctx, event{report.Event{Kind: report.IdempotencyUnrecorded}}.with(unrecorded))
	}
}
