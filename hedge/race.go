package hedge

import (
	"context"
	"sync"
	"time"

	"github.com/surecall/surecall/internal/flagged"
	"github.com/surecall/surecall/internal/unwind"
)

// A race is the state of one call to Do.
type race[T any] struct {
	ctx    context.Context
	policy Policy
	call   func(context.Context, int) (T, error)
	others sync.WaitGroup // later legs, and the timer while it is armed
	panics unwind.Carrier // of later legs

	mu       sync.Mutex
	timer    *time.Timer
	cancels  []context.CancelCauseFunc // by leg
	inline   [2]context.CancelCauseFunc
	running  int
	over     bool // no further leg starts
	won      bool
	value    T
	spare    []T   // successes other than the winner
	flags    error // the winner's
	failures failures
	aborted  bool // a leg panicked or called runtime.Goexit
}

// start returns a race with its timer armed, and the context of leg 0.
func start[T any](ctx context.Context, p Policy, call func(context.Context, int) (T, error)) (*race[T], context.Context) {
	first, cancel := context.WithCancelCause(ctx)
	r := &race[T]{ctx: ctx, policy: p, call: call, running: 1}
	r.cancels = append(r.inline[:0], cancel)
	r.others.Add(1)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.timer = time.AfterFunc(p.Delay, r.hedge)
	return r, first
}

// hedge runs the next leg on the timer's goroutine.
func (r *race[T]) hedge() {
	defer r.others.Done()
	ctx, cancel := context.WithCancelCause(r.ctx)
	leg, ok := r.join(ctx.Err() == nil, cancel)
	if !ok {
		cancel(nil)
		return
	}
	returned := false
	defer func() {
		if !returned {
			r.abort()
		}
	}()
	r.panics.Run(func() {
		r.run(ctx, leg)
		returned = true
	})
}

// join enters a leg if it is still wanted, and arms the timer for the next.
func (r *race[T]) join(wanted bool, cancel context.CancelCauseFunc) (leg int, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.over || !wanted {
		return 0, false
	}
	leg = len(r.cancels)
	r.cancels = append(r.cancels, cancel)
	r.running++
	if leg < r.policy.hedges() {
		r.others.Add(1)
		r.timer.Reset(r.policy.Delay)
	}
	return leg, true
}

// run makes one leg's call and records its result.
func (r *race[T]) run(ctx context.Context, leg int) {
	value, err := r.call(ctx, leg)
	var f failure
	if err = flagged.Receive(value, err); !flagged.Usable(err) {
		f = weigh(err)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	r.running--
	switch {
	case !flagged.Usable(err):
		if r.failures.add(f); r.running == 0 || f.weight > ordinary {
			r.stop()
		}
	case r.won:
		r.spare = append(r.spare, value)
	default:
		r.won, r.value, r.flags = true, value, err
		r.stop()
		r.cancelLosers(leg)
	}
}

// abort ends the race for a leg that panicked or exited.
func (r *race[T]) abort() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.aborted = true
	r.stop()
	r.cancelLosers(-1)
}

func (r *race[T]) stop() {
	r.over = true
	if r.timer.Stop() {
		r.others.Done()
	}
}

func (r *race[T]) cancelLosers(winner int) {
	for leg, cancel := range r.cancels {
		if leg != winner {
			cancel(errLost)
		}
	}
}

// finish waits for the other legs and gives the race's outcome. If leg 0 did
// not return, the caller's goroutine is already unwinding.
func (r *race[T]) finish(discard func(T), returned bool) (T, error) {
	r.others.Wait()
	for _, cancel := range r.cancels {
		cancel(nil)
	}
	if r.aborted && r.won {
		r.spare = append(r.spare, r.value)
	}
	if discard != nil {
		for _, value := range r.spare {
			discard(value)
		}
	}
	if r.aborted && returned {
		r.panics.Resume()
	}
	if r.won {
		return r.value, r.flags
	}
	return r.value, r.failures.cause()
}
