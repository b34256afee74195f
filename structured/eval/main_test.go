package eval_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/eval"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/validate"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type Scan struct {
	Text  string     `json:"text"`
	Photo *llm.Media `json:"photo"`
}

type Bill struct {
	Shop  string  `json:"shop"`
	Lines []Line  `json:"lines,omitempty"`
	Total float64 `json:"total"`
}

type Line struct {
	Name  string  `json:"name"`
	Price float64 `json:"price"`
}

type (
	suite  = eval.Suite[Scan, Bill]
	cases  = []eval.Case[Scan, Bill]
	expect = eval.Expect[Bill]
	rules  = []validate.Validator[Bill]
)

const (
	good     = `{"shop": "Cafe", "lines": [{"name": "tea", "price": 2}], "total": 2}`
	negative = `{"shop": "Cafe", "total": -2}`
	large    = `{"shop": "Cafe", "total": 2000}`
	invented = `{"shop": "Nowhere", "total": 2}`
	declined = `{"cannot_answer": "no bill"}`
	prose    = "I see a bill."
)

var (
	notNegative = validate.New("not_negative", func(b Bill) bool { return b.Total >= 0 }, "is negative")
	small       = validate.New("small", func(b Bill) bool { return b.Total < 100 }, "is large")
	itemized    = validate.New("itemized", func(b Bill) bool { return len(b.Lines) > 0 }, "has no lines")
	shopExists  = validate.NewEvidence("shop_exists", func(_ context.Context, _ Scan, b Bill) error {
		if b.Shop == "Nowhere" {
			return validate.Contradicted("no such shop")
		}
		return nil
	})
	extract = newExtract("Read this bill: {{.Text}}")
	clean   = expect{Outcome: eval.Clean}
)

func newExtract(prompt string, opts ...llm.Option) *llm.Function[Scan, Bill] {
	return llm.Must(llm.New[Bill, Scan]("extract", prompt, append(opts, parse.Assert(notNegative))...))
}

func pipeline(client llm.Client) builder.Builder[Scan, Bill] {
	return builder.New[Bill](extract.On(client)).WithChecks(small).WithEvidence(shopExists)
}

type clientFunc func(context.Context, llm.Request) (llm.Reply, error)

func (f clientFunc) Complete(ctx context.Context, req llm.Request) (llm.Reply, error) {
	return f(ctx, req)
}

// says returns a client that takes the steps in turn, over and over. A step is a
// reply's text or an error.
func says(steps ...any) llm.Client {
	var calls atomic.Int64
	return clientFunc(func(context.Context, llm.Request) (llm.Reply, error) {
		step := steps[int(calls.Add(1)-1)%len(steps)]
		if err, failed := step.(error); failed {
			return llm.Reply{}, err
		}
		return llm.Reply{Text: step.(string), Stop: llm.StopComplete, Usage: report.Usage{InputTokens: 10, OutputTokens: 3}}, nil
	})
}

// echo replies with the input's text.
var echo = clientFunc(func(_ context.Context, req llm.Request) (llm.Reply, error) {
	text, _, _ := strings.Cut(strings.TrimPrefix(req.Messages[0].Parts[0].Text, "Read this bill: "), "\n\n")
	return llm.Reply{Text: text, Stop: llm.StopComplete}, nil
})

// one returns a suite of one case and one model.
func one(client llm.Client, e expect) suite {
	return suite{
		Function: extract, Pipeline: pipeline,
		Models: []eval.Model{{Name: "m", Client: client}},
		Cases:  cases{{Name: "c", Input: Scan{Text: "tea"}, Expect: e}},
	}
}

func evaluate[In, T any](t *testing.T, s eval.Suite[In, T]) *eval.Result {
	t.Helper()
	result, err := s.Evaluate(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// first returns the first trial of a suite, which must have the status and give
// the reason.
func first[In, T any](t *testing.T, s eval.Suite[In, T], status eval.Status, reason string) eval.Trial {
	t.Helper()
	result := evaluate(t, s)
	trial := result.Cases[0].Verdicts[0].Trials[0]
	said := strings.Join(append(append(trial.Problems, trial.Flags...), trial.Diff...), "\n")
	if trial.Status != status || !strings.Contains(said, reason) {
		t.Fatalf("got %s (%s), want %s (%s)", trial.Status, said, status, reason)
	}
	if want := status == eval.Passed || status == eval.NeedsReview; result.Passed() != want {
		t.Errorf("Passed() = %v, want %v", !want, want)
	}
	return trial
}

// folder writes files, given as name, content, name, content.
func folder(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(files[i+1]), 0o600))
	}
	return dir
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %q", parts)
	}
	wantText(t, err.Error(), parts...)
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
