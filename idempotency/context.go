package idempotency

import (
	"context"
	"sync"
	"time"

	"github.com/surecall/surecall/internal/deadline"
)

// Key returns the key of the execution that ctx belongs to, for the operation to
// pass on to its service. It returns "" outside an execution.
func Key(ctx context.Context) string {
	if s := sharedOf(ctx); s != nil {
		return s.claim.Key
	}
	return ""
}

// shared is the context of an execution. It has the first caller's values, no
// deadline, and ends as the last caller's context did.
type shared struct {
	context.Context // holds the cause
	setCause        context.CancelCauseFunc
	claim           Claim
	outer           *shared

	// With a channel of its own, derived contexts take their error from Err.
	// Otherwise a deadline would reach them as a cancellation.
	ended chan struct{}
	once  sync.Once
	err   error

	mu        sync.Mutex
	deadlines map[time.Time]int // how many callers wait until each; zero is no deadline
}

type sharedKey struct{}

func newShared(ctx context.Context, c Claim) *shared {
	s := &shared{claim: c, outer: sharedOf(ctx), ended: make(chan struct{}), deadlines: map[time.Time]int{}}
	s.Context, s.setCause = context.WithCancelCause(context.WithoutCancel(ctx))
	return s
}

func sharedOf(ctx context.Context) *shared {
	s, _ := ctx.Value(sharedKey{}).(*shared)
	return s
}

// within reports whether s is the execution of the given owner, or runs inside it.
func (s *shared) within(owner string) bool {
	return s != nil && (s.claim.Owner == owner || s.outer.within(owner))
}

func (s *shared) end(err, cause error) {
	s.once.Do(func() {
		s.err = err
		s.setCause(cause)
		close(s.ended)
	})
}

func (s *shared) Done() <-chan struct{} { return s.ended }

func (s *shared) Err() error {
	select {
	case <-s.ended:
		return s.err
	default:
		return nil
	}
}

func (s *shared) Value(key any) any {
	switch key.(type) {
	case sharedKey, deadline.Key:
		return s
	}
	return s.Context.Value(key)
}

// count adds n callers with the given deadline, and reports whether any remain.
func (s *shared) count(until time.Time, n int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.deadlines[until] += n; s.deadlines[until] == 0 {
		delete(s.deadlines, until)
	}
	return len(s.deadlines) > 0
}

// Forecast implements [deadline.Forecast].
func (s *shared) Forecast() (last time.Time, bounded bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for until := range s.deadlines {
		if until.IsZero() {
			return until, false
		}
		if until.After(last) {
			last = until
		}
	}
	return last, !last.IsZero()
}
