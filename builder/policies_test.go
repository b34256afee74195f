package builder_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
)

func TestFirstValidHedgeWins(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var discarded []string
		var hooked []report.Class
		var counts report.Counters
		cb := must(breaker.New(breaker.Config{FailureThreshold: 2}))
		op := inTurn(after(9*time.Second, gives("late")), hangs, gives(""), gives("won"))
		exec := builder.New[string](op).WithHedge(hedge.Policy{Delay: time.Second, Hedges: 5}).
			WithValidation(nonEmpty).WithBreaker(cb).WithEvents(&counts).
			WithDiscard(func(v string) { discarded = append(discarded, v) }).
			WithFailureHook(func(_ context.Context, f report.Failure[string, string]) { hooked = append(hooked, f.Class) }).MustBuild()

		res := must(exec.Run(t.Context(), ""))
		same(t, "value", res.Value, "won")
		same(t, "discarded", discarded, []string{"", "late"})
		same(t, "hooked", hooked, []report.Class{report.Validation})
		same(t, "hedges", counts.Count(report.HedgeStarted), 3)
		same(t, "retries", res.Report.RetryCount(), 0)
		same(t, "breaker", cb.State(), breaker.Closed)
		same(t, "timeline", res.Report.String(), `operation: succeeded in 9s, 4 attempts
  +0s      #1 discarded in 9s
  +1s      #2 hedge failed in 2s [canceled] context canceled
  +2s      #3 hedge failed in 0s [validation] validator non_empty failed: reply is empty
  +3s      #4 hedge succeeded in 0s`)
	})
}

func TestHedgedRoundsAreRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		res, err := builder.New[string](hangs).WithTimeout(2*time.Second).WithRetry(atOnce(1)).
			WithHedge(hedge.Policy{Delay: time.Second}).MustBuild().Run(t.Context(), "")
		same(t, "class, attempts, retries", fmt.Sprint(report.ClassOf(err), " ", res.Report.AttemptCount(), res.Report.RetryCount()), "timeout 4 1")
	})
}

func TestLimitsChargeEachAttempt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var counts report.Counters
		tokens := must(limit.NewRate(limit.RateConfig{Limit: 4}))
		places := must(limit.NewConcurrency(limit.ConcurrencyConfig{Max: 1}))
		cb := must(breaker.New(breaker.Config{FailureThreshold: 1, RecordFailureOn: func(error) bool { return true }}))
		exec := builder.New[string](gives("ok")).WithLimit(places, tokens).WithCost(func(in string) int { return len(in) }).
			WithTimeout(time.Millisecond).WithBreaker(cb).WithFallback("spare", gives("spare")).WithEvents(&counts).MustBuild()

		must(exec.Run(t.Context(), "four"))
		waited := must(exec.Run(t.Context(), "to")).Report
		same(t, "wait, outside the timeout", waited.Attempts()[0].LimitWait, 500*time.Millisecond)
		refused := must(exec.Run(t.Context(), "over the burst")).Report
		same(t, "refusal", classesOf(refused), []report.Class{report.Rejected, ""})
		same(t, "events", []int64{counts.Count(report.LimitWaited), counts.Count(report.LimitRejected)}, []int64{1, 1})
		same(t, "breaker", cb.State(), breaker.Closed)
		running, _ := places.Load()
		same(t, "places held", running, 0)
	})
}

func TestExecutorsShareABudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		policy := atOnce(2)
		policy.Budget = must(retry.NewBudget(retry.BudgetConfig{MinRetries: 3}))
		var counts report.Counters
		var got []string
		for range 2 {
			res, _ := builder.New[string](fails(errBoom)).WithRetry(policy).WithEvents(&counts).MustBuild().Run(t.Context(), "")
			got = append(got, fmt.Sprint(res.Report.RetryCount(), " ", res.Report.StopReason))
		}
		same(t, "retries", got, []string{"2 retries_exhausted", "1 budget"})
		same(t, "events", counts.Count(report.RetryBudgetSpent), 1)
	})
}
