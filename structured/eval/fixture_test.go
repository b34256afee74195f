package eval_test

import (
	"context"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/eval"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/structured/parse"
)

// version1 sends a request of its own, so that its recordings outlast changes to
// the wording of the output format.
func version1(t *testing.T) suite {
	parser, err := parse.New[Bill]()
	must(t, err)
	return suite{
		Function: extract, Validators: rules{small, itemized}, Models: []eval.Model{{Name: "m"}},
		Dir: "testdata/v1/cases", Recordings: "testdata/v1/recordings",
		Pipeline: func(client llm.Client) chain {
			return builder.New[Bill](func(ctx context.Context, in Scan) (Bill, error) {
				reply, err := client.Complete(ctx, llm.Request{Messages: []llm.Message{{Role: llm.User, Parts: []llm.Part{{Text: in.Text}}}}})
				if llm.RecordCall(ctx, report.ModelCall{Usage: reply.Usage}, reply.Text); err != nil {
					return Bill{}, err
				}
				return parser.Do(ctx, reply.Text)
			}).WithRetries(1).WithChecks(small)
		},
	}
}

// The files under testdata/v1 stand for users' files. Never write them anew.
func TestVersion1StillOpens(t *testing.T) {
	now := evaluate(t, version1(t))
	then, err := eval.ReadResult("testdata/v1/results.json")
	must(t, err)
	want := eval.Summary{
		Model: "m", Trials: 2, PassRate: 1, Statuses: map[eval.Status]int{eval.Passed: 2},
		Classes: map[report.Class]int{report.Review: 1}, Sources: map[eval.Source]int{eval.Replayed: 2},
		Usage: report.Usage{InputTokens: 20, OutputTokens: 6},
		P50:   250 * time.Millisecond, P95: 1500 * time.Millisecond, P99: 1500 * time.Millisecond,
	}
	if diff := cmp.Diff([]eval.Summary{want, want}, append(then.Models, now.Models...)); diff != "" {
		t.Errorf("%s\n%s", diff, now)
	}
	if then.Fingerprint.Cases != now.Fingerprint.Cases {
		t.Error("the same cases have a new fingerprint, so saved results can no longer be compared")
	}
}
