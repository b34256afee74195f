package timeout

import (
	"context"
	"strings"
	"time"

	"github.com/surecall/surecall/report"
)

// Interrupted returns nil while ctx is live. After that it says why work
// stopped: an [*Error] if the deadline was one of ours, and otherwise an error
// of class [report.Canceled] that matches the context's error and cause. Both
// wrap last, the work's last error, which may be nil.
func Interrupted(ctx context.Context, last error) error {
	reason := ctx.Err()
	if reason == nil {
		return nil
	}
	cause := context.Cause(ctx)
	// A group that is canceled because a sibling timed out has the same cause.
	if ours, ok := cause.(*Error); ok && reason == context.DeadlineExceeded {
		if known, ok := last.(*Error); ok && known.After == ours.After {
			return last
		}
		return &Error{After: ours.After, Err: last}
	}
	if _, known := last.(*canceledError); known {
		return last
	}
	return &canceledError{reason: reason, cause: cause, last: last}
}

type canceledError struct{ reason, cause, last error }

func (e *canceledError) Error() string { return withLast(e.reason.Error(), e.last) }

func (e *canceledError) Unwrap() []error {
	if e.last == nil {
		return []error{e.reason, e.cause}
	}
	return []error{e.reason, e.last, e.cause}
}

func (e *canceledError) FailureClass() report.Class { return report.Canceled }
func (e *canceledError) RetryAfter() time.Duration  { return 0 }
func (e *canceledError) Permanent() bool            { return false }

func withLast(message string, last error) string {
	if last == nil || last == context.Canceled || last == context.DeadlineExceeded {
		return message
	}
	text := report.ErrorText(last)
	if strings.HasSuffix(text, message) { // it quotes the context's cause, as net/http does
		return text
	}
	return message + "; last error: " + text
}
