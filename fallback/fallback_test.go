package fallback_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/fallback"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/validate"
)

type call = func(context.Context, int) (string, error)

func returns(value string, err error) call {
	return func(context.Context, int) (string, error) { return value, err }
}

func TestChain(t *testing.T) {
	errDown := errors.New("down")
	down := returns("junk", retry.Permanent(retry.After(errDown, time.Hour)))
	declined := returns("", report.WithClass(errors.New("declined"), report.Refusal))
	hangs := func(ctx context.Context, _ int) (string, error) { <-ctx.Done(); return "", ctx.Err() }
	for _, tc := range []struct {
		reason string
		calls  []call
		on     func(error) bool
		want   string
	}{
		{"the primary is enough", []call{returns("a", nil), down}, nil, "a [] <nil>"},
		{"each is validated", []call{down, returns(" ", nil), returns("c", nil)}, nil, "c [] <nil>"},
		{"a flag is kept", []call{down, returns("b", (*validate.ReviewError)(nil))}, nil, "b [review] value needs review: review: flagged by the operation"},
		{"the last failure decides", []call{down, hangs}, nil, " [timeout] down; then fallback 1: timed out after 1s"},
		{"a refusal does not fall back", []call{declined, returns("b", nil)}, nil, " [refusal] declined"},
		{"nor does a candidate's", []call{down, declined, returns("c", nil)}, nil, " [refusal] down; then fallback 1: declined"},
		{"unless the filter says so", []call{declined, returns("b", nil)}, func(error) bool { return true }, "b [] <nil>"},
		{"the caller left", []call{hangs, returns("b", nil)}, func(error) bool { return true }, " [canceled] context deadline exceeded"},
		{"a mistake", []call{down, nil}, nil, ` [provider] fallback 1 ("1"): the function is nil`},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			chain := fallback.Chain[int, string]{On: tc.on}
			for i, c := range tc.calls[1:] {
				chain.Candidates = append(chain.Candidates, fallback.Candidate[int, string]{Name: fmt.Sprint(i + 1), Call: c, Timeout: time.Second})
			}
			value, err := chain.Do(ctx, 0, tc.calls[0], validate.NotBlank())
			if got := fmt.Sprintf("%s [%s] %v", value, report.ClassOf(err), err); got != tc.want {
				t.Errorf("%s: got %q, want %q", tc.reason, got, tc.want)
			}
			if failed, ok := err.(*fallback.ChainError); ok && (!errors.Is(err, errDown) || failed.Permanent() || failed.RetryAfter() > 0 || failed.RetriesSpent()) {
				t.Errorf("%s: the error must reach the first failure and take nothing from it", tc.reason)
			}
		})
	}
}

func ExampleChain_Do() {
	live := func(context.Context, int) (string, error) { return "", errors.New("down") }
	cached := func(context.Context, int) (string, error) { return "yesterday's rates", nil }

	chain := fallback.Chain[int, string]{Candidates: []fallback.Candidate[int, string]{{Name: "cache", Call: cached}}}
	fmt.Println(chain.Do(context.Background(), 7, live, validate.NotBlank()))
	// Output: yesterday's rates <nil>
}
