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

// Of returns the earlier of the context's deadline and its forecast. Use it to
// plan a wait, never to set a timer: a forecast can move.
func Of(ctx context.Context) (time.Time, bool) {
	at, ok := ctx.Deadline()
	// A context that cannot end has been detached from the callers.
	if f, shared := ctx.Value(Key{}).(Forecast); shared && ctx.Done() != nil {
		if until, bounded := f.Forecast(); bounded && (!ok || until.Before(at)) {
			return until, true
		}
	}
	return at, ok
}
