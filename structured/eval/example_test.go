package eval_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/eval"
)

func TestBills(t *testing.T) {
	eval.Suite[Scan, Bill]{Function: extract, Dir: "testdata/example"}.Run(t)
}

func ExampleSuite_Run() {
	_ = func(t *testing.T) { // the body of a test
		client := says(good)
		eval.Suite[Scan, Bill]{
			Function:   extract,
			Pipeline:   pipeline,
			Dir:        "testdata/cases",
			Models:     []eval.Model{{Name: "small-model", Client: client}},
			Recordings: "testdata/recordings",
			Record:     eval.RecordMode(os.Getenv("EVAL_RECORD")),
			Out:        os.Getenv("EVAL_OUT"),
		}.Run(t)
	}
}

func ExampleSuite_Evaluate() {
	suite := eval.Suite[Scan, Bill]{
		Function: extract,
		Models:   []eval.Model{{Name: "scripted", Client: says(good)}},
		Cases: []eval.Case[Scan, Bill]{{
			Name:   "cafe",
			Input:  Scan{Text: "Cafe, tea 2.50"},
			Expect: eval.Expect[Bill]{Value: &Bill{Total: 2.5}, Fields: []string{"total"}, Tolerance: 0.01},
		}, {
			Name:   "poem",
			Input:  Scan{Text: "The rain falls on the roof"},
			Expect: eval.Expect[Bill]{Outcome: report.Refusal},
		}},
	}
	result, err := suite.Evaluate(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range result.Cases {
		trial := c.Verdicts[0].Trials[0]
		fmt.Println(c.Name, trial.Status, trial.Problems, trial.Diff)
	}
	// Output:
	// cafe failed [the value differs from the expected one] [total: want 2.5, got 2]
	// poem failed [want outcome refusal, got clean] []
}

func ExampleCompare() {
	dir, _ := os.MkdirTemp("", "results")
	defer os.RemoveAll(dir)
	suite := eval.Suite[Scan, Bill]{Function: extract, Dir: "testdata/example", Out: dir}
	suite.Models = []eval.Model{{Name: "old", Client: says(large)}}
	if _, err := suite.Evaluate(context.Background()); err != nil {
		log.Fatal(err)
	}
	suite.Models, suite.Out = []eval.Model{{Name: "new", Client: says(good)}}, ""
	today, err := suite.Evaluate(context.Background())
	if err != nil {
		log.Fatal(err)
	}

	earlier, err := eval.ReadResult(filepath.Join(dir, "results.json"))
	if err != nil {
		log.Fatal(err)
	}
	both, err := eval.Compare(earlier, today)
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range both.Models {
		fmt.Println(m.Model, m.PassRate)
	}
	// Output:
	// old 0
	// new 1
}

func ExampleCapture() {
	dir, _ := os.MkdirTemp("", "captured")
	defer os.RemoveAll(dir)
	client := says("Paid by card 4111111111111111, I think.")

	card := regexp.MustCompile(`\d{13,19}`)
	hook, err := eval.Capture[Bill](eval.CaptureConfig[Scan]{
		Dir: dir,
		Redact: func(in Scan, reply string) (Scan, string) {
			in.Text = card.ReplaceAllString(in.Text, "CARD")
			return in, card.ReplaceAllString(reply, "CARD")
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	exec := builder.New[Bill](extract.On(client)).Named("extract").WithFailureHook(hook).MustBuild()

	_, _ = exec.Do(context.Background(), Scan{Text: "Tea 2.00\nCard 4111111111111111"})
	files, _ := filepath.Glob(filepath.Join(dir, "*.yaml"))
	text, _ := os.ReadFile(files[0])
	fmt.Print(string(text))
	// Output:
	// version: 1
	// tags:
	//   - captured
	// captured:
	//   operation: extract
	//   class: parse
	// input:
	//   text: |-
	//     Tea 2.00
	//     Card CARD
	// expect:
	//   outcome: clean
	// reply: Paid by card CARD, I think.
}
