package builder_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/validate"
)

var (
	keyPolicy     = idempotency.Policy[string]{Key: func(in string) string { return in[:1] }, TTL: time.Hour}
	errKeyedBusy  = errors.New("busy")
	errKeyedHangs = errors.New("hangs until its context ends")
)

// A keyedService takes a second to fail with each of its errors in turn, and
// after them to answer with the key.
type keyedService struct {
	errs  []error
	calls atomic.Int32
}

func (s *keyedService) call(ctx context.Context, _ string) (string, error) {
	var err error
	if n := int(s.calls.Add(1)); n <= len(s.errs) {
		err = s.errs[n-1]
	}
	if err == errKeyedHangs {
		<-ctx.Done()
		return "", errKeyedBusy
	}
	time.Sleep(time.Second)
	return "done under " + idempotency.Key(ctx), err
}

func (s *keyedService) chain() builder.Builder[string, string] {
	return builder.New[string](s.call).WithIdempotency(keyPolicy).WithRetry(retry.Policy{Retries: 1, Backoff: retry.Constant(time.Minute)})
}

// keyedRun starts a call with the key "k", and returns a function that waits for it.
func keyedRun(exec *builder.Executor[string, string], patience time.Duration) func() (builder.Result[string], error) {
	var res builder.Result[string]
	done := make(chan error, 1)
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		var err error
		res, err = exec.Run(ctx, "k")
		done <- err
	}()
	synctest.Wait()
	return func() (builder.Result[string], error) { err := <-done; return res, err }
}

func TestIdempotencyReportsAndEvents(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, sink := &keyedService{errs: []error{errKeyedBusy}}, new(report.MemorySink)
		exec := s.chain().WithEvents(sink).WithChecks(validate.New("doubt", func(string) bool { return false }, "looks odd")).MustBuild()
		first, second := keyedRun(exec, time.Hour), keyedRun(exec, time.Hour)
		for i, wait := range []func() (builder.Result[string], error){first, second, func() (builder.Result[string], error) { return exec.Run(t.Context(), "k") }} {
			res, err := wait()
			r := res.Report
			got := fmt.Sprintln(res.Value, err, r.Idempotency, r.Status, r.AttemptCount(), r.Duration, r.Checks())
			if want := []string{"executed needs_review 2 1m2s", "joined needs_review 0 1m2s", "replayed needs_review 0 0s"}[i]; got != "done under k <nil> "+want+" [{doubt false looks odd}]\n" {
				t.Errorf("got %swant %s", got, want)
			}
		}
		if value, err := exec.Do(t.Context(), "k"); value != "done under k" || report.ClassOf(err) != report.Review {
			t.Errorf("Do replayed %q, %v", value, err)
		}
		if res, err := exec.Run(t.Context(), "k, changed"); !errors.Is(err, idempotency.ErrMismatch) || res.Report.Class != report.Request {
			t.Errorf("another input: %v", err)
		}
		var kinds []string
		for _, e := range sink.Events() {
			if kind, ok := strings.CutPrefix(string(e.Kind), "idempotency."); ok {
				kinds = append(kinds, kind)
			}
		}
		if slices.Sort(kinds); fmt.Sprint(kinds) != "[executed joined rejected replayed replayed]" {
			t.Errorf("events: %v", kinds)
		}
	})
}

func TestIdempotencySharedExecution(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &keyedService{errs: []error{errKeyedBusy, errKeyedBusy, errKeyedBusy}}
		exec := s.chain().MustBuild()
		first, second := keyedRun(exec, time.Hour), keyedRun(exec, time.Hour)
		for source, wait := range map[report.Idempotency]func() (builder.Result[string], error){report.Executed: first, report.Joined: second} {
			res, err := wait()
			if failure, ok := err.(*builder.ExecutionError); !ok || !errors.Is(err, errKeyedBusy) || !failure.RetriesSpent() ||
				res.Value != "" || res.Report.Idempotency != source || source == report.Executed && failure.Cause != errKeyedBusy {
				t.Errorf("%s: %+v, %v", source, res, err)
			}
		}
		// The retry is past the first caller's deadline, but not the second's.
		first, second = keyedRun(exec, 2*time.Second), keyedRun(exec, time.Hour)
		if res, err := first(); res.Report.Class != report.Canceled || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the caller who left: %v", err)
		}
		if res, err := second(); res.Value != "done under k" || s.calls.Load() != 4 {
			t.Errorf("the caller who stayed: %v after %d calls", err, s.calls.Load())
		}
	})
}

func TestIdempotencyUnknownOutcome(t *testing.T) {
	type chain = builder.Builder[string, string]
	honored := keyPolicy
	honored.Repeatable = true
	stalls := validate.NewEvidence("stalls", func(ctx context.Context, _, _ string) error { <-ctx.Done(); return ctx.Err() }).WithTimeout(24 * time.Hour)
	for name, tc := range map[string]struct {
		errs    []error
		with    func(chain, *keyedService) chain
		calls   int32
		class   report.Class
		unknown bool
	}{
		"abandoned":         {[]error{errKeyedHangs}, nil, 1, report.Canceled, true},
		"broken connection": {[]error{errKeyedBusy, io.EOF}, nil, 2, report.Provider, true},
		"in a fallback":     {[]error{errKeyedBusy, errKeyedBusy, io.EOF}, nil, 3, report.Provider, true},
		"timed out, whatever RetryOn says": {[]error{errKeyedHangs}, func(b chain, _ *keyedService) chain {
			return b.WithTimeout(2 * time.Second).WithRetry(retry.Policy{Retries: 3, RetryOn: func(error) bool { return true }})
		}, 1, report.Timeout, true},
		"total timeout":        {[]error{errKeyedHangs}, func(b chain, _ *keyedService) chain { return b.WithTotalTimeout(time.Minute) }, 1, report.Timeout, true},
		"interrupted evidence": {nil, func(b chain, _ *keyedService) chain { return b.WithEvidence(stalls) }, 1, report.Canceled, true},
		"early in a nested executor": {[]error{io.EOF, report.WithClass(errKeyedBusy, report.Request)}, func(_ chain, s *keyedService) chain {
			return builder.New[string](builder.New[string](s.call).WithRetries(1).MustBuild().Do).WithFallback("f", s.call).WithIdempotency(keyPolicy)
		}, 2, report.Request, true},
		"honoured": {[]error{errKeyedHangs, io.EOF, io.EOF, io.EOF}, func(b chain, _ *keyedService) chain {
			return b.WithTimeout(2 * time.Second).WithIdempotency(honored)
		}, 4, report.Provider, false},
		"every call was answered": {slices.Repeat([]error{errKeyedBusy}, 4), nil, 4, report.Provider, false},
		"a wait past the deadline falls back at once": {[]error{retry.After(errKeyedBusy, 59*time.Minute), errKeyedBusy, errKeyedBusy}, func(b chain, _ *keyedService) chain {
			return b.WithRetry(retry.Policy{Retries: 1, MaxWait: time.Hour})
		}, 3, report.Provider, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := &keyedService{errs: tc.errs}
				b := s.chain().WithFallback("first", s.call).WithFallback("second", s.call)
				if tc.with != nil {
					b = tc.with(b, s)
				}
				exec := b.MustBuild()
				res, err := keyedRun(exec, 10*time.Minute)()
				if s.calls.Load() != tc.calls || res.Report.Class != tc.class || errors.Is(err, idempotency.ErrUnknownOutcome) != tc.unknown {
					t.Fatalf("after %d calls: %v", s.calls.Load(), err)
				}
				if _, err := keyedRun(exec, time.Minute)(); tc.unknown != (s.calls.Load() == tc.calls) || tc.unknown != errors.Is(err, idempotency.ErrUnknownOutcome) {
					t.Fatalf("a later caller, after %d calls: %v", s.calls.Load(), err)
				}
				before := s.calls.Load()
				if err := exec.ReleaseKey(t.Context(), "k"); err != nil {
					t.Fatal(err)
				}
				if _, err := keyedRun(exec, time.Minute)(); s.calls.Load() == before {
					t.Errorf("nothing ran after the release: %v", err)
				}
			})
		})
	}
}

func TestIdempotencyFreesAKeyAbandonedBetweenCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rate, err := limit.NewRate(limit.RateConfig{Limit: 1, Per: 30 * time.Second})
		if err != nil {
			t.Fatal(err)
		}
		s := &keyedService{errs: []error{errKeyedBusy}}
		exec := s.chain().WithLimit(rate).MustBuild()
		for _, wait := range []string{"a retry", "the limit"} {
			ctx, cancel := context.WithCancel(t.Context())
			time.AfterFunc(2*time.Second, cancel)
			if _, err := exec.Do(ctx, "k"); report.ClassOf(err) != report.Canceled || errors.Is(err, idempotency.ErrUnknownOutcome) {
				t.Errorf("waiting for %s: %v", wait, err)
			}
		}
		if _, err := exec.Do(t.Context(), "k"); err != nil || s.calls.Load() != 2 {
			t.Errorf("after %d calls: %v", s.calls.Load(), err)
		}
	})
}

func TestIdempotencyTellsOfAValueThatWasNotStored(t *testing.T) {
	type ring struct{ Next *ring }
	var counters report.Counters
	exec := builder.New[*ring](func(context.Context, string) (*ring, error) {
		r := new(ring)
		r.Next = r
		return r, nil
	}).WithIdempotency(keyPolicy).WithEvents(&counters).MustBuild()
	if r, err := exec.Do(t.Context(), "k"); r == nil || err != nil || counters.Count(report.IdempotencyUnrecorded) != 1 {
		t.Errorf("got %p, %v", r, err)
	}
	if _, err := exec.Do(t.Context(), "k"); !err.(*builder.ExecutionError).OutcomeUnknown() {
		t.Error(err)
	}
}

func TestIdempotencyBuild(t *testing.T) {
	shared, broken := keyPolicy, keyPolicy
	shared.Store, _ = idempotency.NewMemory(idempotency.MemoryConfig{})
	broken.Store = (*idempotency.Memory)(nil)
	hedged := hedge.Policy{Delay: time.Second}
	lossy := builder.New[error](func(context.Context, string) (error, error) { return nil, nil })
	_, err := lossy.WithPreset(builder.Preset{Name: "preset", Hedge: &hedged}).WithIdempotency(broken).Build()
	for _, want := range []string{"call Named", "nil pointer", "set Repeatable", "set Policy.Codec"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v\nlacks %q", err, want)
		}
	}
	shared.Repeatable = true
	s := new(keyedService)
	exec := s.chain().Named("charge").WithHedge(hedged).WithIdempotency(shared).MustBuild()
	if want := "keys kept for 1h0m0s in *idempotency.Memory, repeatable"; !strings.Contains(exec.String(), want) {
		t.Errorf("%v\nlacks %q", exec, want)
	}
	if builder.New[string](s.call).MustBuild().ReleaseKey(t.Context(), "k") == nil {
		t.Error("an executor without keys released one")
	}
}

func ExampleBuilder_WithIdempotency() {
	type Payment struct {
		Tenant, ID string
		Cents      int
	}
	charge := func(_ context.Context, p Payment) (string, error) { return fmt.Sprint("charged ", p.Cents), nil }
	ctx := context.Background()

	exec := builder.New[string](charge).
		WithRetries(2).
		WithIdempotency(idempotency.Policy[Payment]{
			Key: func(p Payment) string { return p.Tenant + "/" + p.ID },
			TTL: 24 * time.Hour,
		}).
		MustBuild()

	for range 2 {
		res, err := exec.Run(ctx, Payment{Tenant: "acme", ID: "order-7", Cents: 1250})
		fmt.Println(res.Value, res.Report.Idempotency, err)
	}
	// Output:
	// charged 1250 executed <nil>
	// charged 1250 replayed <nil>
}
