package eval_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/structured/eval"
	"github.com/surecall/surecall/structured/llm"
)

// mixed has a case that passes, one that needs review and one that fails.
func mixed() suite {
	s := one(echo, clean)
	s.Cases = cases{
		{Name: "bills/good", Tags: []string{"easy"}, Input: Scan{Text: good}, Expect: clean},
		{Name: "bills/too large", Tags: []string{"easy", "slow"}, Input: Scan{Text: large}, Expect: expect{Assert: rules{notNegative}}},
		{Name: "prose", Input: Scan{Text: prose + "\x1b[2J"}, Expect: clean},
	}
	return s
}

// TestChild is run by TestSubtests, in a process that may fail.
func TestChild(t *testing.T) {
	s := mixed()
	switch os.Getenv("EVAL_CHILD") {
	case "":
		s.Exclude = []string{"prose"}
	case "report only":
		s.Models[0].ReportOnly = true
	case "strict":
		s.FailOnReview = true
	case "stale":
		s.Models[0].ReportOnly, s.Recordings = true, t.TempDir()
	case "no tag":
		s.Include = []string{"tag:absent"}
	}
	s.Run(t)
}

func TestSubtests(t *testing.T) {
	for _, test := range []struct {
		mode, run string
		fails     bool
		want      []string
	}{
		{"plain", "", true, []string{"--- PASS: TestChild/bills/good/m", "--- FAIL: TestChild/prose/m", `reply: I see a bill.\x1b[2J`, "pass rate"}},
		{"plain", "/bills/too_large", false, []string{"needs review", "small: is large", "extract, 1 case "}},
		{"strict", "/bills/too_large", true, []string{"--- FAIL: TestChild/bills/too_large"}},
		{"plain", "/typo", true, []string{"selects none of this suite's cases"}},
		{"no tag", "", true, []string{`"tag:absent" selects none`}},
		{"report only", "", false, []string{"--- SKIP: TestChild/prose/m"}},
		{"stale", "", true, []string{"there is no recording"}},
	} {
		t.Run(test.mode+test.run, func(t *testing.T) {
			child := exec.Command(os.Args[0], "-test.v", "-test.run", "^TestChild$"+test.run)
			child.Env = append(os.Environ(), "EVAL_CHILD="+test.mode, "GORACE=atexit_sleep_ms=0")
			out, err := child.CombinedOutput()
			if (err != nil) != test.fails || strings.Contains(string(out), "\x1b") {
				t.Errorf("got %v, want failure: %v\n%q", err, test.fails, out)
			}
			wantText(t, string(out), test.want...)
		})
	}
}

func TestFilters(t *testing.T) {
	for _, test := range []struct{ include, exclude, want string }{
		{"tag:easy", "", "bills/good, bills/too large"},
		{"tag:easy", "tag:slow", "bills/good"},
		{"tag:slow ^prose$", "", "bills/too large, prose"},
		{"", "^bills/ tag:absent", "prose"},
		{"tag:easy tag:eas", "", `eval: Include: "tag:eas" selects none of the 3 cases`},
		{"good", "tag:easy", "eval: Exclude leaves no case to run"},
		{"", "(", "eval: Exclude: error parsing regexp: missing closing ): `(`"},
	} {
		s := mixed()
		s.Include, s.Exclude = strings.Fields(test.include), strings.Fields(test.exclude)
		var got []string
		if result, err := s.Evaluate(t.Context()); err != nil {
			got = []string{err.Error()}
		} else {
			for _, c := range result.Cases {
				got = append(got, c.Name)
			}
		}
		if diff := cmp.Diff(test.want, strings.Join(got, ", ")); diff != "" {
			t.Errorf("%+v: %s", test, diff)
		}
	}
}

// many returns a suite whose cases each expect their own number from echo.
func many(n int, client llm.Client) suite {
	s := one(client, clean)
	s.Cases = nil
	for i := range n {
		text := fmt.Sprintf(`{"shop": "", "total": %d}`, i)
		s.Cases = append(s.Cases, eval.Case[Scan, Bill]{Name: fmt.Sprint(i), Input: Scan{Text: text}, Expect: expect{Value: &Bill{Total: float64(i)}}})
	}
	return s
}

func TestParallelismIsBoundedAndProgressComesAsItRuns(t *testing.T) {
	for parallel, want := range map[int]time.Duration{0: 3 * time.Second, 1: 12 * time.Second, 6: 2 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			s, start := many(12, slow(time.Second, echo)), time.Now()
			progress := &timedLines{}
			s.Parallel, s.Progress = parallel, progress
			if result := evaluate(t, s); !result.Passed() || time.Since(start) != want {
				t.Errorf("Parallel %d took %v, want %v\n%s", parallel, time.Since(start), want, result)
			}
			if len(progress.lines) != 12 || progress.times[0].Sub(start) != time.Second {
				t.Fatalf("progress: %+v", progress)
			}
			wantText(t, progress.lines[11], "[12/12] ", ": m passed\n")
		})
	}
}

type timedLines struct {
	lines []string
	times []time.Time
}

func (w *timedLines) Write(p []byte) (int, error) {
	w.lines, w.times = append(w.lines, string(p)), append(w.times, time.Now())
	return len(p), nil
}

func TestRepeats(t *testing.T) {
	for minRate, want := range map[float64]eval.Status{0: eval.Failed, 0.8: eval.Failed, 0.75: eval.Passed} {
		s := one(says(good, good, prose, good), clean)
		s.Repeats, s.MinPassRate = 4, minRate
		result := evaluate(t, s)
		if v := result.Cases[0].Verdicts[0]; v.Status != want || v.PassRate != 0.75 || result.Models[0].PassRate != 0.75 {
			t.Errorf("MinPassRate %v: got %s at %v", minRate, v.Status, v.PassRate)
		}
	}
}

func TestOneCaseDoesNotOpenTheBreakerOfAnother(t *testing.T) {
	s := one(says(errors.New("down"), good), clean)
	s.Repeats = 2
	s.Pipeline = func(client llm.Client) builder.Builder[Scan, Bill] {
		return pipeline(client).WithPreset(builder.Preset{Breaker: &breaker.Config{FailureThreshold: 1}})
	}
	if second := evaluate(t, s).Cases[0].Verdicts[0].Trials[1]; second.Status != eval.Passed {
		t.Errorf("got %+v", second)
	}
}

func TestCancellationGivesNoResultAndNoRecording(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := one(clientFunc(func(ctx context.Context, _ llm.Request) (llm.Reply, error) {
		cancel()
		return llm.Reply{}, ctx.Err()
	}), clean)
	s.Recordings, s.Record = t.TempDir(), eval.RecordAll
	if _, err := s.Evaluate(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if entries, _ := os.ReadDir(s.Recordings); len(entries) > 0 {
		t.Errorf("recorded %v", entries)
	}
}
