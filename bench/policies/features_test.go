package policies_test

import (
	"context"
	"testing"

	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/retrypolicy"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/validate"
)

// BenchmarkEvents counts a call's four events. failsafe-go has two for a success.
func BenchmarkEvents(b *testing.B) {
	var counters report.Counters
	count := func() { counters.Emit(context.Background(), report.Event{Kind: report.OperationSucceeded}) }
	policy := retrypolicy.NewBuilder[int]().OnSuccess(func(failsafe.ExecutionEvent[int]) { count() }).Build()
	exec := failsafe.With(policy).OnDone(func(failsafe.ExecutionDoneEvent[int]) { count() })
	compare(b, surecall(builder.New[int](service).WithRetries(2).WithEvents(&counters)),
		contender{"failsafe-go", func(ctx context.Context, n int) (int, error) {
			return exec.Get(func() (int, error) { return service(ctx, n) })
		}})
}

func BenchmarkChecks(b *testing.B) {
	compare(b, surecall(builder.New[int](service).WithChecks(validate.Range(0, 9), validate.OneOf(1, 2, 3))))
}

func BenchmarkEvidence(b *testing.B) {
	follows := validate.NewEvidence("follows", func(_ context.Context, in, out int) error {
		if out != in+1 {
			return validate.Contradicted("it is not the next number")
		}
		return nil
	})
	compare(b, surecall(builder.New[int](service).WithEvidence(follows)))
}

// BenchmarkPipeline puts an executor around two stages that have their own.
func BenchmarkPipeline(b *testing.B) {
	same := func(_ context.Context, n int) (int, error) { return n, nil }
	first, second := builder.New[int](service).WithRetries(2).MustBuild(), builder.New[int](same).WithRetries(2).MustBuild()
	theirs := failsafe.With(retrypolicy.NewWithDefaults[int]())
	compare(b, surecall(builder.New[int](builder.Then(first.Do, second.Do)).WithRetries(2)),
		contender{"failsafe-go", func(ctx context.Context, n int) (int, error) {
			return theirs.Get(func() (int, error) {
				mid, err := theirs.Get(func() (int, error) { return service(ctx, n) })
				if err != nil {
					return 0, err
				}
				return theirs.Get(func() (int, error) { return same(ctx, mid) })
			})
		}})
}

// BenchmarkWideValue passes a struct of 256 bytes, which each layer copies.
func BenchmarkWideValue(b *testing.B) {
	type wide struct {
		n     int
		words [15]string
		_     int
	}
	fetch := func(ctx context.Context, n int) (v wide, err error) { v.n, err = service(ctx, n); return v, err }
	usable := func(v wide) bool { return v.words[0] == "" }
	ours := builder.New[wide](fetch).WithRetries(2).WithValidation(validate.New("usable", usable, "it has a word")).MustBuild()
	theirs := failsafe.With(retrypolicy.NewBuilder[wide]().HandleIf(func(v wide, err error) bool { return err != nil || !usable(v) }).Build())
	compare(b, []contender{
		{"surecall-run", func(ctx context.Context, n int) (int, error) { res, err := ours.Run(ctx, n); return res.Value.n, err }},
		{"surecall-do", func(ctx context.Context, n int) (int, error) { v, err := ours.Do(ctx, n); return v.n, err }},
		{"failsafe-go", func(ctx context.Context, n int) (int, error) {
			v, err := theirs.Get(func() (wide, error) { return fetch(ctx, n) })
			return v.n, err
		}},
	})
}
