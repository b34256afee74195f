package llm_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/validate"
)

func ExampleRecordCall() {
	generate := func(ctx context.Context, _ string) (string, error) {
		text, usage := "Paris", report.Usage{InputTokens: 12, OutputTokens: 1} // from your SDK
		llm.RecordCall(ctx, report.ModelCall{Model: "my-model", Usage: usage}, text)
		return text, nil
	}
	res, _ := builder.New[string](generate).MustBuild().Run(context.Background(), "What is the capital of France?")
	fmt.Println(res.Report.Usage().InputTokens)
	// Output: 12
}

func TestCallsReachOuterAttemptsAndEvidenceKeepsTheReply(t *testing.T) {
	record := func(ctx context.Context, reply string) {
		llm.RecordCall(ctx, report.ModelCall{Model: reply, Usage: report.Usage{OutputTokens: 1}}, reply)
	}
	inner := builder.New[int](func(ctx context.Context, _ int) (int, error) { record(ctx, "answer"); return 1, nil }).WithTimeout(1e9).MustBuild()
	judge := validate.NewEvidence("judge", func(ctx context.Context, _, _ int) error { record(ctx, "verdict"); return nil })

	res, err := builder.New[int](inner.Do).WithEvidence(judge).MustBuild().Run(t.Context(), 0)
	a, _ := res.Report.Accepted()
	if got := fmt.Sprint(a.RawReply(), " ", a.Calls[0].Model, " ", a.Calls[1].Model, " ", res.Report.Usage().OutputTokens, err); got != "answer answer verdict 2 <nil>" {
		t.Errorf("got %s", got)
	}
}

func TestARejectedValuesErrorHoldsTheReply(t *testing.T) {
	ask := llm.Must(llm.New[string, string]("ask", "{{.}}"))
	_, err := builder.New[string](ask.On(says("SECRET"))).WithValidation(validate.Length(0, 1)).MustBuild().Run(t.Context(), "hi")
	_, failed := errors.AsType[*validate.FailedError](err)
	if printed := fmt.Sprintf("%v %#v", err, err); !failed || report.RawReplyOf(err) != "SECRET" || strings.Contains(printed, "SECRET") {
		t.Errorf("got reply %q from %s", report.RawReplyOf(err), printed)
	}
}
