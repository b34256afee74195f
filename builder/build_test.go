package builder_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/validate"
)

func TestBuildNamesEveryMistake(t *testing.T) {
	_, err := builder.New[string](builder.Then[string, string, string](nil, nil)).Named(" ").
		WithRetry(retry.Policy{MaxWait: -1, Backoff: retry.Constant(-1)}).WithRetries(-1).
		WithTimeout(0).WithTotalTimeout(-1).WithBreaker(nil).WithLimit(nil).WithHedge(hedge.Policy{}).
		WithValidation(nil).WithChecks(validate.Policy[string]{}).WithEvidence(validate.Evidence[string, string]{}).
		WithFallback("twin", gives("")).WithFallback("twin", nil).
		WithEvents((*report.Counters)(nil)).WithFailureHook(nil).WithPreset(builder.Preset{Timeout: -1}).Build()
	if err == nil {
		t.Fatal("no error")
	}
	var named []string
	for _, line := range strings.Split(err.Error(), "\n")[1:] {
		name, _, _ := strings.Cut(line, ":")
		named = append(named, name)
	}
	same(t, "mistakes", named, []string{
		"WithPreset", "New", "Named", "WithRetries", "WithRetry", "WithRetry", "WithTimeout", "WithTotalTimeout",
		"WithBreaker", "WithLimit", "WithHedge", "WithValidation", "WithChecks", "WithEvidence",
		"WithFallback", "WithFallback", "WithEvents", "WithFailureHook",
	})
}

func TestMustBuildPanicsOnAMistake(t *testing.T) {
	defer func() {
		same(t, "panic", recover().(error).Error(), "builder: cannot build operation:\nNew: the operation is nil\nWithCost: there is no limit to charge; add WithLimit")
	}()
	builder.New[int](builder.NoInput[int](nil)).WithCost(func(struct{}) int { return 1 }).MustBuild()
}

func TestBuildersShareNothing(t *testing.T) {
	validators := []validate.Validator[string]{nonEmpty}
	policy := retry.Policy{Classes: map[report.Class]retry.Rule{report.Parse: {Retries: 1}}}
	base := builder.New[string](gives("ok")).WithRetry(policy).WithValidation(validators...).
		WithFallback("a", hangs).WithFallback("b", hangs).WithFallback("c", hangs)
	before := base.MustBuild().String()

	left := base.WithFallback("left", hangs)
	base.WithFallback("right", hangs).WithTimeout(time.Second).WithValidation(short).MustBuild()
	validators[0], policy.Classes[report.Parse] = short, retry.Rule{Retries: 9}

	same(t, "base", base.MustBuild().String(), before)
	same(t, "branch", left.MustBuild().String(), before+"\n  fallback       left")
}

func TestLastRetrySettingWins(t *testing.T) {
	b := builder.New[string](fails(errBoom))
	for want, chain := range map[int]chain{
		2: b.WithRetries(5).WithRetry(atOnce(1)),
		3: b.WithRetry(atOnce(5)).WithRetries(2),
		1: b.WithRetries(0).WithPreset(builder.Preset{Retry: atOnce(5)}),
		4: b.WithPreset(builder.Preset{Retry: atOnce(5)}).WithPreset(builder.Preset{Retry: atOnce(3)}),
	} {
		res, _ := chain.MustBuild().Run(context.Background(), "")
		same(t, "attempts", res.Report.AttemptCount(), want)
	}
}
