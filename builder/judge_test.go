package builder_test

import (
	"context"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/validate"
)

// nameless leaves its name out of its results.
type nameless struct{}

func (nameless) Name() string { return "positive" }

func (nameless) Validate(int) validate.Result { return validate.Failure("", "is negative").At("total") }

func TestAResultWithoutANameGetsItsValidatorsAndKeepsItsPath(t *testing.T) {
	echo := func(_ context.Context, n int) (int, error) { return n, nil }
	want := &validate.FailedError{ValidatorName: "positive", Reason: "total: is negative", Path: "total"}
	for _, validators := range [][]validate.Validator[int]{{nameless{}}, {nameless{}, nameless{}}} {
		_, err := builder.New[int](echo).WithValidation(validators...).MustBuild().Do(t.Context(), -1)
		got, _ := errors.AsType[*validate.FailedError](err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%d validators (-want +got):\n%s", len(validators), diff)
		}
	}
}
