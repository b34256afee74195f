package fallback

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/surecall/surecall/internal/nesting"
	"github.com/surecall/surecall/report"
)

// Failure is the failure of one candidate.
type Failure struct {
	Name string
	Err  error
}

// ChainError says that candidates were tried and none gave a value. Its class,
// delay and permanence are those of the last failure.
type ChainError struct {
	Primary  error     // the failure that started the chain
	Failures []Failure // in the order tried
}

func (e *ChainError) Error() string {
	var b strings.Builder
	b.WriteString(report.ErrorText(e.Primary))
	for _, f := range e.Failures {
		fmt.Fprintf(&b, "; then fallback %s: %s", f.Name, report.ErrorText(f.Err))
	}
	return b.String()
}

// Unwrap returns every failure, the latest first.
func (e *ChainError) Unwrap() []error {
	errs := make([]error, 0, len(e.Failures)+1)
	for _, f := range slices.Backward(e.Failures) {
		errs = append(errs, f.Err)
	}
	return append(errs, e.Primary)
}

func (e *ChainError) last() error {
	if len(e.Failures) == 0 {
		return e.Primary
	}
	return e.Failures[len(e.Failures)-1].Err
}

// FailureClass returns the class of the last failure.
func (e *ChainError) FailureClass() report.Class { return report.ClassOf(e.last()) }

// RetryAfter returns the provider's delay in the last failure.
func (e *ChainError) RetryAfter() time.Duration { return report.DelayOf(e.last()) }

// Permanent reports whether the last failure is permanent.
func (e *ChainError) Permanent() bool { return report.IsPermanent(e.last()) }

// RetriesSpent reports whether any of the calls had used up its own retries.
func (e *ChainError) RetriesSpent() bool { return slices.ContainsFunc(e.Unwrap(), nesting.Spent) }
