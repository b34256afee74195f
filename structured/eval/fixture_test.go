package eval_test

import (
	"context"
	"encoding/json"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/eval"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/validate"
)

// version1 sends a request of its own, so that its recordings outlast changes to
// the wording of the output format.
func version1(t *testing.T) suite {
	parser, err := parse.New[Bill]()
	must(t, err)
	return suite{
		Function: extract, Validators: rules{small, itemized},
		Models: []eval.Model{{Name: "m"}, {Name: "n", ReportOnly: true}, {Name: "o", ReportOnly: true}},
		Dir:    "testdata/v1/cases", Recordings: "testdata/v1/recordings",
		Pipeline: func(client llm.Client) chain {
			return builder.New[Bill](func(ctx context.Context, in Scan) (Bill, error) {
				reply, err := client.Complete(ctx, llm.Request{Messages: []llm.Message{{Role: llm.User, Parts: []llm.Part{{Text: in.Text}}}}})
				var parsed parse.Result[Bill]
				if err == nil {
					parsed, err = parser.Parse(reply.Text)
				}
				llm.RecordCall(ctx, report.ModelCall{Usage: reply.Usage, Repairs: parsed.Repairs}, reply.Text)
				return parsed.Value, err
			}).WithRetries(1).WithChecks(small)
		},
	}
}

// The files under testdata/v1 stand for users' files, and use every key of their
// formats. Never write them anew.

func TestVersion1CasesOpenWhole(t *testing.T) {
	got, err := version1(t).Load()
	must(t, err)
	want := cases{{
		Name: "captured", Tags: []string{"captured"}, Input: Scan{"a large bill", &llm.Media{URL: "https://example.com/bill.png", Type: "image/png"}},
		Expect: expect{Value: &Bill{Total: 2000}, Fields: []string{"total"}, Outcome: report.Review, Rule: "small"},
		Reply:  &llm.Reply{Text: large},
	}, {
		Name: "every key", Description: "Uses each key of the format.", Tags: []string{"fixture"},
		Input: Scan{"tea 2.00\ntotal 2.00\n", &llm.Media{Data: []byte(read(t, "testdata/v1/cases/photo.gif")), Type: "image/gif", Name: "scan.gif"}},
		Expect: expect{
			Value: &Bill{Shop: "Cafe", Lines: []Line{{"tea", 2}}, Total: 2.01}, Tolerance: 0.01, Outcome: eval.Clean,
			Assert: rules{itemized}, Check: rules{small}, MaxLatency: 5 * time.Second, ReviewLatency: 2 * time.Second,
		},
	}}
	byName := cmp.Transformer("name", validate.Validator[Bill].Name)
	if diff := cmp.Diff(want, got, byName, cmpopts.IgnoreUnexported(want[0])); diff != "" {
		t.Error(diff)
	}
}

func TestVersion1RecordingsReplayAsTheyDid(t *testing.T) {
	then, err := eval.ReadResult("testdata/v1/results.json")
	must(t, err)
	// Wording may change, and with it the pipeline's description of its rules.
	wording := cmp.Options{cmpopts.IgnoreFields(eval.Trial{}, "Timeline", "Problems"), cmpopts.IgnoreFields(eval.Fingerprint{}, "Rules")}
	if diff := cmp.Diff(then, evaluate(t, version1(t)), wording); diff != "" {
		t.Errorf("-then +now:\n%s", diff)
	}
}

func TestVersion1ResultsOpenWhole(t *testing.T) {
	result, err := eval.ReadResult("testdata/v1/results.json")
	must(t, err)
	dir := t.TempDir()
	must(t, result.Save(dir))
	var want, got any
	must(t, json.Unmarshal([]byte(read(t, "testdata/v1/results.json")), &want))
	must(t, json.Unmarshal([]byte(read(t, dir, "results.json")), &got))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("reading and saving changed the file:\n%s", diff)
	}
}
