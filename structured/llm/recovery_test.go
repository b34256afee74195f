package llm_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/surecall/surecall/adapters/openai"
	"github.com/surecall/surecall/internal/fakeprovider"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/validate"
)

func TestRetriesByFault(t *testing.T) {
	for _, tt := range []struct {
		reason       string
		replies      []string
		factFeedback bool
		turns        []int
		flagged      bool
	}{
		{"a fault of writing is shown, and no earlier one", []string{vague, "It is Ana.", good}, false, []int{1, 3, 3}, false},
		{"a missing field is asked afresh", []string{ageless, good}, false, []int{1, 1}, false},
		{"a placeholder is a missing field", []string{`{"name": "Ana", "age": "N/A"}`, `{"name": "Ana", "age": ""}`, good}, false, []int{1, 1, 1}, false},
		{"so is one behind a fault of writing", []string{`{"data": {"AGE": "about 31"}}`, `{"age": "about 31", "name": null}`, good}, false, []int{1, 1, 1}, false},
		{"a failed assertion is asked afresh", []string{vague, negative, good}, false, []int{1, 3, 1}, false},
		{"an empty reply cannot be shown", []string{" ", "<think>", good}, true, []int{1, 1, 1}, false},
		{"nor can one over a limit", []string{`{"x":` + strings.Repeat("[", 300), good}, true, []int{1, 1}, false},
		{"feedback on a missing field flags", []string{ageless, good}, true, []int{1, 3}, true},
		{"feedback on an assertion flags", []string{negative, good}, true, []int{1, 3}, true},
		{"the flag outlasts a later fault of writing", []string{ageless, vague, good}, true, []int{1, 3, 3}, true},
		{"but not a fresh ask", []string{ageless, "", good}, true, []int{1, 3, 1}, false},
		{"feedback on writing never flags", []string{vague, good}, true, []int{1, 3}, false},
	} {
		t.Run(tt.reason, func(t *testing.T) {
			var opt llm.Option
			if tt.factFeedback {
				opt = llm.WithFactFeedback()
			}
			client := says(tt.replies...)
			res, err := retrying(findPerson(opt).On(client), 2).MustBuild().Run(t.Context(), "x")
			if err != nil || res.Value != ana || res.NeedsReview() != tt.flagged || !slices.Equal(client.turns(), tt.turns) {
				t.Fatalf("got %v, %v after asks of %v turns\n%s", res.Value, err, client.turns(), res.Report)
			}
			for i, attempt := range res.Report.Attempts() {
				if attempt.RawReply() != tt.replies[i] || attempt.Err != nil && report.RawReplyOf(attempt.Err) != tt.replies[i] {
					t.Errorf("attempt %d holds the reply %q", i+1, attempt.RawReply())
				}
				if m := client.requests[i].Messages; len(m) == 3 && (m[1].Role != llm.Assistant || m[1].Parts[0].Text != tt.replies[i-1]) {
					t.Errorf("attempt %d showed %+v", i+1, m[1])
				}
			}
			if got := res.Report.Usage().InputTokens; got != 10*len(tt.replies) {
				t.Errorf("%d input tokens in total", got)
			}
		})
	}
}

func TestFeedbackSaysWhatWasWrong(t *testing.T) {
	client := says("<think>hmm</think>"+vague, negative, good)
	if _, err := retrying(findPerson(llm.WithFactFeedback()).On(client), 2).MustBuild().Run(t.Context(), "x"); err != nil {
		t.Fatal(err)
	}
	if shown := client.requests[1].Messages[1].Parts[0].Text; shown != vague {
		t.Errorf("the model was shown %q", shown)
	}
	for i, wants := range [][]string{{"age: ", "about 31", "cannot_answer"}, {"age is negative"}} {
		for _, want := range wants {
			if got := client.requests[i+1].Messages[2].Parts[0].Text; !strings.Contains(got, want) {
				t.Errorf("%q does not mention %q", got, want)
			}
		}
	}
}

func TestFeedbackIsOnlyForTheSameFunctionAndQuestion(t *testing.T) {
	fn := findPerson()
	_, failure := fn.On(says(vague))(t.Context(), "x")
	ctx := retry.WithPrevious(t.Context(), fmt.Errorf("wrapped: %w", failure))
	client := says()
	_, _ = fn.On(client)(ctx, "x")
	_, _ = fn.On(client)(ctx, "y")
	_, _ = findPerson().On(client)(ctx, "x")
	_, _ = retrying(fn.On(says(vague, vague)), 1).WithFallback("backup", fn.On(client)).MustBuild().Do(t.Context(), "x")
	if got, want := client.turns(), []int{3, 1, 1, 1}; !slices.Equal(got, want) {
		t.Errorf("asks of %v turns, want %v", got, want)
	}
}

func TestJSONThatTheProviderRejectedIsFedBack(t *testing.T) {
	server := fakeprovider.Script(fakeprovider.Raw(400, `{"error":{"code":"json_validate_failed","failed_generation":"{name"}}`), fakeprovider.Say(good))
	defer server.Close()
	client, _ := openai.New(openai.Config{BaseURL: server.URL, Model: "m"})
	if _, err := retrying(findPerson().On(client), 1).MustBuild().Do(t.Context(), "x"); err != nil {
		t.Fatal(err)
	}
	if m := server.Requests()[1].Messages; len(m) != 3 || m[1].Text() != "{name" {
		t.Errorf("the retry sent %v", m)
	}
}

func TestStops(t *testing.T) {
	unclosed := strings.TrimSuffix(good, "}")
	for _, tt := range []struct {
		reply    llm.Reply
		class    report.Class
		attempts int
	}{
		{llm.Reply{Text: good, Stop: llm.StopTokenLimit}, report.Parse, 1},
		{llm.Reply{Text: good, Stop: llm.StopRefusal}, report.Refusal, 1},
		{llm.Reply{Text: unclosed}, report.Parse, 2},
		{llm.Reply{Text: unclosed, Stop: llm.StopComplete}, "", 1},
	} {
		client := &model{replies: []llm.Reply{tt.reply, tt.reply}}
		res, err := retrying(findPerson().On(client), 1).MustBuild().Run(t.Context(), "x")
		if report.ClassOf(err) != tt.class || res.Report.AttemptCount() != tt.attempts || strings.Contains(fmt.Sprintf("%v %#v", err, err), "Ana") {
			t.Errorf("%+v gave %s", tt.reply, res.Report)
		}
	}
}

func TestTheParsersFlagsComeBackAsAReviewError(t *testing.T) {
	young := parse.Check(validate.New("young", func(p person) bool { return p.Age < 30 }, "is not young"))
	got, err := findPerson(young).On(says(good))(t.Context(), "x")
	if review, ok := err.(*validate.ReviewError); !ok || got != ana || review.Value != ana || review.Flags[0].ValidatorName() != "young" {
		t.Errorf("got %v, %v", got, err)
	}
}
