// Package nesting keeps retries inside retries from multiplying calls.
package nesting

import (
	"errors"

	"github.com/surecall/surecall/report"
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
