package parse_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/structured/parse/testdata/types"
	"github.com/surecall/surecall/structured/shape"
)

var propSeeds = flag.Int("seeds", 150, "how many random types each property tries")

// propRoot holds a type made at run time, which cannot be a type argument, as
// the only variant of a union.
type propRoot any

// propDeclared are tried as well, so that roots which are no union are covered.
var propDeclared = []struct {
	name  string
	value any
}{
	{"Receipt", types.Receipt{}}, {"Ticket", types.Ticket{}}, {"Tree", types.Tree{}}, {"Event", types.Event{}},
	{"People", []types.Person{}}, {"Actions", []types.Action{}}, {"Strings", []string{}}, {"Matrix", [][]int{}},
	{"Scores", map[string]float64{}}, {"Labels", map[string]string{}},
}

// eachRandomType runs f for each seed with a parser and a source of values.
func eachRandomType(t *testing.T, f func(t *testing.T, r propRand, p propParser, next func() reflect.Value)) {
	for seed := range *propSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := propRand{rand.New(rand.NewPCG(uint64(seed), 3))}
			p, root := propTarget(t, r)
			f(t, r, p, func() reflect.Value {
				for {
					// A reply of null alone is no answer.
					if v := r.value(root, 4); v.Kind() == reflect.Struct || !v.IsNil() {
						return v
					}
				}
			})
		})
	}
}

func propTarget(t *testing.T, r propRand) (propParser, reflect.Type) {
	if r.oneIn(3) {
		declared := propPick(r, propDeclared...)
		return corpusTypes[declared.name](t, ""), reflect.TypeOf(declared.value)
	}
	root := r.structType(3)
	return corpusParserWith[propRoot](t, false, shape.Union[propRoot](reflect.Zero(root).Interface())), root
}

func propDiff(want reflect.Value, got any) string {
	sameJSON := cmp.Comparer(func(a, b json.RawMessage) bool { return propJSON(a) == propJSON(b) })
	// A raw message keeps the reply's indentation.
	raw := cmp.FilterValues(func(a, b json.RawMessage) bool { return json.Valid(a) && json.Valid(b) }, sameJSON)
	return cmp.Diff(want.Interface(), got, raw, cmpopts.EquateEmpty(), cmpopts.EquateComparable(netip.Addr{}))
}

func TestMarshalledValuesNeedNoRepair(t *testing.T) {
	eachRandomType(t, func(t *testing.T, r propRand, p propParser, next func() reflect.Value) {
		for range 10 {
			want := next()
			text, err := json.Marshal(want.Interface())
			if err != nil {
				t.Fatal(err)
			}
			if r.oneIn(2) {
				var indented bytes.Buffer
				_ = json.Indent(&indented, text, "", "  ")
				text = indented.Bytes()
			}
			got, repairs, err := p.parse(string(text))
			if err != nil || len(repairs) > 0 {
				t.Fatalf("%s\nrepairs %v, error %v", text, repairs, err)
			}
			if diff := propDiff(want, got); diff != "" {
				t.Fatalf("%s\n(-want +got):\n%s", text, diff)
			}
		}
	})
}

func TestValuesSurviveForgivableNoise(t *testing.T) {
	eachRandomType(t, func(t *testing.T, r propRand, p propParser, next func() reflect.Value) {
		for range 10 {
			want := next()
			text := newPropNoise(r).reply(want)
			got, _, err := p.parse(text)
			if err != nil {
				t.Fatalf("%q\n%v", text, err)
			}
			if diff := propDiff(want, got); diff != "" {
				t.Fatalf("%q\n(-want +got):\n%s", text, diff)
			}
		}
	})
}

func TestNoPrefixGivesAnotherValue(t *testing.T) {
	eachRandomType(t, func(t *testing.T, r propRand, p propParser, next func() reflect.Value) {
		want := next()
		for _, text := range []string{propJSON(want.Interface()), newPropNoise(r).reply(want)} {
			for end := range len(text) {
				if got, _, err := p.parse(text[:end]); err == nil && propDiff(want, got) != "" {
					t.Fatalf("%q, cut before %q\ngives %s", text[:end], text[end:], propJSON(got))
				}
			}
		}
	})
}

func propSchema(t *testing.T, p propParser) func(text string) {
	decode := func(text []byte) any {
		doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return doc
	}
	c := jsonschema.NewCompiler()
	c.AssertFormat()
	if err := c.AddResource("urn:shape", decode(p.shape.JSONSchema())); err != nil {
		t.Fatal(err)
	}
	schema, err := c.Compile("urn:shape")
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) {
		got, _, err := p.parse(text)
		if err != nil {
			return
		}
		marshalled, err := json.Marshal(got)
		if err == nil {
			err = schema.Validate(decode(marshalled))
		}
		if err != nil {
			t.Fatalf("%q\ngives %s\n%v", text, marshalled, err)
		}
	}
}

func TestParsedValuesPassTheirSchema(t *testing.T) {
	eachRandomType(t, func(t *testing.T, r propRand, p propParser, next func() reflect.Value) {
		check := propSchema(t, p)
		for range 4 {
			text := newPropNoise(r).reply(next())
			check(text)
			// Damage may leave a reply that parses, but never as an invalid value.
			for range 10 {
				from := r.IntN(len(text))
				to := min(from+r.IntN(12), len(text))
				check(text[:from] + propPick(r, "", "", "null", "-", "9", `"`, ",", "}", "]", "[]", "x") + text[to:])
			}
		}
	})
}

func TestOutputFormatIsNoAnswer(t *testing.T) {
	check := func(t *testing.T, p propParser) {
		format := p.shape.OutputFormat()
		_, notation, _ := strings.Cut(format, "\n")
		for _, echo := range []string{format, notation, "```json\n" + notation + "\n```"} {
			got, _, err := p.parse(echo)
			if refusal, ok := errors.AsType[*parse.Error](err); !ok || refusal.Kind != parse.NoValue {
				t.Fatalf("%s\ngives %s, %v; want no_value", echo, propJSON(got), err)
			}
		}
	}
	for name, parser := range corpusTypes {
		// Any text is an answer where plain text is wanted.
		if name != "String" {
			t.Run(name, func(t *testing.T) { check(t, parser(t, "")) })
		}
	}
	eachRandomType(t, func(t *testing.T, _ propRand, p propParser, _ func() reflect.Value) { check(t, p) })
}
