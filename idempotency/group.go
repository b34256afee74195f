package idempotency

import (
	"context"
	"errors"
	"sync"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/timeout"
)

// A Group runs one operation under a [Policy]. It is safe for concurrent use.
type Group[In, T any] struct {
	operation string
	policy    Policy[In]
	store     Store
	memory    *Memory // the store, if it is one
	coder     coder[In, T]

	mu      sync.Mutex
	flights map[flightID]*flight[T]
}

// A Result is what one caller of [Group.Do] gets.
type Result[T any] struct {
	// Value is the zero value after a failure.
	Value T
	// Source says whether this caller executed, joined or replayed. It is "" if
	// the call was refused.
	Source report.Idempotency
	// Unrecorded says why the end of the execution could not be stored. The value
	// is good, but later callers may get [ErrUnknownOutcome] instead of it.
	Unrecorded error
}

// New returns a group, or every mistake in the policy. Keys are scoped to the
// operation's name, which may be empty only if the policy has no Store.
func New[T, In any](operation string, p Policy[In]) (*Group[In, T], error) {
	g := &Group[In, T]{operation: operation, policy: p, store: p.Store, flights: map[flightID]*flight[T]{}}
	if err := errors.Join(p.validate(operation), g.coder.init(p)); err != nil {
		return nil, err
	}
	if g.store == nil {
		g.store = newMemory(MemoryConfig{})
	}
	g.memory, _ = g.store.(*Memory)
	return g, nil
}

// Do returns the value for in's key, and calls fn only if no other call has
// produced it or is producing it. A *validate.ReviewError from fn is stored with
// the value and returned with it each time. Any other error goes to the callers
// then waiting, and frees the key unless [IsUnknown] holds.
//
// fn's context has the values of ctx, and ends only when every waiting caller of
// this group has given up. The last of them waits for fn to return. An earlier
// one returns at once, and must not change what in refers to. A panic in fn fails
// the other callers and continues in the one that supplied fn or, if it has left,
// in the last.
func (g *Group[In, T]) Do(ctx context.Context, in In, fn func(context.Context, In) (T, error)) (Result[T], error) {
	if err := timeout.Interrupted(ctx, nil); err != nil {
		return Result[T]{}, err
	}
	key := g.policy.Key(in)
	if key == "" {
		return Result[T]{}, ErrEmptyKey
	}
	fingerprint, err := g.coder.fingerprint(in)
	if err != nil {
		return Result[T]{}, err
	}
	if g.memory != nil {
		if r := g.memory.peek(ID{g.operation, key}); r.State == Done && r.Fingerprint == fingerprint {
			return g.copyOf(r.Value, report.Replayed)
		}
	}
	return g.share(ctx, flightID{key, fingerprint}, in, fn)
}

// Release forgets the key's value or unknown outcome, so that the next caller
// runs the operation. It returns [ErrRunning] while the key's execution runs.
func (g *Group[In, T]) Release(ctx context.Context, key string) error {
	if key == "" {
		return ErrEmptyKey
	}
	err := g.store.Release(ctx, ID{g.operation, key})
	if err != nil && !errors.Is(err, ErrRunning) {
		return unavailable(err)
	}
	return err
}

func (g *Group[In, T]) copyOf(stored string, source report.Idempotency) (Result[T], error) {
	value, err := g.coder.decode(stored)
	if _, unreadable := err.(*keyError); unreadable {
		source = ""
	}
	return Result[T]{Value: value, Source: source}, err
}
