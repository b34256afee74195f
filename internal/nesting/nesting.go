// Package nesting holds the rules for policies that run inside one another.
package nesting

import (
	"context"
	"errors"

	"github.com/surecall/surecall/internal/deadline"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/timeout"
)

type spender interface {
	error
	RetriesSpent() bool
}

// Spent reports whether err says that the call behind it should not be repeated
// as a whole.
func Spent(err error) bool {
	e, ok := errors.AsType[spender](err)
	return ok && e.RetriesSpent()
}

// UsedUp reports whether a loop that stopped for reason, after so many retries,
// has used up its retries. A loop that was given none leaves them to its caller.
func UsedUp(reason report.StopReason, retries int) bool {
	return reason == report.StopExhausted && retries > 0 ||
		reason == report.StopBudget || reason == report.StopUnknownOutcome
}

// Failure returns the error of a call as the owner of ctx must see it. Only ctx
// can say that this caller gave up: an inner caller who did is a plain failure.
func Failure(ctx context.Context, err error) error {
	deadline.Settle(ctx)
	if stop := timeout.Interrupted(ctx, err); stop != nil {
		return stop
	}
	if report.ClassOf(err) == report.Canceled {
		return report.WithClass(err, report.Provider)
	}
	return err
}
