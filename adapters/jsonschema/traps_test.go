package jsonschema_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/surecall/surecall/adapters/jsonschema"
)

func TestNoReferenceIsFetched(t *testing.T) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, `{"type":"string"}`)
	}))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "s.json")
	if err := os.WriteFile(file, []byte(`{"type":"string"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Dir(file))

	for _, url := range []string{server.URL + "/s.json", "file://" + filepath.ToSlash(file), filepath.ToSlash(file), "s.json"} {
		schemas := [][]byte{fmt.Appendf(nil, `{"$schema":%q}`, url)}
		for _, draft := range []string{draft4, draft6, draft7, draft2019, draft2020} {
			for _, keywords := range []string{
				`"$ref":%q`,
				`"properties":{"a":{"items":{"$ref":"%s#/x"}}}`,
				`"definitions":{"unused":{"$ref":%q}}`,
				`"id":"%[1]s.base","$id":"%[1]s.base","allOf":[{"$ref":"s.json"}]`,
			} {
				schemas = append(schemas, schemaOf(draft, fmt.Sprintf(keywords, url)))
			}
		}
		for _, schema := range schemas {
			if _, err := jsonschema.New(schema); err == nil || !strings.Contains(err.Error(), "WithReference") {
				t.Errorf("%s: error = %v, want an unknown schema", schema, err)
			}
		}
		// In a value that is only compared, it is no reference.
		constant := fmt.Sprintf(`{"$ref":%q}`, url)
		wantValid(t, mustNew(t, schemaOf(draft7, `"const":`+constant)).Validate(json.RawMessage(constant)))
	}
	if n := requests.Load(); n != 0 {
		t.Errorf("the server got %d requests", n)
	}
}

// Schemas that one engine or both would get wrong, left to themselves.
func TestEngineTraps(t *testing.T) {
	old, both := []string{draft7}, []string{draft7, draft2020}
	for _, c := range []struct {
		name           string
		drafts         []string
		keywords       string
		valid, invalid string
	}{
		{"prefixItems", []string{draft2020}, `"prefixItems":[{"type":"string"}]`, `["a"]`, `[1]`},
		{"unevaluatedProperties", []string{draft2019, draft2020}, `"allOf":[{"properties":{"a":true}}],"unevaluatedProperties":false`, `{"a":1}`, `{"b":1}`},
		{"unevaluatedItems", []string{draft2019, draft2020}, `"unevaluatedItems":false`, `[]`, `[1]`},
		{"dependentRequired", []string{draft2019, draft2020}, `"dependentRequired":{"a":["b"]}`, `{"a":1,"b":1}`, `{"a":1}`},
		{"dependentSchemas", []string{draft2019, draft2020}, `"dependentSchemas":{"a":false}`, `{}`, `{"a":1}`},
		{"1e400 in enum", both, `"enum":[1e400]`, `10e399`, `1e401`},
		{"1e400 against enum", both, `"enum":[1]`, `1.0`, `1e400`},
		{"1e400 against const", both, `"const":[1]`, `[1]`, `[1e400]`},
		{"1e400 under uniqueItems", both, `"uniqueItems":true`, `[1e400,2e400]`, `[1e400,10e399]`},
		{"1e-400 is not zero", both, `"const":0`, `0.0`, `1e-400`},
		{"2^53 in const", both, `"const":9007199254740992`, `9007199254740992.0`, `9007199254740993`},
		{"2^53+1 in const", both, `"const":9007199254740993`, `9007199254740993`, `9007199254740992`},
		{"2^53 under uniqueItems", both, `"uniqueItems":true`, `[9007199254740992,9007199254740993]`, `[1,1.0]`},
		{"2^53 as a bound", both, `"maximum":9007199254740992`, `9007199254740992`, `9007199254740993`},
		{"long fraction", both, `"enum":[0.1]`, `1e-1`, `0.10000000000000000001`},
		{"negative zero", both, `"uniqueItems":true`, `[0,-1]`, `[0,-0]`},
		{"negative zero in const", both, `"not":{"const":-0.0}`, `1`, `0`},
		{"format on a number", both, `"format":"email","minimum":1`, `1`, `0`},
		{"format only annotates", both, `"format":"email","minLength":1`, `"nobody"`, `""`},
		{"2.0 as a count", both, `"maxLength":2.0`, `"ab"`, `"abc"`},
		{"count past int64", both, `"maxLength":18446744073709551615,"minItems":1e30`, `"ab"`, `[1]`},
		{"count at an escaped location", both, `"properties":{"a/~ %":{"allOf":[{"maxItems":1e30,"minItems":1}]}}`, `{"a/~ %":[1]}`, `{"a/~ %":[]}`},
		{"minimum above maximum", both, `"minLength":3,"maxLength":2`, `1`, `"ab"`},
		{"$id beside $ref", old, `"$id":"http://x/base/","definitions":{"s":{"$id":"http://x/f","type":"string"},"n":{"$id":"f","type":"number"}},` +
			`"allOf":[{"$id":"http://x/","$ref":"f"}]`, `1`, `"a"`},
		{"const beside $ref", old, `"definitions":{"s":{"type":"string"}},"items":{"$ref":"#/definitions/s","const":"x"}`, `["y"]`, `[1]`},
		{"id is no keyword in draft 7", old, `"definitions":{"s":{"type":"string"}},"items":{"id":"http://x/","allOf":[{"$ref":"#/definitions/s"}]}`, `["a"]`, `[1]`},
		{"definition named enum", old, `"$id":"http://x/a","definitions":{"enum":{"$ref":"#/definitions/const"},"const":{"type":"string"}},` +
			`"items":{"$ref":"#/definitions/enum"}`, `["a"]`, `[1]`},
		{"empty enum", []string{draft2020}, `"items":{"enum":[]}`, `[]`, `[1]`},
		{"ECMA escapes", both, `"pattern":"^[\\u00e0-\\u00ff]\\ud83d\\ude00\\u{41}\\cJ\\\\u0041$"`, `"é😀A\n\\u0041"`, `"é😀A\nA"`},
		{"ECMA white space", both, `"pattern":"^\\S+[\\s-][\\s\\S]\\s$"`, `"a\u00a0é\u3000"`, `"a\u00a0b-c "`},
	} {
		for _, draft := range c.drafts {
			t.Run(c.name, func(t *testing.T) {
				v := mustNew(t, schemaOf(draft, c.keywords))
				for text, want := range map[string]bool{c.valid: true, c.invalid: false} {
					if got := v.Validate(json.RawMessage(text)); got.Valid() != want || strings.Contains(got.Reason(), "(limit)") {
						t.Errorf("%s: %s: valid = %v (%s), want %v", draft, text, got.Valid(), got.Reason(), want)
					}
					if got, ran := jsonschema.ClassicVerdict(v, text); ran && got != want {
						t.Errorf("%s: gojsonschema ran, and said valid = %v", text, got)
					}
				}
			})
		}
	}
}

func TestSchemaThatDeclaresNoDraftIs2020(t *testing.T) {
	wantFailure(t, mustNew(t, []byte(`{"prefixItems":[{"type":"string"}]}`)).Validate([]int{1}), "[0]: must be string")
}

func TestOrdinaryOldSchemasRunOnGojsonschema(t *testing.T) {
	const keywords = `"definitions":{"node":{"type":"object","required":["id"],"additionalProperties":false,"properties":{
		"id":{"type":"string","format":"uuid","maxLength":36},"kind":{"enum":["a","b"]},"price":{"multipleOf":0.01},
		"children":{"uniqueItems":true,"items":{"$ref":"#/definitions/node"}}}}},"allOf":[{"$ref":"#/definitions/node"}]`
	for draft, want := range map[string]bool{
		draft4: true, draft6: true, draft7: true, "https://json-schema.org/draft-07/schema": true, draft2019: false, draft2020: false,
	} {
		valid, ran := jsonschema.ClassicVerdict(mustNew(t, schemaOf(draft, keywords)), `{"id":"x","price":19.99,"children":[{"id":"y"}]}`)
		if ran != want || valid != want {
			t.Errorf("%s: gojsonschema ran = %v, valid = %v; want %v", draft, ran, valid, want)
		}
	}
}

func TestBadSchemas(t *testing.T) {
	onBothEngines(t, func(t *testing.T, draft string) {
		for keywords, want := range map[string]string{
			`"$ref":"#"`:                    "never finishes",
			`"not":{"anyOf":[{"$ref":""}]}`: "never finishes",
			`"if":true,"then":{"$ref":"#"}`: "never finishes",
			`"definitions":{"a":{"$ref":"#/definitions/b"},"b":{"$ref":"#/definitions/a"}}`: "#/definitions/a: refers to itself",
			`"dependencies":{"a":{"$ref":"#"}}`:                                             "never finishes",
			`"definitions":true`:                                                            "#/definitions: must be object, not boolean (type)",
			`"properties":{"a":{"minLength":-1}}`:                                           "#/properties/a/minLength: must be at least 0",
			`"type":"strin"`:                                                                "#/type",
			`"multipleOf":0`:                                                                "must be greater than 0",
			`"pattern":"(?=a)"`:                                                             "unsupported Perl syntax",
			`"patternProperties":{"(":true}`:                                                `"("`,
			`"$ref":"#/nowhere"`:                                                            "not found",
			`"title":"a","items":{"$ref":"#/title"}`:                                        "must be boolean or object",
			`"minimum":1e1000001`:                                                           "(limit)",
			`"type":"string","type":"number"`:                                               "repeats a key",
			`"type":"string"} junk {`:                                                       "text follows the value",
			`"$ref":"https://me:pw@example.com/s.json?key=secret"`:                          "https://example.com/s.json unknown schema",
		} {
			v, err := jsonschema.New(schemaOf(draft, keywords))
			if v != nil || err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
				t.Errorf("%s: error = %v, want one line with %q", keywords, err, want)
			}
		}
	})
	for _, schema := range []string{
		``, `null`, `1`, `[]`, `"a"`, "\xff\xfe{\x00}\x00", `{"$schema":1}`, `{"$schema":"http://json-schema.org/draft-03/schema#"}`,
		`{"$schema":"http://json-schema.org/draft-07/"}`, `{"$schema":"http://json-schema.org/draft-07"}`, `{"$ref":"%zz"}`,
		`{"$dynamicAnchor":"a","$dynamicRef":"#a"}`,
	} {
		if v, err := jsonschema.NewText([]byte(schema)); v != nil || err == nil {
			t.Errorf("%q compiled", schema)
		}
	}
}
