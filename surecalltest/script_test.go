package surecalltest_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/surecalltest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var errDown = errors.New("down")

func panicOf(fn func()) (value any) {
	defer func() { value = recover() }()
	fn()
	return nil
}

func TestScriptTakesStepsInOrderAndRepeatsTheLast(t *testing.T) {
	length := func(_ context.Context, in string) (int, error) { return len(in), nil }
	script := surecalltest.NewScript[string, int]().Fail(errDown).Run(length).Return(7)
	var got []string
	call := func(in string) {
		value, err := script.Do(t.Context(), in)
		got = append(got, fmt.Sprint(value, err))
	}
	for _, in := range []string{"a", "bb", "c", "d"} {
		call(in)
	}
	script.Return(8).Return(9)
	call("added later")
	if diff := cmp.Diff([]string{"0 down", "2 <nil>", "7 <nil>", "7 <nil>", "8 <nil>"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestScriptUnderAnExecutor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		script := surecalltest.NewScript[string, int]().
			Hang().
			Return(1).After(time.Hour).
			Fail(errDown).After(time.Second).
			Return(2)
		exec := builder.New[int](script.Do).
			WithTimeout(time.Minute).
			WithRetry(retry.Policy{Retries: 3, Backoff: retry.Constant(time.Second)}).
			MustBuild()

		start := time.Now()
		res, err := exec.Run(t.Context(), "in")
		if err != nil || res.Value != 2 {
			t.Fatalf("Run = %v, %v; want 2", res.Value, err)
		}
		var classes []report.Class
		for _, a := range res.Report.Attempts() {
			classes = append(classes, a.Class)
		}
		if diff := cmp.Diff([]report.Class{report.Timeout, report.Timeout, report.Provider, ""}, classes); diff != "" {
			t.Error(diff)
		}
		var want []surecalltest.Call[string]
		for _, seconds := range []time.Duration{0, 61, 122, 124} {
			want = append(want, surecalltest.Call[string]{Input: "in", Time: start.Add(seconds * time.Second)})
		}
		if diff := cmp.Diff(want, script.Calls()); diff != "" {
			t.Error(diff)
		}
	})
}

func TestScriptIsUsableAfterItPanics(t *testing.T) {
	script := surecalltest.NewScript[int, int]().Panic("boom").Return(1)
	if got := panicOf(func() { _, _ = script.Do(t.Context(), 0) }); got != "boom" {
		t.Errorf("panicked with %v, want boom", got)
	}
	if value, err := script.Do(t.Context(), 0); value != 1 || err != nil || len(script.Calls()) != 2 {
		t.Errorf("Do = %v, %v after %d calls; want 1 after 2", value, err, len(script.Calls()))
	}
}

func TestConcurrentCallsOverlapAndShareNoStep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		script := surecalltest.NewScript[int, int]()
		want, got := make([]int, 100), make([]int, 100)
		for i := range want {
			want[i] = i
			script.Return(i).After(time.Second)
		}
		start := time.Now()
		var wg sync.WaitGroup
		for i := range got {
			wg.Go(func() { got[i], _ = script.Do(t.Context(), i) })
		}
		synctest.Wait()
		if n := len(script.Calls()); n != 100 {
			t.Errorf("%d running calls are recorded, want 100", n)
		}
		wg.Wait()
		slices.Sort(got)
		if diff := cmp.Diff(want, got); diff != "" || time.Since(start) != time.Second {
			t.Errorf("took %v, want 1s\n%s", time.Since(start), diff)
		}
	})
}

func TestCallsIsACopy(t *testing.T) {
	script := surecalltest.NewScript[int, int]().Return(0)
	_, _ = script.Do(t.Context(), 1)
	script.Calls()[0].Input = 2
	if got := script.Calls()[0].Input; got != 1 {
		t.Errorf("input = %d, want 1", got)
	}
}

func TestMisusePanicsWithTheRemedy(t *testing.T) {
	script := surecalltest.NewScript[int, int]
	inject := func(f surecalltest.Faults[int]) func() { return func() { surecalltest.Inject(script().Do, f) } }
	for remedy, misuse := range map[string]func(){
		"use Return":         func() { script().Fail(nil) },
		"needs a function":   func() { script().Run(nil) },
		"Return(v).After(d)": func() { script().After(time.Second) },
		"add one with":       func() { _, _ = script().Do(t.Context(), 0) },
		"needs an operation": func() { surecalltest.Inject[int](nil, surecalltest.Faults[int]{}) },
		"from 0 to 1":        inject(surecalltest.Faults[int]{ErrorRate: 5}),
		"positive Delay":     inject(surecalltest.Faults[int]{DelayRate: 1}),
		"BadValue function":  inject(surecalltest.Faults[int]{BadValueRate: 1}),
		"holds nil":          inject(surecalltest.Faults[int]{Errors: []error{nil}}),
	} {
		if got := fmt.Sprint(panicOf(misuse)); !strings.Contains(got, remedy) {
			t.Errorf("panicked with %q, want it to say %q", got, remedy)
		}
	}
}
