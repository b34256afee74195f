package llm_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
)

func TestFixupRunsOnlyForFaultsOfWriting(t *testing.T) {
	cut := llm.Reply{Text: vague, Stop: llm.StopTokenLimit}
	for _, reply := range append(says(good, ageless, negative, declined, "", "I can’t read this.", `{"name": "Ana", "age": "unknown"}`, `{"name": "An`, `{"age": "about 31", "name": "An`, `{"age": "about 31"}`).replies, cut) {
		fix := func(context.Context, llm.Unreadable) (string, error) {
			t.Errorf("the fixup ran for %+v", reply)
			return good, nil
		}
		_, _ = findPerson(llm.WithFixup(1, fix)).On(&model{replies: []llm.Reply{reply}})(t.Context(), "x")
	}
}

func TestAGapDeepInTheReplyStopsTheFixup(t *testing.T) {
	type team struct {
		Size    int               `json:"size" alias:"count"`
		Members []person          `json:"members"`
		ByRole  map[string]person `json:"by_role,omitempty"`
	}
	for reply, want := range map[string]bool{
		`{"count": "two", "members": [` + good + `]}`:                       true,
		`{"size": "two", "members": null}`:                                  true,
		`{"size": "two", "members": [` + good + `,` + ageless + `]}`:        false,
		`{"size": "two", "members": [{"name": "none", "age": "n/a"}]}`:      false,
		`{"size": "two", "members": [], "by_role": {"a": ` + ageless + `}}`: false,
	} {
		ran := false
		fix := func(context.Context, llm.Unreadable) (string, error) { ran = true; return "", nil }
		_, _ = llm.Must(llm.New[team, string]("f", "x", llm.WithFixup(1, fix))).On(says(reply))(t.Context(), "")
		if ran != want {
			t.Errorf("%s: the fixup ran: %t", reply, ran)
		}
	}
}

func TestFixupOutcomes(t *testing.T) {
	const other = `{"name": "Ana", "age": "31 or so"}`
	for _, tt := range []struct {
		reason string
		texts  []string // "" is an error
		class  report.Class
	}{
		{"it mends the reply at the second try", []string{other, good}, ""},
		{"its calls are bounded", []string{other, other}, report.Parse},
		{"its text must pass the assertions", []string{negative}, report.Validation},
		{"it stops at a missing fact", []string{ageless}, report.Parse},
		{"its decline is not the model's", []string{declined}, report.Parse},
		{"its text is not known to be whole", []string{strings.TrimSuffix(good, "}")}, report.Parse},
		{"its error is not the attempt's", []string{""}, report.Parse},
	} {
		var seen []string
		fix := func(_ context.Context, u llm.Unreadable) (string, error) {
			if seen = append(seen, u.Reply); u.Err.Path != "age" || !strings.Contains(u.Format, `"age"`) {
				t.Errorf("%s: the fixup got %+v", tt.reason, u)
			}
			if text := tt.texts[len(seen)-1]; text != "" {
				return text, nil
			}
			return "", report.WithClass(errors.New(u.Reply), report.Request)
		}
		res, err := retrying(findPerson(llm.WithFixup(2, fix)).On(says(vague)), 0).MustBuild().Run(t.Context(), "x")
		attempt := res.Report.Attempts()[0]
		if report.ClassOf(err) != tt.class || !slices.Equal(seen, []string{vague, other}[:len(tt.texts)]) || len(attempt.Calls) != 1+len(seen) {
			t.Errorf("%s: got %s after tries at %q", tt.reason, res.Report, seen)
		}
		if attempt.RawReply() != vague || err != nil && (report.RawReplyOf(err) != vague || strings.Contains(err.Error(), "Ana")) {
			t.Errorf("%s: got %v with the raw reply %q", tt.reason, err, attempt.RawReply())
		}
	}
}

func TestModelFixupIsInTheReport(t *testing.T) {
	cheap := says(`{name: "Ana", "age": 31}`)
	fn := findPerson(llm.WithFixup(1, llm.ModelFixup(cheap)))
	res, err := retrying(fn.On(says("<think>a</think>"+vague)), 0).MustBuild().Run(t.Context(), "SECRET")
	if err != nil || res.Value != ana {
		t.Fatalf("got %v, %v", res.Value, err)
	}
	usage := report.Usage{InputTokens: 10, OutputTokens: 1}
	want := []report.ModelCall{
		{Model: "m", Usage: usage},
		{Model: "m", Usage: usage, Fixup: true, Repairs: []report.Repair{{Kind: "fixup"}, {Kind: "bare_key"}}},
	}
	if diff := cmp.Diff(want, res.Report.Attempts()[0].Calls); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	req := cheap.requests[0]
	if req.Messages[1].Parts[0].Text != vague || strings.Contains(fmt.Sprint(req.Messages), "SECRET") || req.Output.Schema == nil {
		t.Errorf("the fixup sent %+v", req)
	}
}

func TestModelFixupDistrustsACutReply(t *testing.T) {
	cheap := clientFunc(func(context.Context, llm.Request) (llm.Reply, error) {
		return llm.Reply{Text: good, Stop: llm.StopTokenLimit}, nil
	})
	_, err := findPerson(llm.WithFixup(3, llm.ModelFixup(cheap))).On(says(vague))(t.Context(), "x")
	if report.ClassOf(err) != report.Parse || report.IsPermanent(err) {
		t.Errorf("got %v", err)
	}
}
