package surecalltest

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// ErrInjected is the error that [Inject] returns unless given others. Its class is provider.
var ErrInjected = errors.New("surecalltest: injected failure")

// Faults says what [Inject] does to calls. Each rate is a probability from 0
// to 1 and is drawn on its own, so changing one leaves the other faults where they were.
type Faults[T any] struct {
	// Seed fixes the faults of the first call, the second, and so on.
	Seed uint64

	// DelayRate of the calls first wait for Delay, or until their context ends.
	DelayRate float64
	Delay     time.Duration

	// ErrorRate of the calls fail with one of Errors, or with [ErrInjected] if
	// there are none, without reaching the operation.
	ErrorRate float64
	Errors    []error

	// BadValueRate of the successful calls return BadValue(value) instead.
	BadValueRate float64
	BadValue     func(T) T
}

// Inject returns op with faults. The result is as safe for concurrent use as
// op and BadValue are; concurrent calls get their faults in the order they
// begin. Inject panics if faults is not valid.
func Inject[In, T any](op func(context.Context, In) (T, error), faults Faults[T]) func(context.Context, In) (T, error) {
	if op == nil {
		panic("surecalltest: Inject needs an operation")
	}
	if problem := faults.problem(); problem != "" {
		panic("surecalltest: Faults: " + problem)
	}
	if faults.Errors = slices.Clone(faults.Errors); len(faults.Errors) == 0 {
		faults.Errors = []error{ErrInjected}
	}
	d := &dice{source: rand.New(rand.NewPCG(faults.Seed, 0))}
	return func(ctx context.Context, in In) (zero T, _ error) {
		roll := d.roll()
		if roll.delay < faults.DelayRate {
			if err := sleep(ctx, faults.Delay); err != nil {
				return zero, err
			}
		}
		if roll.fail < faults.ErrorRate {
			return zero, faults.Errors[int(roll.which*float64(len(faults.Errors)))]
		}
		value, err := op(ctx, in)
		if err == nil && roll.spoil < faults.BadValueRate {
			value = faults.BadValue(value)
		}
		return value, err
	}
}

func (f Faults[T]) problem() string {
	isRate := func(p float64) bool { return 0 <= p && p <= 1 }
	switch {
	case !isRate(f.DelayRate) || !isRate(f.ErrorRate) || !isRate(f.BadValueRate):
		return "a rate must be from 0 to 1, such as 0.05 for 5%"
	case f.DelayRate > 0 && f.Delay <= 0:
		return "DelayRate needs a positive Delay"
	case f.BadValueRate > 0 && f.BadValue == nil:
		return "BadValueRate needs a BadValue function"
	case slices.Contains(f.Errors, nil):
		return "Errors holds nil"
	}
	return ""
}

type dice struct {
	mu     sync.Mutex
	source *rand.Rand
}

type roll struct{ delay, fail, which, spoil float64 }

func (d *dice) roll() roll {
	d.mu.Lock()
	defer d.mu.Unlock()
	return roll{d.source.Float64(), d.source.Float64(), d.source.Float64(), d.source.Float64()}
}
