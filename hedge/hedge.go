// Package hedge cuts tail latency: when a call is slow, it starts the same
// call again and takes whichever succeeds first.
//
// Each try is a leg. Hedge only calls that are safe to run twice, and pick a
// delay near their 95th percentile, so that few calls are hedged. Give a
// [Policy] to a builder with WithHedge, or wrap a single call with [Do].
package hedge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/surecall/surecall/report"
)

// Policy says when to start further legs.
type Policy struct {
	// Delay is the time from the start of one leg to the start of the next.
	Delay time.Duration `json:"delay"`
	// Hedges is how many legs may follow the first. The default is 1.
	Hedges int `json:"hedges"`
}

// Validate reports every mistake in p, by field name.
func (p Policy) Validate() error {
	var delay, hedges error
	if p.Delay <= 0 {
		delay = fmt.Errorf("hedge: Delay is %v; it must be positive, or every call would be sent twice", p.Delay)
	}
	if p.Hedges < 0 {
		hedges = fmt.Errorf("hedge: Hedges is %d; it must not be negative", p.Hedges)
	}
	return errors.Join(delay, hedges)
}

// String describes the policy, with the default filled in.
func (p Policy) String() string {
	return fmt.Sprintf("hedge after %v, up to %d time(s)", p.Delay, p.hedges())
}

func (p Policy) hedges() int { return cmp.Or(p.Hedges, 1) }

var errLost = report.WithClass(errors.New("hedge: another leg ended the call"), report.Canceled)

// Lost reports whether ctx, or the leg's context that it derives from, was
// cancelled because another leg won or panicked. The error of such a leg says
// nothing about the service.
func Lost(ctx context.Context) bool {
	return ctx.Err() != nil && errors.Is(context.Cause(ctx), errLost)
}

// Do runs call as leg 0 on the caller's goroutine and, while some leg is still
// running, starts another after each delay. The first success wins, and
// so does a value flagged for review, which is passed on with its error.
//
// The other legs are then cancelled, and Do waits for them, so call must
// honour its context. Values that they still return go to discard, which may
// be nil, on the caller's goroutine. Every leg's context ends when Do returns.
//
// Do is not a retry: once all the legs it started have failed, it returns the
// error that most restrains another call. That is one that is not retryable, else
// one with a provider delay, else the last; no leg starts after the first two
// kinds. It carries what is left of any leg's delay. A refusal by a breaker or
// limit is returned only if there is no other error.
//
// A panic in a leg cancels the others and continues in the caller.
func Do[T any](ctx context.Context, p Policy, call func(ctx context.Context, leg int) (T, error), discard func(T)) (value T, err error) {
	if err := p.Validate(); err != nil {
		return value, report.WithClass(err, report.Request)
	}
	r, first := start(ctx, p, call)
	returned := false
	// Leg 0's panic is not recovered, so that it keeps its stack.
	defer func() {
		if !returned {
			r.abort()
		}
		value, err = r.finish(discard, returned)
	}()
	r.run(first, 0)
	returned = true
	return value, err
}
