package eval_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/surecall/surecall/adapters/openai"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/internal/fakeprovider"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/structured/eval"
	"github.com/surecall/surecall/structured/llm"
)

type chain = builder.Builder[Scan, Bill]

// record runs s live, and returns it ready to be replayed without clients.
func record(t *testing.T, s suite) (suite, *eval.Result) {
	t.Helper()
	s.Recordings, s.Record = t.TempDir(), eval.RecordAll
	live := evaluate(t, s)
	s.Record, s.Models = eval.RecordNone, []eval.Model{{Name: s.Models[0].Name}}
	return s, live
}

func with(s suite, change func(chain) chain) suite {
	s.Pipeline = func(client llm.Client) chain { return change(pipeline(client)) }
	return s
}

type rejectedJSONError struct{}

func (rejectedJSONError) Error() string              { return "the provider rejected the JSON" }
func (rejectedJSONError) FailureClass() report.Class { return report.Parse }
func (rejectedJSONError) RawReply() string           { return "{oops" }

func TestAReplayGivesWhatWasRecordedWithoutWaiting(t *testing.T) {
	limited := func(d time.Duration) error {
		return retry.After(report.WithClass(errors.New("slow down"), report.RateLimited), d)
	}
	retried := func(b chain) chain { return b.WithRetries(2) }
	var legs atomic.Int64
	secondLegWins := clientFunc(func(ctx context.Context, req llm.Request) (llm.Reply, error) {
		return slow(time.Hour/time.Duration(legs.Add(1)*legs.Load()), says(good)).Complete(ctx, req)
	})
	for name, s := range map[string]suite{
		"feedback":       with(one(says(prose, `{"shop"}`, good), clean), retried),
		"asked afresh":   with(one(says(negative, negative, good), clean), retried),
		"rate limit":     with(one(says(limited(30*time.Second), good), clean), retried),
		"too long":       with(one(says(limited(time.Hour), good), clean), retried),
		"outage":         with(one(says(errors.New("down")), clean), retried),
		"permanent":      with(one(says(retry.Permanent(errors.New("down")), good), clean), retried),
		"quoted error":   with(one(says(rejectedJSONError{}, good), clean), retried),
		"timeout":        with(one(slow(time.Hour, echo), clean), func(b chain) chain { return retried(b).WithTimeout(time.Minute) }),
		"total timeout":  with(one(slow(time.Hour, echo), clean), func(b chain) chain { return retried(b).WithTotalTimeout(time.Minute) }),
		"hedge":          with(one(secondLegWins, clean), func(b chain) chain { return b.WithHedge(hedge.Policy{Delay: time.Second}) }),
		"latency":        one(slow(3*time.Second, says(good)), expect{MaxLatency: time.Second}),
		"awkward text":   one(says("  \r\n\x00😀 \t\n"+good+"\n\n", "\xff"+good), clean),
		"repeats":        one(says(good, prose, declined), clean),
		"parallel cases": many(30, echo),
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				if name != "hedge" {
					s.Repeats = 3
				}
				s, live := record(t, s)
				start := time.Now()
				replayed := evaluate(t, s)
				if waited := time.Since(start); waited > 0 {
					t.Errorf("the replay waited %v", waited)
				}
				ignored := []string{"Source", "Timeline", "Problems"}
				if name == "hedge" || name == "total timeout" {
					ignored = append(ignored, "Replies") // the number of attempts depends on time
				}
				sameTime := cmp.Comparer(func(a, b time.Duration) bool { return (a - b).Abs() <= time.Microsecond })
				if diff := cmp.Diff(live.Cases, replayed.Cases, sameTime, cmpopts.IgnoreFields(eval.Trial{}, ignored...)); diff != "" {
					t.Errorf("-live +replayed:\n%s", diff)
				}
				wantText(t, replayed.String(), "(recorded)", "replayed")
			})
		})
	}
}

func TestStaleRecordings(t *testing.T) {
	edit := func(old, replacement string) func(*suite) {
		return func(s *suite) {
			path := filepath.Join(s.Recordings, "m", "c.yaml")
			must(t, os.WriteFile(path, []byte(strings.Replace(read(t, path), old, replacement, 1)), 0o600))
		}
	}
	for reason, change := range map[string]func(*suite){
		"a different prompt":             func(s *suite) { s.Function = newExtract("Read it well: {{.Text}}") },
		"a different request":            func(s *suite) { s.Cases[0].Input.Text = "pie" },
		"there is no recording":          func(s *suite) { s.Cases[0].Name = "new" },
		"holds 1 of the 2 repeats":       func(s *suite) { s.Repeats = 2 },
		"more calls than":                func(s *suite) { *s = with(*s, func(b chain) chain { return b.WithRetries(1) }) },
		"c.yaml:1: version 2 is newer":   edit("version: 1", "version: 2"),
		`c.yaml:4: unknown key "series"`: edit("runs:", "series:"),
	} {
		t.Run(reason, func(t *testing.T) {
			s, _ := record(t, one(says(negative), expect{Outcome: report.Validation}))
			first(t, s, eval.Passed, "")
			change(&s)
			var rescues atomic.Int64
			base := s.Pipeline
			s.Pipeline = func(client llm.Client) chain {
				return base(client).WithFallback("rescue", func(context.Context, Scan) (Bill, error) {
					rescues.Add(1)
					return Bill{}, nil
				})
			}
			s.Models[0].ReportOnly = true
			first(t, s, eval.Stale, reason)
			if summary := evaluate(t, s).Models[0]; len(summary.Classes) > 0 || summary.PassRate > 0 || rescues.Load() > 0 {
				t.Errorf("%d rescues, %+v", rescues.Load(), summary)
			}
		})
	}
}

func TestARecordingForAnotherSchemaIsStale(t *testing.T) {
	s, _ := record(t, one(says(good), clean))
	first(t, eval.Suite[Scan, Line]{
		Function: llm.Must(llm.New[Line, Scan]("extract", extract.Prompt())),
		Models:   s.Models, Recordings: s.Recordings,
		Cases: []eval.Case[Scan, Line]{{Name: "c", Input: s.Cases[0].Input, Expect: eval.Expect[Line]{Outcome: report.Parse}}},
	}, eval.Stale, "a different schema")
}

func TestRecordStaleAsksOnlyForWhatChanged(t *testing.T) {
	s, _ := record(t, many(5, echo))
	s.Cases[2].Input.Text += " "
	s.Models[0].Client, s.Record = echo, eval.RecordStale
	for _, want := range []map[eval.Source]int{{eval.Live: 1, eval.Replayed: 4}, {eval.Replayed: 5}} {
		result := evaluate(t, s)
		if diff := cmp.Diff(want, result.Models[0].Sources); diff != "" || !result.Passed() {
			t.Errorf("%s\n%s", diff, result)
		}
	}
}

func TestRecordStaleAsksAgainOnlyWhereAnOutageFailsTheCase(t *testing.T) {
	badKey := report.WithClass(errors.New("bad key"), report.Request)
	for name, test := range map[string]struct {
		recorded any
		expect   expect
		before   eval.Status
		reason   string
		after    eval.Status
		source   eval.Source
	}{
		"a wrong key":        {badKey, clean, eval.Failed, "the recording ends without a reply", eval.Passed, eval.Live},
		"an expected outage": {badKey, expect{Outcome: report.Request}, eval.Passed, "", eval.Passed, eval.Replayed},
		"a bad reply":        {prose, clean, eval.Failed, "got parse", eval.Failed, eval.Replayed},
		"a rejected reply":   {rejectedJSONError{}, clean, eval.Failed, "got parse", eval.Failed, eval.Replayed},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := record(t, one(says(test.recorded), test.expect))
			first(t, s, test.before, test.reason)
			s.Models[0].Client, s.Record = says(good), eval.RecordStale
			if got := first(t, s, test.after, "").Source; got != test.source {
				t.Errorf("the trial was %s, want %s", got, test.source)
			}
		})
	}
}

func TestARecordingHoldsNoKeyAndNoPrompt(t *testing.T) {
	const key = "sk-0123456789abcdef"
	s, _ := record(t, one(clientFunc(func(context.Context, llm.Request) (llm.Reply, error) {
		return llm.Reply{Text: "bad key " + key}, report.WithClass(fmt.Errorf("bad key %s", key), report.Request)
	}), expect{Outcome: report.Request}))
	if text := read(t, s.Recordings, "m", "c.yaml"); strings.Contains(text, key) || strings.Contains(text, "Read this") {
		t.Errorf("recorded:\n%s", text)
	}
	first(t, s, eval.Passed, "")
}

func TestAKeyThatAProviderEchoesReachesNoFile(t *testing.T) {
	const key = "sk-0123456789abcdef"
	server := fakeprovider.Script(fakeprovider.Raw(500, `{"error": {"message": "`+key+`"}}`), fakeprovider.Say("Your key is "+key))
	defer server.Close()
	client, err := openai.New(openai.Config{BaseURL: server.URL, Model: "m", APIKey: key})
	must(t, err)
	s := one(client, clean)
	s.Repeats, s.Out = 2, t.TempDir()
	s, _ = record(t, s)
	text := read(t, s.Recordings, "m", "c.yaml") + read(t, s.Out, "results.json")
	if wantText(t, text, "class: provider", "Your key is"); strings.Contains(text, key) {
		t.Errorf("written:\n%s", text)
	}
}

func TestNamesStayInsideTheFolderAndApart(t *testing.T) {
	names := []string{"../up", "a/b", "a_b", "a:b", "..", "con", "Ünï", strings.Repeat("x", 300)}
	s := many(len(names), echo)
	s.Models[0].Name = "../vendor/model"
	for i, name := range names {
		s.Cases[i].Name = name
	}
	s, _ = record(t, s)
	files, _ := filepath.Glob(filepath.Join(s.Recordings, "*", "*.yaml"))
	if result := evaluate(t, s); len(files) != len(names) || !result.Passed() {
		t.Errorf("files %q\n%s", files, result)
	}
}

func TestARecordingThatCannotBeWrittenEndsTheRun(t *testing.T) {
	s := one(says(good), clean)
	s.Recordings, s.Record = folder(t, "m", "a file, not a folder"), eval.RecordAll
	_, err := s.Evaluate(t.Context())
	wantError(t, err, "mkdir")
}
