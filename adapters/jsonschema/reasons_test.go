package jsonschema_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/surecall/surecall/adapters/jsonschema"
)

type reasonCase struct{ keywords, text, want string }

func checkReasons(t *testing.T, draft string, cases []reasonCase) {
	for _, c := range cases {
		v := mustNew(t, schemaOf(draft, c.keywords), jsonschema.WithFormats())
		for range 20 { // the engines visit members in random order
			if got := v.Validate(json.RawMessage(c.text)).Reason(); got != c.want {
				t.Errorf("%s on %s:\n got %s\nwant %s", c.keywords, c.text, got, c.want)
				break
			}
		}
	}
}

func TestReasonGivesTheKeywordAndNoValue(t *testing.T) {
	onBothEngines(t, func(t *testing.T, draft string) {
		checkReasons(t, draft, []reasonCase{
			{`"type":["null","integer"]`, `"secret"`, "must be null or integer, not string (type)"},
			{`"enum":["a"]`, `"secret"`, "must be one of the listed values (enum)"},
			{`"const":"a"`, `"secret"`, "must be the stated value (const)"},
			{`"format":"email"`, `"secret"`, "must be a valid email (format)"},
			{`"pattern":"^a"`, `"secret"`, "must match the pattern (pattern)"},
			{`"minLength":9`, `"secret"`, "must have at least 9 characters (minLength)"},
			{`"maxLength":1`, `"secret"`, "must have at most 1 character (maxLength)"},
			{`"minimum":1e400`, `77`, "must be at least 1e+400 (minimum)"},
			{`"maximum":0.25`, `77`, "must be at most 0.25 (maximum)"},
			{`"exclusiveMinimum":99`, `77`, "must be greater than 99 (exclusiveMinimum)"},
			{`"exclusiveMaximum":-1`, `77`, "must be less than -1 (exclusiveMaximum)"},
			{`"multipleOf":2`, `77`, "must be a multiple of 2 (multipleOf)"},
			{`"minItems":2`, `[77]`, "must have at least 2 items (minItems)"},
			{`"maxItems":0`, `[77]`, "must have at most 0 items (maxItems)"},
			{`"uniqueItems":true`, `[77,1,77]`, "items 0 and 2 are equal (uniqueItems)"},
			{`"contains":{"const":1}`, `[77]`, "must have at least 1 matching item (contains)"},
			{`"minProperties":2`, `{"secret":1}`, "must have at least 2 members (minProperties)"},
			{`"maxProperties":0`, `{"secret":1}`, "must have at most 0 members (maxProperties)"},
			{`"required":["b","a"]`, `{"secret":1}`, "b: is missing (required)"},
			{`"dependencies":{"a":["x"],"b":["x"]}`, `{"a":1,"b":1}`, `x: is missing, though "a" is present (dependencies)`},
			{`"not":{}`, `77`, "matches a schema that it must not (not)"},
			{`"anyOf":[{"type":"null"},{"maximum":1}]`, `77`, "matches none of the alternatives (anyOf)"},
			{`"oneOf":[{},{}]`, `77`, "matches more than one alternative (oneOf)"},
			{`"if":{"minimum":1},"then":{"maximum":2}`, `77`, "must be at most 2 (maximum)"},
			{`"properties":{"a":false}`, `{"a":77}`, "a: is not allowed (false)"},
		})
	})
	checkReasons(t, draft7, []reasonCase{
		{`"items":[{}],"additionalItems":false`, `[1,77]`, "has more items than the schema lists (additionalItems)"},
	})
	checkReasons(t, draft2020, []reasonCase{
		{`"prefixItems":[{}],"items":false`, `[1,77]`, "[1]: is not allowed (items)"},
		{`"contains":{},"minContains":2`, `[77]`, "must have at least 2 matching items (minContains)"},
		{`"contains":{},"maxContains":1`, `[7,7]`, "must have at most 1 matching item (maxContains)"},
		{`"dependentRequired":{"a":["x"]}`, `{"a":1}`, `x: is missing, though "a" is present (dependentRequired)`},
		{`"unevaluatedProperties":false`, `{"secret":1}`, "[*]: is not allowed (unevaluatedProperties)"},
	})
}

func TestPathShowsOnlyKeysThatTheSchemaNames(t *testing.T) {
	const positive = `{"properties":{"n":{"minimum":1}}}`
	onBothEngines(t, func(t *testing.T, draft string) {
		checkReasons(t, draft, []reasonCase{
			{`"properties":{"items":{"items":` + positive + `}}`, `{"items":[{},{},{"n":0}]}`, "items[2].n: must be at least 1 (minimum)"},
			{`"additionalProperties":false`, `{"secret":1,"other":2}`, "[*]: is not allowed (additionalProperties)"},
			{`"additionalProperties":` + positive, `{"secret":{"n":0}}`, "[*].n: must be at least 1 (minimum)"},
			{`"additionalProperties":` + positive, `{"4111":{"n":0}}`, "[*].n: must be at least 1 (minimum)"},
			{`"additionalProperties":` + positive, `{"n":{"n":0}}`, "[*].n: must be at least 1 (minimum)"},
			{`"patternProperties":{"^s":` + positive + `}`, `{"secret":{"n":0}}`, "[*].n: must be at least 1 (minimum)"},
			{`"additionalProperties":{"propertyNames":{"maxLength":1},"required":["z"]}`, `{"a":{"z":1,"secret":1},"b":{"z":1},"c":{"z":1}}`,
				"[*][*]: has a name that is not allowed (propertyNames)"},
			{`"properties":{"a":{"propertyNames":false},"b":{"type":"object"}}`, `{"a":{"secret":1},"b":{}}`,
				"a[*]: has a name that is not allowed (propertyNames)"},
			{`"properties":{"a.b\n":{"type":"null"}}`, `{"a.b\n":1}`, `["a.b\n"]: must be null, not number (type)`},
			{`"properties":{"c":{"items":{"$ref":"#"}},"n":{"minimum":1}}`, `{"c":[{},{"c":[{"n":0}]}]}`, "c[1].c[0].n: must be at least 1 (minimum)"},
			{`"properties":{"a":{"anyOf":[` + positive + `,{"type":"null"}]}}`, `{"a":{"n":0}}`,
				"a.n: must be at least 1 (minimum)"},
		})
	})
}

func TestPathIntoADeepValue(t *testing.T) {
	onBothEngines(t, func(t *testing.T, draft string) {
		checkReasons(t, draft, []reasonCase{{
			`"type":"object","properties":{"a":{"$ref":"#"}},"additionalProperties":{"items":{"$ref":"#"}}`,
			string(nest(`{"a":{"secret":[{},`, "1", `]}}`, 50)),
			strings.Repeat(".a[*][1]", 50)[1:] + ": must be object, not number (type)",
		}})
	})
}

func TestFirstFaultByPathIsReported(t *testing.T) {
	onBothEngines(t, func(t *testing.T, draft string) {
		checkReasons(t, draft, []reasonCase{
			{`"properties":{"b":{"type":"null"},"a":{"type":"array"},"c":false}`, `{"c":1,"b":1,"a":1}`, "a: must be array, not number (type)"},
			{`"required":["z"],"properties":{"a":false},"additionalProperties":false`, `{"a":1,"b":1}`, "z: is missing (required)"},
			{`"allOf":[{"items":{"maximum":5}},{"items":{"minimum":1}}]`, `[1,1,0` + strings.Repeat(",1", 7) + `,9]`, "[2]: must be at least 1 (minimum)"},
			{`"patternProperties":{"a":{"minimum":5},"b":{"minimum":6}}`, `{"ab":1}`, "[*]: must be at least 5 (minimum)"},
		})
	})
}
