package surecalltest_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/surecalltest"
)

type outcome struct {
	value int
	err   error
	took  time.Duration
}

func negate(n int) int { return -n }

// outcomes makes n calls, under faults, of an operation that returns 1.
func outcomes(t *testing.T, n int, faults surecalltest.Faults[int]) (all []outcome, reached int) {
	synctest.Test(t, func(t *testing.T) {
		script := surecalltest.NewScript[int, int]().Return(1)
		op := surecalltest.Inject(script.Do, faults)
		for range n {
			start := time.Now()
			value, err := op(t.Context(), 0)
			all = append(all, outcome{value, err, time.Since(start)})
		}
		reached = len(script.Calls())
	})
	return all, reached
}

func TestFaultsComeAtTheirRates(t *testing.T) {
	const n = 10_000
	errOther := errors.New("other")
	all, reached := outcomes(t, n, surecalltest.Faults[int]{
		DelayRate: 0.1, Delay: time.Minute,
		ErrorRate: 0.2, Errors: []error{errDown, errOther},
		BadValueRate: 0.5, BadValue: negate,
	})
	for name, c := range map[string]struct {
		rate float64
		is   func(outcome) bool
	}{
		"delayed":     {0.1, func(o outcome) bool { return o.took == time.Minute }},
		"first error": {0.1, func(o outcome) bool { return o.err == errDown }},
		"other error": {0.1, func(o outcome) bool { return o.err == errOther }},
		"bad":         {0.4, func(o outcome) bool { return o.value == -1 }},
		"good":        {0.4, func(o outcome) bool { return o.value == 1 }},
	} {
		rest := slices.DeleteFunc(slices.Clone(all), c.is)
		if rate := 1 - float64(len(rest))/n; math.Abs(rate-c.rate) > 0.02 {
			t.Errorf("%s: rate = %.3f, want %.1f", name, rate, c.rate)
		}
	}
	if passed := slices.DeleteFunc(all, func(o outcome) bool { return o.err != nil }); reached != len(passed) {
		t.Errorf("%d calls reached the operation, want the %d with no injected error", reached, len(passed))
	}
}

func TestSeedFixesTheFaults(t *testing.T) {
	faults := surecalltest.Faults[int]{Seed: 1, ErrorRate: 0.5}
	first, _ := outcomes(t, 100, faults)
	if again, _ := outcomes(t, 100, faults); !slices.Equal(first, again) {
		t.Error("one seed gave two sequences")
	}
	faults.DelayRate, faults.Delay = 0.5, time.Second
	delayed, _ := outcomes(t, 100, faults)
	if !slices.EqualFunc(first, delayed, func(a, b outcome) bool { return a.err == b.err }) {
		t.Error("adding delays moved the errors")
	}
	if other, _ := outcomes(t, 100, surecalltest.Faults[int]{Seed: 2, ErrorRate: 0.5}); slices.Equal(first, other) {
		t.Error("two seeds gave one sequence")
	}
}

func TestRatesOfZeroAndOne(t *testing.T) {
	for want, faults := range map[outcome]surecalltest.Faults[int]{
		{value: 1}:                      {},
		{err: surecalltest.ErrInjected}: {ErrorRate: 1},
		{value: -1, took: time.Second}:  {DelayRate: 1, Delay: time.Second, BadValueRate: 1, BadValue: negate},
	} {
		if all, _ := outcomes(t, 100, faults); !slices.Equal(slices.Compact(all), []outcome{want}) {
			t.Errorf("got %v, want only %v", all, want)
		}
	}
}

func TestOwnErrorIsNotSpoiled(t *testing.T) {
	op := surecalltest.Inject(func(context.Context, int) (int, error) { return 1, errDown },
		surecalltest.Faults[int]{BadValueRate: 1, BadValue: negate})
	if value, err := op(t.Context(), 0); value != 1 || err != errDown {
		t.Errorf("got %v, %v; want the operation's own result", value, err)
	}
}

func TestDelayEndsWithTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		script := surecalltest.NewScript[int, int]().Return(1)
		op := surecalltest.Inject(script.Do, surecalltest.Faults[int]{DelayRate: 1, Delay: time.Hour})
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		_, err := op(ctx, 0)
		if !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != time.Second || len(script.Calls()) > 0 {
			t.Errorf("got %v after %v and %d calls", err, time.Since(start), len(script.Calls()))
		}
	})
}

func TestConcurrentCallsGetTheSameFaultsInTotal(t *testing.T) {
	faults := surecalltest.Faults[int]{Seed: 3, ErrorRate: 0.3}
	_, want := outcomes(t, 500, faults)
	var reached atomic.Int64
	op := surecalltest.Inject(func(context.Context, int) (int, error) { return int(reached.Add(1)), nil }, faults)
	var wg sync.WaitGroup
	for range 500 {
		wg.Go(func() { _, _ = op(t.Context(), 0) })
	}
	wg.Wait()
	if got := int(reached.Load()); got != want {
		t.Errorf("%d calls got through, want %d", got, want)
	}
}
