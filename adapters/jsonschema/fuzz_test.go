package jsonschema_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/adapters/jsonschema"
)

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-0.5e+3,true,false,null,"\u00e9\ud800\""],"b":{}}`, ` [] `, `[1,]`, `-`, `1.e1`, `"\`, "0\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := jsonschema.Decode(text)
		text = strings.TrimPrefix(text, "\uFEFF")
		valid := json.Valid([]byte(text)) && utf8.ValidString(text)
		switch {
		case err == nil && !valid:
			t.Fatalf("accepted %q", text)
		case err == nil:
			if diff := cmp.Diff(tree(t, text), got); diff != "" {
				t.Fatal(diff)
			}
		case valid && strings.HasPrefix(err.Error(), "not valid JSON"):
			t.Fatalf("refused %q: %v", text, err)
		}
	})
}

func FuzzValidate(f *testing.F) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		f.Add(randomKeywords(r, 3), randomValue(r, 3))
	}
	f.Add(`"$id":"a","$dynamicAnchor":"n","$defs":{"b":{"$id":"b","$dynamicAnchor":"n"}},"items":{"$dynamicRef":"b#n"},"unevaluatedItems":false`, `[[1]]`)
	f.Fuzz(func(t *testing.T, keywords, text string) { checkEnginesAgree(t, keywords, []string{text}) })
}

func TestEnginesAgreeOnRandomSchemas(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	compared := 0
	for range 400 {
		texts := make([]string, 10)
		for i := range texts {
			texts[i] = randomValue(r, 3)
		}
		compared += checkEnginesAgree(t, randomKeywords(r, 3), texts)
	}
	if compared < 1000 {
		t.Errorf("compared only %d verdicts", compared)
	}
}

// checkEnginesAgree also checks that reasons are stable, and returns how many verdicts it compared.
func checkEnginesAgree(t *testing.T, keywords string, texts []string) (compared int) {
	for _, draft := range []string{draft7, draft2019, draft2020} {
		schema := schemaOf(draft, keywords)
		v, err := jsonschema.New(schema)
		if err != nil {
			continue
		}
		// Behind a reference from a later draft, the same schema runs on the other engine.
		other := mustNew(t, []byte(`{"$ref":"s"}`), jsonschema.WithReference("s", schema))
		for _, text := range texts {
			got, want := v.Validate(json.RawMessage(text)), other.Validate(json.RawMessage(text))
			if got.Reason() != want.Reason() || strings.Contains(got.Reason(), "engine failed") {
				t.Fatalf("%s on %s: %v, then %v", schema, text, got, want)
			}
			if valid, ran := jsonschema.ClassicVerdict(v, text); ran {
				if compared++; valid != want.Valid() {
					t.Fatalf("%s on %s: gojsonschema says valid = %v, against %v", schema, text, valid, want)
				}
			}
		}
	}
	return compared
}

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func randomValue(r *rand.Rand, depth int) string {
	switch n := r.IntN(3); r.IntN(2 + depth) {
	case 2, 4:
		return "[" + list(n, func(int) string { return randomValue(r, depth-1) }) + "]"
	case 3:
		return "{" + list(n, func(i int) string { return fmt.Sprintf(`"%c":%s`, 'a'+i, randomValue(r, depth-1)) }) + "}"
	}
	return pick(r, "null", "true", "0", "-0", "1", "1.0", "1.5", "2", "1e400", "9007199254740993", `""`, `"a"`, `"éé"`)
}

func randomKeywords(r *rand.Rand, depth int) string {
	templates := []string{
		`"type":` + pick(r, `"integer"`, `"object"`, `["array","null"]`), `"const":V`, `"enum":[V,"x"]`, `"minimum":1`, `"exclusiveMaximum":2`,
		`"multipleOf":0.5`, `"maxLength":1`, `"pattern":"a"`, `"minItems":1`, `"uniqueItems":true`, `"required":["b"]`, `"maxProperties":1`,
		`"$ref":"#"`, `"not":S`, `"allOf":[S,S]`, `"anyOf":[S,S]`, `"oneOf":[S,S]`, `"if":S,"then":S,"else":S`,
		pick(r, `"items":S`, `"items":[S],"additionalItems":S`), `"contains":S`, `"properties":{"a":S}`, `"patternProperties":{"b":S}`,
		`"additionalProperties":S`, `"propertyNames":S`, `"dependencies":{"a":` + pick(r, "S", `["b"]`, "[]") + `}`, `"unevaluatedProperties":S`,
	}
	order := r.Perm(len(templates))
	var out strings.Builder
	for _, c := range list(1+r.IntN(3), func(i int) string { return templates[order[i]] }) {
		switch {
		case c == 'V':
			out.WriteString(randomValue(r, 1))
		case c != 'S':
			out.WriteRune(c)
		case depth == 0 || r.IntN(4) == 0:
			out.WriteString(pick(r, "true", "false", "{}"))
		default:
			out.WriteString("{" + randomKeywords(r, depth-1) + "}")
		}
	}
	return out.String()
}
