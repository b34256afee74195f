package parse_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/structured/parse/testdata/types"
	"github.com/surecall/surecall/structured/shape"
)

func addSeeds(f *testing.F, more ...any) {
	for _, text := range []string{fullKitchen, "0{"} {
		f.Add(append([]any{text}, more...)...)
	}
	for _, file := range []string{"basics", "finding", "syntax", "scalars"} {
		data, err := os.ReadFile("testdata/" + file + ".jsonl")
		if err != nil {
			f.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			var c struct{ Input string }
			if err := json.Unmarshal(line, &c); err != nil {
				f.Fatal(err)
			}
			f.Add(append([]any{c.Input}, more...)...)
		}
	}
}

type anything any

var anythings = shape.Union[anything](0, false, []anything{}, types.Person{}, map[int]anything{})

func FuzzParse(f *testing.F) {
	addSeeds(f)
	checks := []func(*testing.T, string){
		parsesSoundly[any](f), parsesSoundly[kitchen](f), parsesSoundly[types.Receipt](f), parsesSoundly[[]types.Person](f),
		parsesSoundly[[]string](f), parsesSoundly[[][]float64](f), parsesSoundly[map[string]float64](f), parsesSoundly[types.Action](f),
		parsesSoundly[anything](f), parsesSoundly[types.Category](f), parsesSoundly[*int](f), parsesSoundly[string](f),
	}
	untyped := newParser[any](f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, check := range checks {
			check(t, text)
		}
		var want any
		if json.Unmarshal([]byte(text), &want) == nil {
			res, err := untyped.Parse(text)
			if got := outcome(res, err); err == nil && !reflect.DeepEqual(res.Value, want) || err != nil && got[:5] != "ambig" && got != "limit" {
				t.Fatalf("valid JSON %q gives %s", text, got)
			}
		}
	})
}

// parsesSoundly checks what must hold for any text: a refusal is well formed, a
// value survives being written and read again, and one that needed no repair is
// the one that encoding/json reads.
func parsesSoundly[T any](f *testing.F) func(*testing.T, string) {
	p := newParser[T](f, anythings)
	return func(t *testing.T, text string) {
		for _, read := range []func(string) (parse.Result[T], error){p.Parse, p.ParseWhole} {
			res, err := read(text)
			if err != nil {
				if e, ok := errors.AsType[*parse.Error](err); !ok || e.Kind == "" || e.Reason == "" || e.Offset > len(text) {
					t.Fatalf("%T from %q: error %#v", res.Value, text, err)
				}
				continue
			}
			written := asJSON(res.Value)
			if again := outcome(p.Parse(written)); again != written && utf8.ValidString(text) && written != "null" {
				t.Fatalf("%T from %q: %s is read as %s", res.Value, text, written, again)
			}
			var want T
			union := reflect.TypeFor[T]() == reflect.TypeFor[anything]()
			if len(res.Repairs) == 0 && (!json.Valid([]byte(text)) || !union && json.Unmarshal([]byte(text), &want) == nil && asJSON(want) != written) {
				t.Fatalf("%T from %q: %s with no repair, want %s", res.Value, text, written, asJSON(want))
			}
		}
	}
}

func FuzzStream(f *testing.F) {
	addSeeds(f, uint8(0))
	checks := []func(*testing.T, string, int){
		streamsSoundly[any](f), streamsSoundly[kitchen](f), streamsSoundly[*types.Receipt](f), streamsSoundly[[]types.Person](f),
		streamsSoundly[[]types.Action](f), streamsSoundly[map[string][]anything](f), streamsSoundly[string](f),
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		for _, check := range checks {
			check(t, text[:min(len(text), 512)], 1+int(size))
		}
	})
}

// streamsSoundly checks that partials do not change, and that JSON which needs no
// repair ends in its own value.
func streamsSoundly[T any](f *testing.F) func(*testing.T, string, int) {
	p := newParser[T](f, anythings)
	return func(t *testing.T, text string, size int) {
		kept, shown := partials(t, p, text, size)
		for _, partial := range kept {
			partial.Complete(text[:min(len(text), size)])
		}
		res, err := p.Parse(text)
		if err != nil || len(res.Repairs) > 0 || text[0] != '{' && text[0] != '[' {
			return
		}
		if want := asJSON(res.Value); len(shown) == 0 || shown[len(shown)-1] != want {
			t.Fatalf("%T from %q in chunks of %d: partials %v, want %s last", res.Value, text, size, shown, want)
		}
	}
}
