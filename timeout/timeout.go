// Package timeout puts a deadline on a call, and tells that deadline from a
// caller who gave up.
//
// A deadline reaches the call through its context. No goroutine is started, so
// a call that ignores its context is not cut short.
package timeout

import (
	"context"
	"fmt"
	"time"

	"github.com/surecall/surecall/internal/clock"
	"github.com/surecall/surecall/internal/deadline"
	"github.com/surecall/surecall/report"
)

// Error says that one of this package's deadlines passed. It matches
// [context.DeadlineExceeded].
type Error struct {
	After time.Duration // the time that was allowed
	Err   error         // the last error of the call, if there was one
}

func (e *Error) Error() string {
	return withLast(fmt.Sprintf("timed out after %s", e.After), e.Err)
}

// Is reports whether target is [context.DeadlineExceeded].
func (e *Error) Is(target error) bool { return target == context.DeadlineExceeded }

// Unwrap returns the last error of the call.
func (e *Error) Unwrap() error { return e.Err }

// Timeout returns true, as the timeouts of package net do.
func (e *Error) Timeout() bool { return true }

// FailureClass returns [report.Timeout].
func (e *Error) FailureClass() report.Class { return report.Timeout }

// Context is [context.WithTimeout] with an [*Error] as the cause, by which
// [Interrupted] knows the deadline for ours.
func Context(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	return context.WithDeadlineCause(ctx, clock.Now().Add(d), &Error{After: d})
}

// Do runs call with a deadline d from now. A failure after that deadline is an
// [*Error], and one after ctx ended is the result of [Interrupted]. A value
// that arrives late is kept, flagged for review or not.
func Do[T any](ctx context.Context, d time.Duration, call func(context.Context) (T, error)) (T, error) {
	limited, cancel := Context(ctx, d)
	defer cancel()
	value, err := call(limited)
	if err == nil || report.ClassOf(err) == report.Review {
		return value, err
	}
	deadline.Settle(limited)
	var zero T
	if stop := Interrupted(limited, err); stop != nil {
		return zero, stop
	}
	return zero, err
}
