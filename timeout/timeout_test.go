package timeout_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/timeout"
)

var errBoom = errors.New("boom")

func TestDo(t *testing.T) {
	const s = time.Second
	for _, tc := range []struct {
		reason          string
		takes, patience time.Duration
		err             error
		want            string
	}{
		{"a late value is kept", 3 * s, 9 * s, nil, "7 [] <nil>"},
		{"so is a flagged one", 3 * s, 9 * s, report.WithClass(errBoom, report.Review), "7 [review] boom"},
		{"a failure in time is unchanged", s, 9 * s, context.DeadlineExceeded, "0 [provider] context deadline exceeded"},
		{"a failure after the deadline", 3 * s, 9 * s, errBoom, "0 [timeout] timed out after 2s; last error: boom"},
		{"a failure on the deadline", 2 * s, 9 * s, errBoom, "0 [timeout] timed out after 2s; last error: boom"},
		{"the caller's deadline came first", 3 * s, s, errBoom, "0 [canceled] context deadline exceeded; last error: boom"},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), tc.patience)
			defer cancel()
			value, err := timeout.Do(ctx, 2*s, func(context.Context) (int, error) {
				time.Sleep(tc.takes)
				return 7, tc.err
			})
			if got := fmt.Sprintf("%d [%s] %v", value, report.ClassOf(err), err); got != tc.want || !errors.Is(err, tc.err) {
				t.Errorf("%s: got %q, want %q", tc.reason, got, tc.want)
			}
		})
	}
}

func TestASiblingsTimeoutIsACancellation(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(&timeout.Error{After: time.Second})
	err := timeout.Interrupted(ctx, timeout.Interrupted(ctx, nil))
	if got := fmt.Sprint(report.ClassOf(err), " ", report.DelayOf(err), report.IsPermanent(err), err); got != "canceled 0s false context canceled" {
		t.Errorf("got %q", got)
	}
	if !errors.Is(err, context.Canceled) {
		t.Error("the error does not match context.Canceled")
	}
}

func ExampleDo() {
	_, err := timeout.Do(context.Background(), time.Millisecond, func(ctx context.Context) (string, error) {
		<-ctx.Done()
		return "", ctx.Err()
	})
	fmt.Println(err, report.ClassOf(err), errors.Is(err, context.DeadlineExceeded))
	// Output: timed out after 1ms timeout true
}
