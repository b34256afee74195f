package builder

import (
	"fmt"
	"slices"
	"time"

	"github.com/surecall/surecall/internal/nesting"
	"github.com/surecall/surecall/report"
)

// ExecutionError says that an execution gave no value. Its class, delay and
// permanence are those of Cause alone.
type ExecutionError struct {
	Report report.Report
	// Cause is the last failure, or a *fallback.ChainError if fallbacks ran.
	Cause error
}

// fail closes the report, which a quiet executor may not have opened yet.
func (e *Executor[In, T]) fail(rep *report.Report, cause error) error {
	if rep == nil {
		rep = &report.Report{Operation: e.name, StartedAt: time.Now()}
	}
	rep.Status, rep.Class, rep.Duration = report.Failed, report.ClassOf(cause), time.Since(rep.StartedAt)
	return &ExecutionError{Report: *rep, Cause: cause}
}

func (e *ExecutionError) Error() string {
	return fmt.Sprintf("%s failed after %d attempt(s) [%s]: %s",
		e.Report.Operation, e.Report.AttemptCount(), e.FailureClass(), report.ErrorText(e.Cause))
}

// Unwrap returns Cause and then the operation's last real error, which a
// breaker, a limit or a cancellation may have come after.
func (e *ExecutionError) Unwrap() []error {
	for _, a := range slices.Backward(e.Report.Attempts()) {
		switch a.Class {
		case "", report.CircuitOpen, report.Rejected, report.Canceled:
		default:
			if a.Fallback == "" {
				return []error{e.Cause, a.Err}
			}
		}
	}
	return []error{e.Cause}
}

// FailureClass returns the class of Cause.
func (e *ExecutionError) FailureClass() report.Class { return report.ClassOf(e.Cause) }

// RetryAfter returns the provider's delay in Cause.
func (e *ExecutionError) RetryAfter() time.Duration { return report.DelayOf(e.Cause) }

// Permanent reports whether Cause is permanent.
func (e *ExecutionError) Permanent() bool { return report.IsPermanent(e.Cause) }

// RetriesSpent reports whether this executor, or one inside it, used up its
// retries. By default an executor around it then makes none.
func (e *ExecutionError) RetriesSpent() bool {
	return nesting.UsedUp(e.Report.StopReason, e.Report.RetryCount()) || nesting.Spent(e.Cause)
}
