package llm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/surecall/surecall/structured/llm"
)

// lastPartial streams a reply one byte at a time.
func lastPartial[T any](t *testing.T, reply string) (last string) {
	fn := llm.Must(llm.New[T, string]("f", "x"))
	var bytes script
	for i := range len(reply) {
		bytes.pieces = append(bytes.pieces, reply[i:i+1])
	}
	for u, err := range llm.Stream(t.Context(), fn, fn.On(types(bytes)), "") {
		if err == nil && u.Kind == llm.Partial {
			last = fmt.Sprint(u.Partial.SoFar)
		}
	}
	return last
}

func TestPartialsShowOnlyTheAnswer(t *testing.T) {
	const thought = "\n<think>Say " + declined + "? No.</think>"
	for _, reply := range []string{declined, wrap(declined), "```json\n" + declined, thought + declined, wrap(`"cannot_answer: no"`)} {
		if got := lastPartial[string](t, reply) + lastPartial[map[string]string](t, reply) + lastPartial[[]string](t, reply); got != "" {
			t.Errorf("%s showed %q", reply, got)
		}
	}
	if got := lastPartial[map[string]any](t, "Here:\n"+wrap(`{"a": 1}`)); got != "" {
		t.Errorf("a wrapper after prose showed %q", got)
	}
	for reply, want := range map[string]string{
		`café, cannot answer`: `café, cannot answer`, "\"a\\\"\nb": "\"a\\\"\nb", wrap(`"a\nb"`): "a\nb", thought + "hi": "hi",
	} {
		if got := lastPartial[string](t, reply); got != want {
			t.Errorf("%s showed %q, want %q", reply, got, want)
		}
	}
	for _, reply := range []string{`{"a": 1}`, wrap(`{"a": 1}`), thought + "```json\n" + wrap(`{"a": 1}`), strings.Repeat(" ", 280) + `{"a": 1}`} {
		if got := lastPartial[map[string]int](t, reply); got != "map[a:1]" {
			t.Errorf("%s showed %q", reply, got)
		}
	}
}
