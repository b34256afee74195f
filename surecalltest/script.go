package surecalltest

import (
	"context"
	"slices"
	"sync"
	"time"
)

// Script is an operation that does as it is told: its first call takes the
// first step, and so on. The last step repeats for ever. Each method that adds
// a step changes the script and returns it. It is safe for concurrent use.
type Script[In, T any] struct {
	mu    sync.Mutex
	steps []step[In, T]
	next  int
	calls []Call[In]
}

type step[In, T any] struct {
	delay time.Duration
	do    func(context.Context, In) (T, error)
}

// Call is one call that a [Script] received.
type Call[In any] struct {
	Input In
	Time  time.Time // when it began
}

// NewScript returns a script with no steps.
func NewScript[In, T any]() *Script[In, T] { return new(Script[In, T]) }

// Return adds a step that succeeds with value.
func (s *Script[In, T]) Return(value T) *Script[In, T] {
	return s.Run(func(context.Context, In) (T, error) { return value, nil })
}

// Fail adds a step that fails with err. To give err a class, wrap it with
// report.WithClass.
func (s *Script[In, T]) Fail(err error) *Script[In, T] {
	if err == nil {
		panic("surecalltest: Fail needs an error; use Return for a success")
	}
	return s.Run(func(context.Context, In) (zero T, _ error) { return zero, err })
}

// Hang adds a step that waits for its context to end, and returns the context's error.
func (s *Script[In, T]) Hang() *Script[In, T] {
	return s.Run(func(ctx context.Context, _ In) (zero T, _ error) {
		<-ctx.Done()
		return zero, ctx.Err()
	})
}

// Panic adds a step that panics with value.
func (s *Script[In, T]) Panic(value any) *Script[In, T] {
	return s.Run(func(context.Context, In) (T, error) { panic(value) })
}

// Run adds a step that calls fn.
func (s *Script[In, T]) Run(fn func(context.Context, In) (T, error)) *Script[In, T] {
	if fn == nil {
		panic("surecalltest: Run needs a function")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.steps = append(s.steps, step[In, T]{do: fn})
	return s
}

// After delays the step added last: Return(v).After(time.Second). If the
// context ends during the delay, the call returns the context's error instead.
func (s *Script[In, T]) After(delay time.Duration) *Script[In, T] {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.steps) == 0 {
		panic("surecalltest: After delays the step before it; write Return(v).After(d)")
	}
	s.steps[len(s.steps)-1].delay = delay
	return s
}

// Do takes the next step. It has the shape of an operation or a fallback, and
// panics if the script has no steps.
func (s *Script[In, T]) Do(ctx context.Context, in In) (zero T, _ error) {
	next := s.take(in)
	if err := sleep(ctx, next.delay); err != nil {
		return zero, err
	}
	return next.do(ctx, in)
}

func (s *Script[In, T]) take(in In) step[In, T] {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.steps) == 0 {
		panic("surecalltest: the script has no steps; add one with Return, Fail, Hang, Panic or Run")
	}
	s.calls = append(s.calls, Call[In]{Input: in, Time: time.Now()})
	s.next = min(s.next+1, len(s.steps))
	return s.steps[s.next-1]
}

// Calls returns the calls so far, running ones included, in the order they began.
func (s *Script[In, T]) Calls() []Call[In] {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

func sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return nil
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
