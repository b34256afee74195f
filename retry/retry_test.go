package retry_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/timeout"
)

var errBoom = errors.New("boom")

func TestDoStopsForAReason(t *testing.T) {
	const s = time.Second
	type rules = map[report.Class]retry.Rule
	twice := retry.Policy{Retries: 2, Backoff: retry.Constant(s)}
	with := func(change func(*retry.Policy)) retry.Policy { p := twice; change(&p); return p }
	class := func(c report.Class) error { return report.WithClass(errBoom, c) }
	always := func(error) bool { return true }
	for _, tc := range []struct {
		reason string
		policy retry.Policy
		err    error
		want   string
	}{
		{"zero is no retry", retry.Policy{}, errBoom, "1 0s retries_exhausted"},
		{"backoff", twice, errBoom, "3 2s retries_exhausted"},
		{"a provider's delay is a minimum", twice, retry.After(errBoom, 5*s), "3 10s retries_exhausted"},
		{"and no maximum", twice, retry.After(errBoom, s/2), "3 2s retries_exhausted"},
		{"over MaxWait", twice, retry.After(errBoom, 61*s), "1 0s max_wait"},
		{"past the deadline", twice, retry.After(errBoom, 60*s), "2 1m0s deadline"},
		{"by class", twice, class(report.Request), "1 0s not_retryable"},
		{"a predicate", with(func(p *retry.Policy) { p.RetryOn = always }), class(report.Request), "3 2s retries_exhausted"},
		{"permanence beats it", with(func(p *retry.Policy) { p.RetryOn = always }), retry.Permanent(errBoom), "1 0s permanent"},
		{"a rule turns a class on", with(func(p *retry.Policy) {
			p.Classes = rules{report.Semantic: {Retries: 4, Backoff: retry.Backoff{Initial: s, NoJitter: true}}}
		}), class(report.Semantic), "5 15s retries_exhausted"},
		{"or off", with(func(p *retry.Policy) { p.Classes = rules{report.Parse: {}} }), class(report.Parse), "1 0s retries_exhausted"},
		{"an inner loop was spent", twice, &retry.Error{Attempts: 3, Reason: report.StopExhausted, Err: errBoom}, "1 0s not_retryable"},
		{"an inner caller gave up", twice, class(report.Canceled), "3 2s retries_exhausted"},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := timeout.Context(t.Context(), 100*s)
			defer cancel()
			start, calls := time.Now(), 0
			_, err := retry.Do(ctx, tc.policy, func(ctx context.Context) (int, error) {
				if calls++; errors.Is(retry.Previous(ctx), errBoom) != (calls > 1) {
					t.Errorf("%s: call %d follows %v", tc.reason, calls, retry.Previous(ctx))
				}
				return 7, tc.err
			})
			failure, _ := errors.AsType[*retry.Error](err)
			if got := fmt.Sprint(failure.Attempts, time.Since(start), " ", failure.Reason); got != tc.want || !errors.Is(err, errBoom) {
				t.Errorf("%s: got %q (%v), want %q", tc.reason, got, err, tc.want)
			}
		})
	}
}

func TestDoStopsWaitingForACallerWhoLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		policy := retry.Policy{Retries: 1, Backoff: retry.Constant(time.Hour)}
		for _, want := range []string{"gave up after 1 attempt(s) (canceled): context canceled; last error: boom", "context canceled"} {
			_, err := retry.Do(ctx, policy, func(context.Context) (int, error) { return 0, errBoom })
			if err.Error() != want || report.ClassOf(err) != report.Canceled {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	})
}

func TestBackoffSaturatesAndSpreads(t *testing.T) {
	for n, ceiling := range map[int]time.Duration{0: 100 * time.Millisecond, 3: 400 * time.Millisecond, 8: 10 * time.Second, math.MaxInt: 10 * time.Second} {
		least, most := ceiling, time.Duration(0)
		for range 1000 {
			d := retry.Backoff{}.Delay(n)
			least, most = min(least, d), max(most, d)
		}
		if least < 0 || least > ceiling/10 || most > ceiling || most < ceiling*9/10 {
			t.Errorf("retry %d waits %v to %v, want 0 to %v", n, least, most, ceiling)
		}
	}
	if got := (retry.Backoff{Max: math.MaxInt64, NoJitter: true}).Delay(500); got != math.MaxInt64 {
		t.Errorf("got %v, want the longest duration", got)
	}
}

func TestPolicyNamesEveryMistake(t *testing.T) {
	err := retry.Policy{
		Retries: -1, MaxWait: -1, Backoff: retry.Backoff{Initial: -1, Max: -1, Multiplier: math.NaN()},
		Classes: map[report.Class]retry.Rule{"typo": {}, report.Canceled: {}, report.Parse: {Retries: -1}, report.Timeout: {Backoff: retry.Constant(0)}},
	}.Validate()
	var fields []string
	for line := range strings.Lines(err.Error()) {
		fields = append(fields, strings.Fields(line)[1])
	}
	const want = "Retries Backoff.Initial Backoff.Max Backoff.Multiplier MaxWait Classes[canceled] Classes[parse].Retries Classes[timeout].Retries Classes[typo]"
	if got := strings.Join(fields, " "); got != want {
		t.Errorf("got %s", got)
	}
}

func TestWrappersKeepNil(t *testing.T) {
	if err := errors.Join(retry.Permanent(nil), retry.After(nil, time.Second)); err != nil {
		t.Error(err)
	}
}
