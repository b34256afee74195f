package retry

import (
	"fmt"
	"time"

	"github.com/surecall/surecall/internal/nesting"
	"github.com/surecall/surecall/report"
)

// Retryable is the default of [Policy.RetryOn]. It goes by err's class, and
// says no to an error that is permanent or has been retried enough already.
func Retryable(err error) bool {
	return report.ClassOf(err).Retryable() && !report.IsPermanent(err) && !nesting.Spent(err)
}

// Permanent returns an error that wraps err, keeps its class and is never
// retried. A fallback still runs. It returns nil for nil.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return &permanentError{err}
}

type permanentError struct{ error }

func (e *permanentError) Unwrap() error   { return e.error }
func (e *permanentError) Permanent() bool { return true }

// After returns an error that wraps err, keeps its class and asks for a wait of
// at least d before a retry. It returns nil for nil.
func After(err error, d time.Duration) error {
	if err == nil {
		return nil
	}
	return &delayError{err, d}
}

type delayError struct {
	error
	delay time.Duration
}

func (e *delayError) Unwrap() error             { return e.error }
func (e *delayError) RetryAfter() time.Duration { return e.delay }

// Error is the failure of [Do]. Its class is that of Err.
type Error struct {
	Attempts int
	Reason   report.StopReason
	Err      error
}

func (e *Error) Error() string {
	return fmt.Sprintf("gave up after %d attempt(s) (%s): %s", e.Attempts, e.Reason, report.ErrorText(e.Err))
}

// Unwrap returns the last failure.
func (e *Error) Unwrap() error { return e.Err }

// RetriesSpent reports whether retrying the whole call would multiply retries.
func (e *Error) RetriesSpent() bool {
	return nesting.UsedUp(e.Reason, e.Attempts-1) || nesting.Spent(e.Err)
}
