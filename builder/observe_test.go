package builder_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/validate"
)

func TestFailureHookSeesFailedAndFlaggedAttempts(t *testing.T) {
	var seen []string
	exec := builder.New[string](inTurn(fails(errBoom), gives(""))).Named("ask").WithRetry(atOnce(1)).
		WithValidation(nonEmpty).WithChecks(short).WithFallback("spare", gives("lengthy")).
		WithFailureHook(func(_ context.Context, f report.Failure[string, string]) {
			seen = append(seen, fmt.Sprintf("%s #%d %s in=%s value=%s %t %s", f.Operation, f.Attempt, f.Fallback, f.Input, f.Value, f.HasValue, f.Class))
		}).MustBuild()
	must(exec.Run(t.Context(), "q"))
	same(t, "failures", seen, []string{
		"ask #1  in=q value= false provider",
		"ask #2  in=q value= true validation",
		"ask #3 spare in=q value=lengthy true review",
	})
}

type silent struct{}

func (silent) Name() string                    { return "silent" }
func (silent) Validate(string) validate.Result { return validate.Result{} }

func TestEveryCheckIsListed(t *testing.T) {
	exec := builder.New[string](inTurn(gives("lengthy"), gives("ok"))).WithChecks(short, nonEmpty).MustBuild()
	same(t, "flagged", must(exec.Run(t.Context(), "")).Report.Checks(),
		[]report.Verdict{{Name: "short", Reason: "reply is long"}, {Name: "non_empty", Valid: true}})
	same(t, "clean, afterwards", must(exec.Run(t.Context(), "")).Report.Checks(),
		[]report.Verdict{{Name: "short", Valid: true}, {Name: "non_empty", Valid: true}})

	res := must(builder.New[string](gives("ok")).WithChecks(silent{}).MustBuild().Run(t.Context(), ""))
	same(t, "a zero result", res.Report.Checks(), []report.Verdict{{Name: "silent", Reason: "the validator gave no reason"}})
}

func TestEvidenceIsRetriedAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tries := 0
		source := validate.NewEvidence("source", func(ctx context.Context, _, _ string) error {
			if tries++; tries < 3 {
				<-ctx.Done()
			}
			return ctx.Err()
		}).WithTimeout(5 * time.Second)
		res := must(builder.New[string](gives("ok")).WithTimeout(time.Second).WithRetry(atOnce(2)).WithEvidence(source).MustBuild().Run(t.Context(), ""))
		same(t, "attempts, tries, duration", fmt.Sprint(res.Report.AttemptCount(), tries, res.Report.Duration), "1 3 10s")
	})
}

func TestDoMeasuresNothingBeforeAFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := builder.New[string](after(time.Second, gives(""))).WithValidation(nonEmpty).WithRetry(atOnce(1)).MustBuild().Do(t.Context(), "")
		failure, _ := errors.AsType[*builder.ExecutionError](err)
		same(t, "timeline", failure.Report.String(), `operation: failed (validation) in 1s, 2 attempts
  +0s      #1 failed [validation] validator non_empty failed: reply is empty
  +0s      #2 failed in 1s [validation] validator non_empty failed: reply is empty
           no retry: retries_exhausted`)
	})
}

func TestSuccessDoesNotAllocate(t *testing.T) {
	exec := builder.New[string](gives("ok")).WithPreset(builder.Preset{Retry: atOnce(2), Breaker: builder.HTTPRead().Breaker}).
		WithValidation(nonEmpty).WithChecks(short).WithFallback("spare", hangs).MustBuild()
	ctx := t.Context()
	same(t, "Run", testing.AllocsPerRun(1000, func() { _, _ = exec.Run(ctx, "") }), 0)
	same(t, "Do", testing.AllocsPerRun(1000, func() { _, _ = exec.Do(ctx, "") }), 0)
}
