// Package deadline tells a policy how long anyone will wait for its result.
//
// An execution that several callers share cannot carry a context deadline,
// because a caller who joins later may wait longer. It carries a forecast
// instead, which policies read before they decide to wait.
package deadline

import (
	"context"
	"time"
)

// Key is the context key of a [Forecast].
type Key struct{}

// A Forecast says when the last of the present callers will give up, if ever.
type Forecast interface {
	Forecast() (time.Time, bool)
}

// Of returns the earliest of the context's deadline, cutoff and forecast. Use it
// to plan a wait, never to set a timer: a forecast can move.
func Of(ctx context.Context) (time.Time, bool) {
	at, ok := ctx.Deadline()
	if cutoff, set := Cutoff(ctx); set && (!ok || cutoff.Before(at)) {
		at, ok = cutoff, true
	}
	// A context that cannot end has been detached from the callers.
	if f, shared := ctx.Value(Key{}).(Forecast); shared && ctx.Done() != nil {
		if until, bounded := f.Forecast(); bounded && (!ok || until.Before(at)) {
			return until, true
		}
	}
	return at, ok
}

type cutoffKey struct{}

// WithCutoff tells limits to let nothing wait past at. Unlike a deadline, a
// cutoff that has passed still admits a call that need not wait.
func WithCutoff(ctx context.Context, at time.Time) context.Context {
	return context.WithValue(ctx, cutoffKey{}, at)
}

// Cutoff returns the time given to [WithCutoff].
func Cutoff(ctx context.Context) (time.Time, bool) {
	at, ok := ctx.Value(cutoffKey{}).(time.Time)
	return at, ok
}

// Settle waits for a context whose deadline has passed to end. Dialers and
// http.Client time a deadline for themselves, and can fail just before it does.
func Settle(ctx context.Context) {
	if at, ok := ctx.Deadline(); ok && ctx.Done() != nil && time.Until(at) <= 0 {
		select {
		case <-ctx.Done():
		case <-time.After(250 * time.Millisecond): // a hand-made context may not keep its deadline
		}
	}
}
