package validate

import (
	"strings"

	"github.com/surecall/surecall/report"
)

// ReviewError says that a value is usable but flagged for review.
//
// Returned as it is, beside the value, it is not a failure: an executor takes
// the value and carries the flags on. Wrapped or joined, it is a failure of
// class [report.Review], because the value beside it may be a zero.
type ReviewError struct {
	Value any      `json:"-"` // the flagged value
	Flags []Result // the checks that failed
}

func (e *ReviewError) Error() string {
	flags := make([]string, len(e.Flags))
	for i, flag := range e.Flags {
		flags[i] = flag.String()
	}
	return strings.TrimSuffix("value needs review: "+strings.Join(flags, "; "), ": ")
}

// FailureClass returns [report.Review].
func (e *ReviewError) FailureClass() report.Class { return report.Review }
