package jsonform_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/surecall/surecall/internal/jsonform"
	"github.com/surecall/surecall/internal/typemodel"
)

func decode(t *testing.T, text []byte) any {
	t.Helper()
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return doc
}

// compile also checks the schema against its metaschema.
func compile(t *testing.T, schema []byte) *jsonschema.Schema {
	t.Helper()
	c := jsonschema.NewCompiler()
	c.AssertFormat()
	if err := c.AddResource("urn:shape", decode(t, schema)); err != nil {
		t.Fatal(err)
	}
	compiled, err := c.Compile("urn:shape")
	if err != nil {
		t.Fatalf("%v in %s", err, schema)
	}
	return compiled
}

func TestSchemasJudgeInstances(t *testing.T) {
	const (
		order = `{"from":{"city":"A"},"to":null,"items":[{"name":"x","size":"12\" <large>"}],"largest":null,"note":null}`
		loose = `{"Scores":{"a":1},"ByYear":{"2026":null},"BySize":{"small":true},"Extra":null}`
		plain = `{"Flag":true,"Small":-128,"Count":0,"Exact":1.5,"When":"2026-03-04T05:06:07Z","Wait":1,"Blob":"AA==","Point":[1,2],` +
			`"Host":"::1","Level":"INFO","Choice":"WARN","ID":"-7","Stars":"2","None":{}}`
		tree = `{"label":"a","children":[{"label":"b","children":[]}]}`
	)
	edit := func(text, from, to string) string { return strings.Replace(text, from, to, 1) }
	roots := samples(t)
	for _, tc := range []struct {
		root, instance  string
		ordinary, asked bool // the verdicts of Schema and of Envelope
	}{
		{"order", order, true, true},
		{"order", edit(order, `,"note":null`, ``), true, false},
		{"order", edit(order, `[{"name":"x","size":"12\" <large>"}]`, `null`), true, false},
		{"order", edit(order, `"note":null`, `"note":"gift"`), true, true},
		{"order", edit(order, `"note":null`, `"note":"other"`), false, false},
		{"order", edit(order, `"largest":null`, `"largest":"huge"`), false, false},
		{"order", edit(order, `{"city":"A"}`, `null`), false, false},
		{"order", edit(order, `"city":"A"`, ``), false, false},
		{"order", edit(order, `"city":"A"`, `"city":"A","zip":1`), false, false},
		{"scalars", plain, true, true},
		{"scalars", edit(plain, `-128`, `128`), false, false},
		{"scalars", edit(plain, `"Count":0`, `"Count":-1`), false, false},
		{"scalars", edit(plain, `T05:06:07Z`, ``), false, false},
		{"scalars", edit(plain, `[1,2]`, `[1]`), false, false},
		{"scalars", edit(plain, `"-7"`, `-7`), false, false},
		{"scalars", edit(plain, `"-7"`, `"x"`), false, false},
		{"scalars", edit(plain, `"Stars":"2"`, `"Stars":"3"`), false, false},
		{"scalars", edit(plain, `"Level":"INFO"`, `"Level":4`), true, false},
		{"loose", loose, true, true},
		{"loose", edit(loose, `"2026"`, `"last"`), false, false},
		{"loose", edit(loose, `"small"`, `"huge"`), false, false},
		{"loose", edit(loose, `"Extra"`, `"Phone":"1","Extra"`), false, false},
		{"loose", edit(loose, `"Extra"`, `"Phone":"1","Email":"a","Extra"`), true, true},
		{"tree", tree, true, true},
		{"tree", edit(tree, `"b"`, `2`), false, false},
		{"forest", "[" + tree + "]", true, true},
		{"union", `{"op":"sum","terms":[1,{"op":"sum","terms":[]}]}`, true, true},
		{"union", `{"op":"sum","terms":[null]}`, false, false},
		{"union", `{"op":"max","terms":[]}`, false, false},
		{"nested", `{"a":[{"b":[]}]}`, true, true},
		{"nested", `{"a":[1]}`, false, false},
	} {
		if err := compile(t, jsonform.Schema(roots[tc.root])).Validate(decode(t, []byte(tc.instance))); (err == nil) != tc.ordinary {
			t.Errorf("Schema on %s: %v, want valid = %t", tc.instance, err, tc.ordinary)
		}
		envelope, _ := jsonform.Envelope(roots[tc.root], "answer", "decline")
		if err := compile(t, envelope).Validate(decode(t, []byte(`{"answer":`+tc.instance+`}`))); (err == nil) != tc.asked {
			t.Errorf("Envelope on %s: %v, want valid = %t", tc.instance, err, tc.asked)
		}
	}
}

// checkStrict applies OpenAI's rules to a schema and those inside it.
func checkStrict(t *testing.T, node any) {
	t.Helper()
	s := node.(map[string]any)
	allowed := strings.Fields("type enum anyOf items properties required additionalProperties $ref $defs description format pattern minimum maximum minItems maxItems")
	for keyword := range s {
		if !slices.Contains(allowed, keyword) || s["$ref"] != nil && len(s) > 1 {
			t.Errorf("%s is not allowed in %v", keyword, s)
		}
	}
	if s["type"] == nil && s["anyOf"] == nil && s["$ref"] == nil {
		t.Errorf("no type in %v", s)
	}
	properties, _ := s["properties"].(map[string]any)
	required, _ := s["required"].([]any)
	if strings.Contains(fmt.Sprint(s["type"]), "object") && (s["additionalProperties"] != false || len(required) != len(properties)) {
		t.Errorf("an open object, or one with optional properties: %v", s)
	}
	defs, _ := s["$defs"].(map[string]any)
	inner, _ := s["anyOf"].([]any)
	if s["items"] != nil {
		inner = append(inner, s["items"])
	}
	for _, node := range slices.AppendSeq(slices.AppendSeq(inner, maps.Values(properties)), maps.Values(defs)) {
		checkStrict(t, node)
	}
}

func TestStrictSchemasKeepTheRules(t *testing.T) {
	for name, root := range samples(t) {
		envelope, strict := jsonform.Envelope(root, "answer", "decline")
		if want := name != "loose" && name != "nested"; strict != want {
			t.Errorf("%s: strict = %t, want %t", name, strict, want)
		}
		if err := compile(t, envelope).Validate(map[string]any{"answer": map[string]any{"decline": "no"}}); err != nil {
			t.Errorf("%s: cannot decline: %v", name, err)
		}
		if strict {
			checkStrict(t, decode(t, envelope))
		}
		if schema, err := jsonform.Strict(root); err == nil {
			compile(t, schema)
			checkStrict(t, decode(t, schema))
		}
	}
}

func TestStrictLimits(t *testing.T) {
	wide := func(fields int, nameFormat string) *typemodel.Type {
		all := make([]reflect.StructField, fields)
		for i := range all {
			all[i] = reflect.StructField{Name: fmt.Sprintf(nameFormat, i), Type: reflect.TypeFor[json.Number]()}
		}
		return model(t, reflect.StructOf(all))
	}
	enum := func(values int, valueFormat string) *typemodel.Type {
		all := make([]string, values)
		for i := range all {
			all[i] = fmt.Sprintf(valueFormat, i)
		}
		tag := reflect.StructTag(`enum:"` + strings.Join(all, ",") + `"`)
		return model(t, reflect.StructOf([]reflect.StructField{{Name: "E", Type: reflect.TypeFor[string](), Tag: tag}}))
	}
	deep := func(levels int) *typemodel.Type {
		root := reflect.TypeFor[int]()
		for range levels {
			root = reflect.StructOf([]reflect.StructField{{Name: "In", Type: reflect.SliceOf(root)}})
		}
		return model(t, root)
	}
	for want, roots := range map[string][2]*typemodel.Type{
		"5001 properties":                   {wide(5000, "F%d"), wide(5001, "F%d")},
		"120100 characters":                 {wide(1200, "F%099d"), wide(1201, "F%099d")},
		"1001 enum values":                  {enum(1000, "%d"), enum(1001, "%d")},
		"25100 characters in one long enum": {enum(250, "%0100d"), enum(251, "%0100d")},
		"11 levels":                         {deep(10), deep(11)},
	} {
		if _, err := jsonform.Strict(roots[0]); err != nil {
			t.Errorf("just under %s: %.200v", want, err)
		}
		if _, err := jsonform.Strict(roots[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("no error with %q", want)
		}
	}
}
