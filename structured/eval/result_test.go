package eval_test

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"html"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/eval"
	"github.com/surecall/surecall/structured/llm"
)

func TestSummary(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		replies := says(good, "```json\n"+good+"\n```", `{"shop": "", "total": 3}`, large, prose, negative, invented, declined,
			errors.New("down"), report.WithClass(errors.New("no"), report.Request))
		var delay time.Duration
		s := one(clientFunc(func(ctx context.Context, req llm.Request) (llm.Reply, error) {
			delay += time.Second
			return slow(delay, replies).Complete(ctx, req)
		}), expect{Value: &Bill{Total: 2}, Fields: []string{"total"}})
		s.Repeats = 20
		result := evaluate(t, s)
		want := eval.Summary{
			Model: "m", Trials: 20, PassRate: 0.2, WrongValues: 4, Repairs: 2,
			Statuses: map[eval.Status]int{eval.Passed: 4, eval.Failed: 16},
			Sources:  map[eval.Source]int{eval.Live: 20},
			Classes: map[report.Class]int{
				report.Review: 2, report.Parse: 2, report.Validation: 2, report.Semantic: 2,
				report.Refusal: 2, report.Provider: 2, report.Request: 2,
			},
			Usage: report.Usage{InputTokens: 160, OutputTokens: 48},
			P50:   10 * time.Second, P95: 19 * time.Second, P99: 20 * time.Second,
		}
		if diff := cmp.Diff([]eval.Summary{want}, result.Models); diff != "" {
			t.Error(diff)
		}
		wantText(t, strings.Join(strings.Fields(result.String()), " "),
			"pass rate 20%", "ended in request 2", "tokens in / out 160 / 48", "latency p95 19s", "failed (4/20): c on m: total: want 2, got 3")
	})
}

func TestCompare(t *testing.T) {
	saved := one(says(good), clean)
	saved.Out = t.TempDir()
	original := evaluate(t, saved)
	earlier, err := eval.ReadResult(filepath.Join(saved.Out, "results.json"))
	must(t, err)
	if diff := cmp.Diff(original, earlier); diff != "" {
		t.Errorf("JSON changed the result:\n%s", diff)
	}

	both, err := eval.Compare(earlier, evaluate(t, one(says(prose), clean)))
	must(t, err)
	wantText(t, strings.Join(strings.Fields(both.String()), " "), "m m (2) pass rate 100% 0%", "failed: c on m (2)")
	if diff := cmp.Diff(original, earlier); diff != "" || both.Passed() {
		t.Errorf("Passed() = %v, and the argument changed by:\n%s", both.Passed(), diff)
	}

	for i, test := range []struct {
		part   string
		change func(*suite)
	}{
		{"prompt", func(s *suite) { s.Function = newExtract("Read it: {{.Text}}") }},
		{"rules", func(s *suite) { s.Pipeline = nil }},
		{"rules", func(s *suite) { s.FailOnReview = true }},
		{"cases", func(s *suite) { s.Cases[0].Input.Photo = &llm.Media{Data: []byte{1}} }},
		{"cases", func(s *suite) { s.Cases[0].Expect.Value = &Bill{} }},
		{"cases", func(s *suite) { s.Cases[0].Expect.Check = rules{small} }},
		{"cases", func(s *suite) { s.Cases[0].Name = "d" }},
	} {
		s := one(says(good), clean)
		test.change(&s)
		if _, err := eval.Compare(earlier, evaluate(t, s)); err == nil || !strings.HasSuffix(err.Error(), "they differ in "+test.part) {
			t.Errorf("change %d: got %v", i, err)
		}
	}
	_, err = eval.Compare(earlier, nil)
	wantError(t, err, "none may be nil")
}

func TestBadSavedResults(t *testing.T) {
	for text, want := range map[string]string{
		`{"version": 2, "models": 1}`: "version 2 is newer",
		`{"version": 1}`:              "not a saved result",
		`{"version": 1`:               "unexpected end",
	} {
		_, err := eval.ReadResult(filepath.Join(folder(t, "r.json", text), "r.json"))
		wantError(t, err, "r.json", want)
	}
	_, err := eval.ReadResult(filepath.Join(t.TempDir(), "absent"))
	wantError(t, err, "absent")
	wantError(t, new(eval.Result).Save(filepath.Join(folder(t, "file", ""), "file")), "cannot save junit.xml")
}

const awkward = "</pre><script>alert(1)</script><img src=x>]]>&amp;\"\x00\x1b[2J\r\u009b\u202e\uffff\xff"

func TestAnyTextStaysText(t *testing.T) {
	s := one(nil, clean)
	s.Models = []eval.Model{{Name: awkward, Client: says(awkward, errors.New(awkward))}}
	s.Cases[0].Name, s.Cases[0].Description, s.Cases[0].Tags = awkward, awkward, []string{awkward}
	var progress strings.Builder
	s.Repeats, s.Progress, s.Out = 2, &progress, t.TempDir()
	result := evaluate(t, s)
	page, junit := read(t, s.Out, "report.html"), read(t, s.Out, "junit.xml")
	for name, text := range map[string]string{"table": result.String(), "progress": progress.String(), "page": page, "junit": junit} {
		if i := strings.IndexAny(text, "\x00\x1b\r\u009b\u202e\uffff\ufffd"); i >= 0 { // the last matches invalid UTF-8
			t.Errorf("the %s holds %q", name, text[i:i+1])
		}
	}
	must(t, xml.Unmarshal([]byte(junit), new(struct{})))
	wantText(t, html.UnescapeString(page), "<pre>\n"+`</pre><script>alert(1)</script><img src=x>]]>&amp;"\x00\x1b[2J\r\u009b\u202e\uffff\xff</pre>`)
	scripts := regexp.MustCompile(`(?s)<script>(.*?)</script>`).FindAllStringSubmatch(page, -1)
	if len(scripts) != 1 || regexp.MustCompile(`<(img|link)|https?:|url\(`).MatchString(page) {
		t.Fatalf("the page has %d scripts, or loads something", len(scripts))
	}
	hash := sha256.Sum256([]byte(scripts[0][1]))
	wantText(t, html.UnescapeString(page), "script-src 'sha256-"+base64.StdEncoding.EncodeToString(hash[:]))
}

func TestThePageShowsEachPartOfATrial(t *testing.T) {
	s := with(one(says(prose, prose, "```\n"+good+"\n```"+strings.Repeat(" ", 200_000)), expect{Value: &Bill{Total: 3}, Fields: []string{"total"}}),
		func(b chain) chain { return b.WithRetries(2) })
	s, _ = record(t, s)
	s.Out = t.TempDir()
	evaluate(t, s)
	wantText(t, read(t, s.Out, "report.html"), "run failed", "total = 3", "total: want 3, got 2", "Raw reply, attempt 1, 2", prose, "more bytes)",
		"<h3>Repairs</h3><pre>fence", "when recorded", "Timeline of the replay", "#3 succeeded")
}

func TestJUnitFailsAsGoTestWould(t *testing.T) {
	s := mixed()
	s.Models = append(s.Models, eval.Model{Name: "trial", Client: echo, ReportOnly: true})
	s.Recordings, s.Record = t.TempDir(), eval.RecordAll
	evaluate(t, s)
	s.Models, s.Record, s.Out = append(s.Models, eval.Model{Name: "new"}), eval.RecordNone, t.TempDir()
	evaluate(t, s)

	type counts struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Skipped  int `xml:"skipped,attr"`
	}
	var got struct {
		counts
		Suites []counts `xml:"testsuite"`
	}
	text := read(t, s.Out, "junit.xml")
	must(t, xml.Unmarshal([]byte(text), &got))
	if diff := cmp.Diff([]counts{{3, 1, 0, 0}, {3, 0, 0, 1}, {3, 0, 3, 0}, {9, 1, 3, 0}}, append(got.Suites, got.counts)); diff != "" {
		t.Error(diff)
	}
	wantText(t, text, `<testcase name="prose" classname="extract.m"`, `type="parse"`, `type="stale"`, "<system-out>needs review")
}
