package validate_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/validate"
)

func TestEvidenceTellsWrongFromUnchecked(t *testing.T) {
	const s = time.Second
	for _, tc := range []struct {
		takes, patience time.Duration
		answer          error
		want            string
	}{
		{0, s, nil, ": <nil>"},
		{0, s, fmt.Errorf("x: %w", validate.Contradicted("differs")), "semantic: evidence source contradicts the value: differs"},
		{9 * s, 20 * s, validate.Contradicted("differs"), "semantic: evidence source contradicts the value: differs"},
		{0, s, report.WithClass(errors.New("bad key"), report.Request), "unverified: evidence source could not be checked: bad key"},
		{9 * s, 20 * s, context.DeadlineExceeded, "unverified: evidence source could not be checked: timed out after 5s"},
		{2 * s, s, context.DeadlineExceeded, "canceled: context deadline exceeded"},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), tc.patience)
			defer cancel()
			err := validate.NewEvidence("source", func(context.Context, int, int) error {
				time.Sleep(tc.takes)
				return tc.answer
			}).WithTimeout(5*s).Verify(ctx, 0, 0)
			if got := fmt.Sprintf("%s: %v", report.ClassOf(err), err); got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}
