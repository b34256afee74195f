package parse_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/structured/parse/testdata/types"
)

// partials feeds text in chunks and returns each changed partial. It checks that
// none is altered by what follows.
func partials[T any](t *testing.T, p *parse.Parser[T], text string, size int) (kept []parse.Partial[T], shown []string) {
	t.Helper()
	s := p.Stream()
	for chunk := range slices.Chunk([]byte(text), size) {
		if partial, changed := s.Feed(string(chunk)); changed {
			kept, shown = append(kept, partial), append(shown, asJSON(partial.SoFar))
		}
	}
	for i, partial := range kept {
		if now := asJSON(partial.SoFar); now != shown[i] {
			t.Fatalf("%q: partial %s became %s", text, shown[i], now)
		}
	}
	if s.Text() != text {
		t.Fatalf("Text() = %q, want %q", s.Text(), text)
	}
	return kept, slices.Compact(shown)
}

func shows[T any](t *testing.T, text string, want ...string) {
	t.Helper()
	_, got := partials(t, newParser[T](t), text, 1)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%q (-want +got):\n%s", text, diff)
	}
}

func TestPartialsShowNothingByHalves(t *testing.T) {
	shows[form](t, `{"count": 1,234, "kind": "billing", "done": true, "when": "2026-03-04", "name": "é\n\ud83d\ude00"}`,
		`{"count":1234}`,
		`{"count":1234,"kind":"billing"}`,
		`{"count":1234,"kind":"billing","done":true}`,
		`{"count":1234,"kind":"billing","done":true,"when":"2026-03-04T00:00:00Z"}`,
		`{"name":"é","count":1234,"kind":"billing","done":true,"when":"2026-03-04T00:00:00Z"}`,
		`{"name":"é\n","count":1234,"kind":"billing","done":true,"when":"2026-03-04T00:00:00Z"}`,
		`{"name":"é\n😀","count":1234,"kind":"billing","done":true,"when":"2026-03-04T00:00:00Z"}`)
	shows[[]float64](t, `[12.5e1, -34]`, `[125]`, `[125,-34]`)
	shows[[]string](t, `["a"b"", """c""", d e]`, `["a"]`, `["a\"b"]`, `["a\"b\""]`, `["a\"b\"","c"]`, `["a\"b\"","c","d e"]`)
	shows[map[string]any](t, `{"a":["bc",12],"d":{}}`, `{"a":["b"]}`, `{"a":["bc"]}`, `{"a":["bc",12]}`, `{"a":["bc",12],"d":{}}`)
	shows[[]types.Action](t, `[{"text":"ab","type":"reply"},{"type":"search","query":"c"}]`,
		`[{"type":"reply","text":"ab"}]`,
		`[{"type":"reply","text":"ab"},{"type":"search","query":""}]`,
		`[{"type":"reply","text":"ab"},{"type":"search","query":"c"}]`)
	shows[int](t, "1234\n")
}

func TestPartialsComeFromTheAnswerOnly(t *testing.T) {
	for _, text := range []string{
		`<think>{"count":9}` + "\n" + `{"count":8}</THINK>{"count":1}`,
		`[THINK]{"count":9}[/THINK]{"count":1}`,
		`Perhaps {"count":9}, or not.</think>It is {"count":1}`,
		strings.Repeat("Let me see. ", 30) + "\n" + `{"count":9}` + "\n</think>" + `{"count":1}`,
		"Lines [1] and {two}:\n{\"ocr\":true}\n```json\n{count: 1,}\n```\nOr {\"count\":9}",
		`{"result": {"form": {"count":1}}}`,
		`[{"count":1}]`,
		`{"other": {"count":9}, "count":1, "count":1}`,
		`{"count":1, "done":"perhaps", "parts": [{"count":9}], "name": "never reached"}`,
	} {
		shows[form](t, text, `{"count":1}`)
	}
	shows[form](t, `{"count":9}</think>{"count":1}`, `{"count":9}`, `{}`, `{"count":1}`)
	shows[[]form](t, "{\"count\":1}\n{\"count\":2}\n", `[{"count":1}]`, `[{"count":1},{"count":2}]`)
	shows[[]int](t, `{"numbers":[1,2]}`, `[1]`, `[1,2]`)
}

func TestARootStringGrows(t *testing.T) {
	shows[string](t, "<think>no</think>\né<b", `"é"`, `"é\u003cb"`)
	shows[*string](t, `"a\nb"`, `"a"`, `"a\n"`, `"a\nb"`)
	shows[string](t, "a</think>b", `"a"`, `""`, `"b"`)
}

func TestComplete(t *testing.T) {
	s := newParser[kitchen](t).Stream()
	paths := []string{"", "int", "text", "typo", "list", "list[0]", "list[0].int", "list[1]", "list[1].names[a]", "list[1].names.b",
		"list[1].by_id[3].int", "list[2]", "any.a[0]", "action.query", "bank"}
	for _, step := range [][2]string{
		{`{"int":1`, ""},
		{`2,"text":"a`, "int"},
		{`","list":[{"int":1, `, "int text list[0].int"},
		{`},{"names":{"a":"x","b":"y`, "int text list[0] list[0].int list[1].names[a]"},
		{`"},"by_id":{"3":{"int":1,"`, "int text list[0] list[0].int list[1].names[a] list[1].names.b list[1].by_id[3].int"},
		{`rune":1}}}],"any":{"a":[1]},"action":{"type":"search","query":"q"}}`,
			" int text list list[0] list[0].int list[1] list[1].names[a] list[1].names.b list[1].by_id[3].int any.a[0] action.query"},
	} {
		partial, _ := s.Feed(step[0])
		complete := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !partial.Complete(path) })
		if got := strings.Join(complete, " "); got != step[1] {
			t.Errorf("after %s\n got %s\nwant %s", step[0], got, step[1])
		}
	}
}

func TestLastPartialIsTheValue(t *testing.T) {
	for size := 1; size < 20; size++ {
		kept, shown := partials(t, newParser[kitchen](t), fullKitchen, size)
		if last := len(shown) - 1; shown[last] != fullKitchen || !kept[len(kept)-1].Complete("") {
			t.Errorf("in chunks of %d: %s", size, shown[last])
		}
	}
}

func TestLongContainersNeverGoBack(t *testing.T) {
	var parts, scores []string
	for i := range 600 {
		parts, scores = append(parts, `{"name":"some name"}`), append(scores, fmt.Sprintf(`"k%d":1`, i))
	}
	s := newParser[form](t).Stream()
	text := `{"x":"` + strings.Repeat("unknown ", 500) + `","scores":{` + strings.Join(scores, ",") + `},"parts":[` + strings.Join(parts, ",") + `]}`
	before := 0
	for end := 4; end <= len(text); end += 4 {
		partial, _ := s.Feed(text[end-4 : end])
		size := len(partial.SoFar.Scores)
		for _, part := range partial.SoFar.Parts {
			size += len(part.Name)
		}
		if arrived := strings.Count(text[:end], `name"}`); size < before || len(partial.SoFar.Parts) < arrived {
			t.Fatalf("at %d: size %d after %d; %d of %d parts", end, size, before, len(partial.SoFar.Parts), arrived)
		}
		before = size
	}
}

func TestStreamStopsAtTheLimit(t *testing.T) {
	p := newParser[[]int](t, parse.MaxBytes(10))
	s := p.Stream()
	s.Feed("[")
	for range 100 {
		s.Feed("1,")
	}
	if got := outcome(p.Parse(s.Text())); len(s.Text()) != 11 || got != "limit" {
		t.Errorf("kept %q, which gives %s", s.Text(), got)
	}
}
