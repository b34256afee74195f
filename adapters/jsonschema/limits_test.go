package jsonschema_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/surecall/surecall/adapters/jsonschema"
)

func nest(open, core, closing string, depth int) json.RawMessage {
	return json.RawMessage(strings.Repeat(open, depth) + core + strings.Repeat(closing, depth))
}

// list joins n pieces of JSON with commas.
func list(n int, piece func(i int) string) string {
	pieces := make([]string, n)
	for i := range pieces {
		pieces[i] = piece(i)
	}
	return strings.Join(pieces, ",")
}

func repeated(n int, piece string) string { return list(n, func(int) string { return piece }) }

func TestLimitsOnValues(t *testing.T) {
	onBothEngines(t, func(t *testing.T, draft string) {
		v := mustNew(t, schemaOf(draft, `"minimum":0,"uniqueItems":true,"items":{"$ref":"#"}`), jsonschema.WithMaxBytes(2000))
		for _, text := range []json.RawMessage{
			nest("[", "", "]", 256), []byte("1e1000"), []byte("1e-1000"), nest("9", "", "", 1000), nest(" ", "1", "", 1999),
		} {
			wantValid(t, v.Validate(text))
			wantValid(t, v.Validate(tree(t, string(text))))
		}
		for _, text := range []json.RawMessage{
			nest("[", "", "]", 257), []byte("1e1001"), []byte("1e1000001"), []byte("1e-99999999999999999999"),
			[]byte("[" + repeated(100, "1e1000000") + "]"), nest("9", "", "", 1001), nest(`"`, strings.Repeat("a", 1999), `"`, 1),
		} {
			wantFailure(t, v.Validate(text), "(limit)")
			wantFailure(t, v.Validate(tree(t, string(text))), "(limit)")
		}
	})
}

func TestDefaultSizeLimit(t *testing.T) {
	v, long := mustNew(t, []byte(`true`)), strings.Repeat("a", 16<<20)
	wantValid(t, v.Validate(long[2:]))
	wantFailure(t, v.Validate(long[1:]), "larger than 16777216 bytes")
}

func TestLimitsOnSchemas(t *testing.T) {
	chain := func(n int, link string) string {
		return `"$ref":"#/definitions/0","definitions":{` + list(n, func(i int) string {
			return fmt.Sprintf(`"%d":`+link, i, i+1)
		}) + fmt.Sprintf(`,"%d":{}}`, n)
	}
	onBothEngines(t, func(t *testing.T, draft string) {
		for name, keywords := range map[string]string{
			"doubling references": chain(40, `{"allOf":[{"$ref":"#/definitions/%[2]d"},{"$ref":"#/definitions/%[2]d"}]}`),
			"long chain":          chain(200, `{"$ref":"#/definitions/%d"}`),
			"many subschemas":     `"allOf":[` + repeated(20_000, "{}") + `]`,
			"long locations":      `"properties":{"` + strings.Repeat("k", 1<<20) + `":{"allOf":[` + repeated(100, "{}") + `]}}`,
			"deep":                `"not":` + string(nest(`{"not":`, "{}", "}", 300)),
		} {
			if _, err := jsonschema.New(schemaOf(draft, keywords)); err == nil || !strings.Contains(err.Error(), "(limit)") {
				t.Errorf("%s: error = %.200v, want a limit", name, err)
			}
		}
	})
}

func TestWhatWouldSwampGojsonschemaRunsOnTheOtherEngine(t *testing.T) {
	names := func(n int) string { return list(n, func(i int) string { return fmt.Sprintf(`"%d"`, i) }) }
	for name, c := range map[string]struct{ keywords, text string }{
		"long enum":            {`"enum":[` + names(2000) + `]`, `"x"`},
		"long required":        {`"required":[` + names(2000) + `]`, `{}`},
		"many missing members": {`"items":{"required":[` + names(100) + `]}`, "[" + repeated(3000, "{}") + "]"},
		"many bad items":       {`"items":false`, "[" + repeated(300_000, "0") + "]"},
	} {
		v := mustNew(t, schemaOf(draft7, c.keywords))
		if _, ran := jsonschema.ClassicVerdict(v, c.text); ran || v.Validate(json.RawMessage(c.text)).Valid() {
			t.Errorf("%s: gojsonschema ran = %v, or the value passed", name, ran)
		}
	}
}

const expression = `"oneOf":[{"type":"number"},
	{"type":"object","properties":{"op":{"const":"add"},"args":{"items":{"$ref":"#"}}}},
	{"type":"object","properties":{"op":{"const":"mul"},"args":{"items":{"$ref":"#"}}}}]`

// Either engine alone would take 2^100 steps.
func TestRecursiveAlternativesFinish(t *testing.T) {
	onBothEngines(t, func(t *testing.T, draft string) {
		v := mustNew(t, schemaOf(draft, expression))
		good := tree(t, string(nest(`{"op":"mul","args":[1,`, "2", `]}`, 100)))
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				for range 5 { // a verdict must not outlive its call, though addresses are reused
					wantValid(t, v.Validate(good))
					wantFailure(t, v.Validate(nest(`{"op":"mul","args":[1,`, `"2"`, `]}`, 100)), "(oneOf)")
					runtime.GC()
				}
			})
		}
		wg.Wait()
	})
}

func TestRunawayDynamicReferencesAreRefused(t *testing.T) {
	v := mustNew(t, []byte(`{"$id":"http://x/a","$dynamicAnchor":"n","$ref":"b","$defs":{"b":{"$id":"b","$dynamicAnchor":"n",
		"allOf":[{"items":{"$dynamicRef":"#n"}},{"items":{"$dynamicRef":"#n"}}]}}}`))
	wantValid(t, v.Validate(nest("[", "1", "]", 4)))
	wantFailure(t, v.Validate(nest("[", "1", "]", 100)), "(limit)")
}

func TestUniqueItemsThatDifferLate(t *testing.T) {
	v := mustNew(t, []byte(`{"uniqueItems":true}`))
	long := strings.Repeat("a", 5000)
	item := func(last any) any { return map[string]any{"k": []any{long, nil, true, last}} }
	wantValid(t, v.Validate([]any{item(1), long, item(-1), long + "a", item("1"), item(1.5), []any{}, map[string]any{}}))
	wantFailure(t, v.Validate([]any{long, item(1e21), item(2), item(json.Number("1000000000000000000000"))}), "items 1 and 3 are equal")
}

func TestLongEnum(t *testing.T) {
	onBothEngines(t, func(t *testing.T, draft string) {
		v := mustNew(t, schemaOf(draft, `"enum":[{"a":[1.5,null],"b":"longest"},`+list(2000, strconv.Itoa)+`]`))
		for _, text := range []string{`0`, `-0.0`, `1.999e3`, `{"b":"longest","a":[15e-1,null]}`} {
			wantValid(t, v.Validate(json.RawMessage(text)))
		}
		for _, text := range []string{`-1`, `2000`, `"1"`, `[1]`, `{"a":[1.5,null],"b":"longest+"}`} {
			wantFailure(t, v.Validate(json.RawMessage(text)), "(enum)")
		}
	})
}

// Allocation stands in for time here, as it does not depend on the machine.
func TestWorkIsLinear(t *testing.T) {
	signs := func(i int) string {
		return "[" + list(12, func(bit int) string { return []string{"1", "-1"}[i>>bit&1] }) + "]"
	}
	onBothEngines(t, func(t *testing.T, draft string) {
		for name, c := range map[string]struct {
			keywords string
			text     func(n int) string
		}{
			"items that differ only in sign": {`"uniqueItems":true`, func(n int) string { return "[" + list(n, signs) + "]" }},
			"unique at every level": {`"uniqueItems":true,"items":{"$ref":"#"}`, func(n int) string {
				return string(nest("[0,", `"`+strings.Repeat("a", 100*n)+`"`, "]", n/8))
			}},
			"faults under a long key": {`"additionalProperties":{"items":{"type":"string"}}`, func(n int) string {
				return `{"` + strings.Repeat("k", 100*n) + `":[` + repeated(n, "0") + `]}`
			}},
			"faults deep down": {`"type":"object","additionalProperties":{"$ref":"#"}`, func(n int) string {
				return string(nest(`{"a":`, "{"+list(4*n, func(i int) string { return fmt.Sprintf(`"%d":0`, i) })+"}", "}", n/8))
			}},
			"recursive alternatives": {expression, func(n int) string { return string(nest(`{"op":"add","args":[`, "1", "]}", n/16)) }},
		} {
			v := mustNew(t, schemaOf(draft, c.keywords))
			cost := func(n int) uint64 {
				text := json.RawMessage(c.text(n))
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				result := v.Validate(text)
				runtime.ReadMemStats(&after)
				if strings.Contains(result.Reason(), "(limit)") {
					t.Errorf("%s: %s", name, result.Reason())
				}
				return after.TotalAlloc - before.TotalAlloc
			}
			if small, large := cost(500), cost(2000); large > 7*small {
				t.Errorf("%s: four times the input took %d bytes against %d", name, large, small)
			}
		}
	})
}
