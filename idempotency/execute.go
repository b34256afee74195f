package idempotency

import (
	"context"
	"errors"
	"time"

	"github.com/surecall/surecall/internal/flagged"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/timeout"
	"github.com/surecall/surecall/validate"
)

const (
	// A flight asks the store again after these delays, doubling.
	firstPoll, lastPoll = 2 * time.Millisecond, 100 * time.Millisecond
	// finishPatience is how long an execution's end is offered to a failing
	// store: enough for a restart, and all that its callers are kept waiting.
	finishPatience = 3 * time.Second
)

// fly gets the key's value: from the store, from its owner, or by executing.
func (g *Group[In, T]) fly(f *flight[T], in In, fn func(context.Context, In) (T, error)) {
	f.rest = errPanicked // unless this returns
	source := report.Replayed
	for poll := firstPoll; ; poll = min(2*poll, lastPoll) {
		record, err := g.store.Claim(f.shared, f.claim)
		switch {
		case err != nil:
			if f.rest = timeout.Interrupted(f.shared, nil); f.rest == nil {
				f.rest = unavailable(err)
			}
		case record.State == Running && record.Owner == f.claim.Owner:
			g.execute(f, record.Lease, in, fn)
		case record.State == Running && f.outer.within(record.Owner):
			f.rest = ErrReentry
		case record.Fingerprint != f.claim.Fingerprint:
			f.rest = ErrMismatch
		case record.State == Done && record.Value == "":
			f.rest = because(ErrUnavailable, "its stored value is empty", nil)
		case record.State == Done:
			f.stored, f.result.Source = record.Value, source
		case record.State != Running:
			f.rest = errHeld
		case pause(f.shared, poll):
			source = report.Joined
			continue
		default:
			f.rest, f.result.Source = timeout.Interrupted(f.shared, nil), report.Joined
		}
		return
	}
}

// execute runs fn under the flight's claim, and ends the claim whatever happens.
func (g *Group[In, T]) execute(f *flight[T], lease time.Duration, in In, fn func(context.Context, In) (T, error)) {
	unknown := Unknown
	if g.policy.Repeatable {
		unknown = Free
	}
	state := Free
	defer func() { f.result.Unrecorded = errors.Join(f.result.Unrecorded, g.finish(f, state)) }()
	if f.rest = timeout.Interrupted(f.shared, nil); f.rest != nil {
		return
	}
	defer g.keepLease(f.shared, lease)()
	f.executing.Store(true)
	f.result.Source = report.Executed
	state, f.rest, f.err = unknown, errPanicked, errPanicked // unless fn and the codec return

	value, err := fn(f.shared, in)
	if err = flagged.Receive(value, err); flagged.Usable(err) {
		review, _ := err.(*validate.ReviewError)
		f.result.Value = value
		if f.stored, f.rest = g.coder.encode(value, review); f.rest == nil {
			state = Done
		}
		f.err, f.result.Unrecorded = err, f.rest
		return
	}
	if !IsUnknown(f.shared, err) {
		state = Free
	}
	if context.Cause(f.shared) == ErrClaimLost {
		err = because(ErrClaimLost, "this execution was stopped", err)
	} else if state == Unknown {
		err = held(err)
	}
	f.err, f.rest = err, err
}

// keepLease renews the claim until the function that it returns is called. It
// outlasts the store's failures, and stops the execution if another owns the key.
func (g *Group[In, T]) keepLease(s *shared, lease time.Duration) (stop func()) {
	if lease <= 0 {
		return func() {}
	}
	// An abandoned call holds the key until it has returned.
	ctx, cancel := context.WithCancel(context.WithoutCancel(s))
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for pause(ctx, lease/4) {
			if errors.Is(g.store.Renew(ctx, s.claim), ErrClaimLost) {
				s.end(context.Canceled, ErrClaimLost)
				return
			}
		}
	}()
	return func() {
		cancel()
		<-stopped
	}
}

// finish records the end of the claim. It tries once even if no caller is left.
func (g *Group[In, T]) finish(f *flight[T], state State) error {
	ctx, start := context.WithoutCancel(f.shared), time.Now()
	for {
		err := g.store.Finish(ctx, f.claim, state, f.stored)
		switch lost := errors.Is(err, ErrClaimLost); {
		case err == nil, lost && state == Free:
			return nil
		case lost:
			return err
		case time.Since(start) >= finishPatience, !pause(f.shared, lastPoll):
			return unavailable(err)
		}
	}
}

// pause waits for d, and reports false if ctx ended first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
