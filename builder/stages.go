package builder

import (
	"context"
	"slices"

	"github.com/surecall/surecall/internal/flagged"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/timeout"
	"github.com/surecall/surecall/validate"
)

// NoInput gives a function without an input the shape of an operation. Call the
// executor with struct{}{}.
func NoInput[T any](fn func(context.Context) (T, error)) func(context.Context, struct{}) (T, error) {
	if fn == nil {
		return nil // for Build to report
	}
	return func(ctx context.Context, _ struct{}) (T, error) { return fn(ctx) }
}

// ThenOption changes how [Then] joins two stages.
type ThenOption struct{ continueOnReview bool }

// ContinueOnReview passes a flagged value to the second stage, whose value then
// carries the flags.
func ContinueOnReview() ThenOption { return ThenOption{continueOnReview: true} }

// Then joins two stages into one operation.
//
// A value that the first stage flags stops the pipeline with a failure of class
// review; errors.As finds the [*validate.ReviewError] that holds it. Once the
// first stage has succeeded, an executor around the pipeline does not by default
// retry it: give the second stage an executor of its own.
func Then[In, Mid, Out any](
	first func(context.Context, In) (Mid, error),
	second func(context.Context, Mid) (Out, error),
	opts ...ThenOption,
) func(context.Context, In) (Out, error) {
	if first == nil || second == nil {
		return nil // for Build to report
	}
	goOn := slices.Contains(opts, ContinueOnReview())
	return func(ctx context.Context, in In) (zero Out, _ error) {
		mid, err := first(ctx, in)
		carried := flagged.Receive(mid, err)
		switch {
		case !flagged.Usable(carried):
			return zero, carried
		case carried != nil && !goOn:
			return zero, &stageError{"stopped after the first stage", carried}
		case ctx.Err() != nil:
			return zero, &stageError{"stopped after the first stage", timeout.Interrupted(ctx, nil)}
		}
		out, err := second(ctx, mid)
		if err = flagged.Receive(out, err); !flagged.Usable(err) {
			return zero, &stageError{"second stage", err}
		}
		if carried == nil {
			return out, err
		}
		return out, &validate.ReviewError{Value: out, Flags: slices.Concat(flagsOf(carried), flagsOf(err))}
	}
}

func flagsOf(err error) []validate.Result {
	if review, ok := err.(*validate.ReviewError); ok {
		return review.Flags
	}
	return nil
}

// A stageError is a failure that came after the first stage had succeeded.
type stageError struct {
	where string
	err   error
}

func (e *stageError) Error() string      { return e.where + ": " + report.ErrorText(e.err) }
func (e *stageError) Unwrap() error      { return e.err }
func (e *stageError) RetriesSpent() bool { return true }
