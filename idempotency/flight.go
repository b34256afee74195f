package idempotency

import (
	"context"
	"crypto/rand"
	"sync/atomic"
	"time"

	"github.com/surecall/surecall/internal/deadline"
	"github.com/surecall/surecall/internal/unwind"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/timeout"
)

// A flight deals with the store, and executes if it must, for all of a group's
// callers with one key and input. Callers with another input get another flight,
// so only the store judges which of them is the mismatch.
type flight[T any] struct {
	*shared
	executing atomic.Bool
	done      chan struct{}

	// Set before done is closed.
	result Result[T] // for the first caller
	err    error
	stored string // the encoded value, if there is one
	rest   error  // what callers get if there is not
	panics unwind.Carrier
}

type flightID struct {
	key         string
	fingerprint [32]byte
}

// share joins the flight for id, or starts it.
func (g *Group[In, T]) share(ctx context.Context, id flightID, in In, fn func(context.Context, In) (T, error)) (Result[T], error) {
	until, _ := deadline.Of(ctx)
	mine := &flight[T]{done: make(chan struct{}), shared: newShared(ctx, Claim{
		ID: ID{g.operation, id.key}, Owner: rand.Text(), Fingerprint: id.fingerprint,
		TTL: g.policy.TTL, Takeover: g.policy.Repeatable,
	})}
	f := g.board(id, mine, until)
	first := f == mine
	switch {
	case f == nil:
		return Result[T]{}, ErrReentry
	case !first:
	case ctx.Done() == nil: // this caller cannot leave, so the flight needs no goroutine
		defer g.land(id, f)
		g.fly(f, in, fn)
		return g.resultFor(f, first)
	default:
		go func() {
			defer g.land(id, f)
			f.panics.Run(func() { g.fly(f, in, fn) })
		}()
	}

	select {
	case <-f.done:
		if first {
			f.panics.Resume()
		}
	case <-ctx.Done():
	}
	if g.leave(id, f, until) {
		f.end(ctx.Err(), context.Cause(ctx))
		<-f.done
		f.panics.Resume()
	}
	select {
	case <-f.done:
		return g.resultFor(f, first)
	default:
	}
	source := report.Joined
	if first && f.executing.Load() {
		source = report.Executed
	}
	return Result[T]{Source: source}, timeout.Interrupted(ctx, nil)
}

// board returns the flight that the caller is now counted on, or nil if that
// would be the one it was called from.
func (g *Group[In, T]) board(id flightID, mine *flight[T], until time.Time) *flight[T] {
	g.mu.Lock()
	defer g.mu.Unlock()
	f := g.flights[id]
	if f == nil {
		f, g.flights[id] = mine, mine
	} else if mine.within(f.claim.Owner) {
		return nil
	}
	f.count(until, 1)
	return f
}

// leave reports whether the caller was the last. No one boards after that.
func (g *Group[In, T]) leave(id flightID, f *flight[T], until time.Time) (last bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if last = !f.count(until, -1); last && g.flights[id] == f {
		delete(g.flights, id)
	}
	return last
}

func (g *Group[In, T]) land(id flightID, f *flight[T]) {
	g.mu.Lock()
	if g.flights[id] == f {
		delete(g.flights, id)
	}
	g.mu.Unlock()
	f.end(context.Canceled, nil)
	close(f.done)
}

// resultFor gives the executing caller what fn returned, and the rest a copy.
func (g *Group[In, T]) resultFor(f *flight[T], first bool) (Result[T], error) {
	source := f.result.Source
	if source == report.Executed {
		if first {
			return f.result, f.err
		}
		source = report.Joined
	}
	if f.stored == "" {
		return Result[T]{Source: source, Unrecorded: f.result.Unrecorded}, f.rest
	}
	result, err := g.copyOf(f.stored, source)
	result.Unrecorded = f.result.Unrecorded
	return result, err
}
