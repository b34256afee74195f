package builder_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/fallback"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/validate"
)

func TestNestingDoesNotMultiplyCalls(t *testing.T) {
	calls := 0
	counted := func(op operation) operation {
		return func(ctx context.Context, in string) (string, error) { calls++; return op(ctx, in) }
	}
	retried := func(op operation, n int) operation {
		return builder.New[string](op).WithRetry(atOnce(n)).MustBuild().Do
	}
	failing := counted(fails(errBoom))
	always := retry.Policy{Retries: 2, Backoff: retry.Constant(0), RetryOn: func(error) bool { return true }}
	for _, tc := range []struct {
		reason string
		op     operation
		calls  int
	}{
		{"the inner one used up its retries", retried(retried(failing, 2), 2), 3},
		{"the inner one had none", retried(retried(failing, 0), 2), 3},
		{"one without retries stands between", retried(retried(retried(failing, 2), 0), 2), 3},
		{"its fallback failed too", retried(builder.New[string](failing).WithRetry(atOnce(2)).WithFallback("f", fails(errBoom)).MustBuild().Do, 2), 3},
		{"a predicate overrides the default", builder.New[string](retried(failing, 2)).WithRetry(always).MustBuild().Do, 9},
		{"the first stage succeeded", retried(builder.Then(counted(gives("ok")), fails(errBoom)), 2), 1},
		{"the first stage failed", retried(builder.Then(failing, gives("ok")), 2), 3},
	} {
		calls = 0
		value, err := tc.op(t.Context(), "")
		same(t, tc.reason, fmt.Sprint(calls, value, errors.Is(err, errBoom)), fmt.Sprint(tc.calls, "", true))
	}
}

func TestPreviousFailureStaysWithItsExecutor(t *testing.T) {
	var seen []bool
	look := func(op operation) operation {
		return func(ctx context.Context, in string) (string, error) {
			seen = append(seen, errors.Is(retry.Previous(ctx), errBoom))
			return op(ctx, in)
		}
	}
	inner := builder.New[string](look(fails(errBoom))).MustBuild()
	must(builder.New[string](look(inner.Do)).WithRetry(atOnce(1)).WithFallback("spare", look(gives("ok"))).MustBuild().Do(t.Context(), ""))
	same(t, "outer, inner, outer, inner, fallback", seen, []bool{false, false, true, false, false})
}

func TestDeadlinesInNestedExecutors(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inner := builder.New[string](hangs).MustBuild()
		var innerClass report.Class
		_, _ = builder.New[string](func(ctx context.Context, in string) (string, error) {
			_, err := inner.Do(ctx, in)
			innerClass = report.ClassOf(err)
			return "", err
		}).WithTimeout(time.Second).MustBuild().Do(t.Context(), "")
		same(t, "our deadline, seen from inside", innerClass, report.Timeout)

		res := must(builder.New[string](func(ctx context.Context, in string) (string, error) {
			ctx, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			return inner.Do(ctx, in)
		}).WithFallback("spare", gives("ok")).MustBuild().Run(t.Context(), ""))
		same(t, "an inner caller gave up, but ours did not", classesOf(res.Report), []report.Class{report.Provider, ""})
	})
}

func TestFlagsTravel(t *testing.T) {
	flagging := builder.New[string](gives("lengthy")).WithChecks(short).MustBuild().Do
	echo := func(_ context.Context, in string) (string, error) { return in + "!", nil }
	altered := func(alter func(string, error) (string, error)) operation {
		return func(ctx context.Context, in string) (string, error) { return alter(flagging(ctx, in)) }
	}
	for _, tc := range []struct {
		reason string
		op     operation
		value  string
		flags  int
	}{
		{"a nested executor", flagging, "lengthy", 1},
		{"the last stage", builder.Then(echo, flagging), "lengthy", 1},
		{"a first stage, told to go on", builder.Then(flagging, echo, builder.ContinueOnReview()), "lengthy!", 1},
		{"both stages", builder.Then(flagging, flagging, builder.ContinueOnReview()), "lengthy", 2},
		{"an error with no flags", func(context.Context, string) (string, error) { return "x", new(validate.ReviewError) }, "x", 1},
		{"a first stage", builder.Then(flagging, echo), "", 0},
		{"wrapped", altered(func(v string, err error) (string, error) { return v, fmt.Errorf("x: %w", err) }), "", 0},
		{"joined", altered(func(v string, err error) (string, error) { return v, errors.Join(errBoom, err) }), "", 0},
		{"its value dropped", altered(func(_ string, err error) (string, error) { return "", err }), "", 0},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			res, err := builder.New[string](tc.op).WithRetries(2).WithFallback("spare", gives("ok")).MustBuild().Run(t.Context(), "")
			same(t, "value", res.Value, tc.value)
			same(t, "flags", len(res.Report.Checks()), tc.flags)
			same(t, "needs review", res.NeedsReview(), tc.flags > 0)
			same(t, "attempts", res.Report.AttemptCount(), 1)
			if tc.flags == 0 {
				review, _ := errors.AsType[*validate.ReviewError](err)
				same(t, "class", report.ClassOf(err), report.Review)
				same(t, "the value in the error", review.Value, "lengthy")
			}
		})
	}
}

func TestThenStopsForACallerWhoGaveUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := builder.Then(func(context.Context, string) (string, error) { cancel(); return "ok", nil }, gives("ran"))(ctx, "")
	same(t, "error", fmt.Sprint(report.ClassOf(err), ": ", err), "canceled: stopped after the first stage: context canceled")
}

func TestTheFinalCauseDecides(t *testing.T) {
	throttled := retry.Permanent(retry.After(report.WithClass(errBoom, report.RateLimited), time.Hour))
	_, err := builder.New[string](fails(throttled)).WithValidation(nonEmpty).WithFallback("spare", gives("")).MustBuild().Do(t.Context(), "")
	failure, _ := errors.AsType[*builder.ExecutionError](err)
	_, isChain := failure.Cause.(*fallback.ChainError)
	same(t, "cause is a ChainError, and reaches the operation's error", isChain && errors.Is(err, errBoom), true)
	same(t, "class, delay, permanence", fmt.Sprint(report.ClassOf(err), " ", report.DelayOf(err), report.IsPermanent(err)), "validation 0s false")
	same(t, "text", err.Error(), "operation failed after 2 attempt(s) [validation]: boom; then fallback spare: validator non_empty failed: reply is empty")

	cb := must(breaker.New(breaker.Config{FailureThreshold: 1}))
	_, err = builder.New[string](fails(errBoom)).WithRetry(atOnce(3)).WithBreaker(cb).MustBuild().Do(t.Context(), "")
	same(t, "class behind an open breaker", report.ClassOf(err), report.CircuitOpen)
	same(t, "reaches the operation's error", errors.Is(err, errBoom), true)
}
