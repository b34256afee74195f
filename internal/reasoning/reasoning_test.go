package reasoning_test

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/internal/reasoning"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestEnd(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "",
		"a < b":                                 "a < b",
		"\uFEFF <THINK>a</b></Think> b":         " b",
		"<think>a</think>\n[THINK]b[/THINK]c":   "c",
		`<thinking depth="2">a</thinking>b`:     "b",
		"<think>a":                              "",
		"a\n</think>b":                          "b",
		"a <think>b</think> c":                  "a <think>b</think> c",
		`{"a":"</think>"}`:                      `{"a":"</think>"}`,
		"{\"a\":1}\n</think>b":                  "b",
		"```thinking\n```go\na\n```\nb":         "\nb",
		"<|channel|>analysis a<|channel|>final": "",
	} {
		if got := text[reasoning.End(text):]; got != want {
			t.Errorf("%q leaves %q, want %q", text, got, want)
		}
	}
}

func TestTagAtWaitsForMoreText(t *testing.T) {
	for text, want := range map[string]bool{"": true, "<": true, "</thi": true, "[T": true, "<b": false, "[1": false, "<think>": false} {
		if _, undecided := reasoning.TagAt(text); undecided != want {
			t.Errorf("%q: undecided is %t", text, undecided)
		}
	}
}
