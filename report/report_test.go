package report_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/surecall/surecall/report"
)

var (
	update = flag.Bool("update", false, "rewrite the golden files")
	start  = time.Date(2026, 3, 4, 5, 6, 7, 0, time.UTC)
)

func golden(t *testing.T, name, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile("testdata/"+name, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	same(t, name, got, string(want))
}

func attempts() []report.Attempt {
	const ms = time.Millisecond
	calls := []report.ModelCall{
		{Model: "large", Usage: report.Usage{InputTokens: 10, OutputTokens: 5}},
		{Model: "small", Usage: report.Usage{InputTokens: 2, OutputTokens: 1}, Fixup: true, Repairs: []report.Repair{{Kind: "fence"}, {Kind: "fence"}}},
	}
	return []report.Attempt{
		{Number: 1, Status: report.Failed, StartedAt: start, Unmeasured: true, Class: report.Provider, Err: errors.New("GET http://a.test/?key=secret\nfailed")},
		{Number: 2, Status: report.Failed, StartedAt: start.Add(100 * ms), Duration: 20 * ms, LimitWait: 5 * ms, LocalState: true, Calls: calls,
			Class: report.Validation, Err: declaringError{Class: report.Validation, Raw: "secret"}, Validation: report.Verdict{Name: "total", Reason: "is negative"}},
		{Number: 3, Status: report.Failed, StartedAt: start.Add(110 * ms), Duration: ms, Hedge: true, Class: report.Provider, Err: errBoom},
		{Number: 4, Status: report.Succeeded, StartedAt: start.Add(120 * ms), Duration: 1500 * time.Microsecond, Fallback: "spare", Validation: report.Verdict{Name: "total", Valid: true}},
	}
}

func sample() report.Report {
	rep := report.Report{Operation: "read", Status: report.NeedsReview, StartedAt: start, Duration: 122 * time.Millisecond,
		StopReason: report.StopExhausted, Idempotency: report.Executed}
	for _, a := range attempts() {
		rep.AddAttempt(&a)
	}
	rep.SetChecks([]report.Verdict{{Name: "dated", Valid: true}, {Name: "adds_up", Reason: "is off"}})
	return rep
}

func TestReportKeepsItsAttempts(t *testing.T) {
	rep := sample()
	text := cmp.Comparer(func(a, b error) bool { return fmt.Sprint(a) == fmt.Sprint(b) })
	if diff := cmp.Diff(attempts(), rep.Attempts(), text, cmpopts.IgnoreUnexported(report.Attempt{})); diff != "" {
		t.Error(diff)
	}
	accepted, _ := rep.Accepted()
	same(t, "accepted, retries, raw reply", fmt.Sprint(accepted.Number, rep.RetryCount(), rep.Attempts()[1].RawReply()), "4 1secret")
	same(t, "usage", rep.Usage(), report.Usage{InputTokens: 12, OutputTokens: 6})
	_, found := report.Report{}.Accepted()
	same(t, "accepted in an empty report", found, false)
}

func TestReportForms(t *testing.T) {
	failed := sample()
	failed.Status, failed.Class = report.Failed, report.Provider
	var logged bytes.Buffer
	logger := slog.New(slog.NewTextHandler(&logged, &slog.HandlerOptions{ReplaceAttr: dropTime}))
	logger.Info("done", "report", sample())
	logger.Info("done", "report", failed)
	data, err := json.MarshalIndent([]report.Report{sample(), {}}, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"report.json": string(data) + "\n", "timeline.txt": sample().String() + "\n", "log.txt": logged.String()} {
		golden(t, name, text)
		same(t, name+" holds a secret", strings.Contains(text, "secret"), false)
	}
}

func dropTime(_ []string, a slog.Attr) slog.Attr {
	if a.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return a
}
