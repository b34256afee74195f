package parse_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/structured/parse/testdata/types"
)

type form struct {
	Name   string             `json:"name,omitempty" alias:"title"`
	Count  int                `json:"count,omitempty"`
	Kind   types.Category     `json:"kind,omitempty"`
	Done   bool               `json:"done,omitempty"`
	When   time.Time          `json:"when,omitzero"`
	Parts  []form             `json:"parts,omitempty"`
	Scores map[string]float64 `json:"scores,omitempty"`
}

func TestEachRepairIsRecordedAndCanBeTurnedOff(t *testing.T) {
	tests := map[parse.Family][][2]string{
		parse.FindingRepairs: {
			{`Sure: {"count":1}`, "prose@"},
			{"```json\n{\"count\":1}\n```", "fence@"},
			{`<think>{"count":2}</think>{"count":1}`, "reasoning@"},
			{`{"count":1} {"count": 1}`, "repeated_answer@"},
			{`{"parts":["{\"count\":1}"]}`, "double_encoding@parts[0]"},
			{`{\"count\":1}`, "double_encoding@"},
			{`{"data":{"count":1}}`, "wrapper@"},
		},
		parse.SyntaxRepairs: {
			{`{"parts":[{},{},]}`, "trailing_comma@parts"},
			{`{"parts":[{"count":1 "done":true}]}`, "missing_comma@parts[0]"},
			{`{'name':'a'}`, "quote_style@"},
			{`{count:1,done:true}`, "bare_key@"},
			{`{"name":a b}`, "bare_value@name"},
			{"{#why\n\"count\":1 // one\n}", "comment@"},
			{`{"done":True}`, "literal@done"},
			{`{"count"：1}`, "punctuation@"},
			{`{{"count":1}}`, "doubled_braces@"},
			{`{"count":1}}`, "extra_bracket@"},
			{"{\"name\":\"a\nb\nc\"}", "control_character@name"},
			{`{"name":"\d\w"}`, "escape@name"},
			{`{"name":"a "b" c"}`, "inner_quote@name"},
		},
		parse.KeyRepairs: {
			{`{"NAME":"a"}`, "key_spelling@name"},
			{`{"title":"a"}`, "alias@name"},
			{`{"count":1,"secret":2,"more":3}`, "unknown_key@[*]"},
			{`{"scores":{"secret":1,"secret":1}}`, "repeated_key@scores[*]"},
		},
		parse.NumberRepairs: {
			{`{"scores":{"secret":"1"}}`, "quoted_number@scores[*]"},
			{`{"count":"$1"}`, "quoted_number@count number_format@count"},
			{`{"parts":[{},{"count":1.0}]}`, "whole_float@parts[1].count"},
			{`{"name":1}`, "number_as_string@name"},
		},
		parse.WordRepairs:      {{`{"kind":"Billing"}`, "enum_spelling@kind"}, {`{"done":"yes"}`, "bool_spelling@done"}},
		parse.DateRepairs:      {{`{"when":"4 March 2026"}`, "date_format@when"}},
		parse.ContainerRepairs: {{`{"parts":{}}`, "one_for_list@parts"}, {`{"count":[1]}`, "list_of_one@count"}},
	}
	for family, cases := range tests {
		only, without := newParser[form](t, parse.Without(parse.AllRepairs&^family)), newParser[form](t, parse.Without(family))
		for _, c := range cases {
			res, err := only.Parse(c[0])
			if got := listRepairs(res.Repairs); err != nil || got != c[1] {
				t.Errorf("%s: repairs %q, error %v; want %q", c[0], got, err, c[1])
			}
			if _, err := without.Parse(c[0]); err == nil || !strings.Contains(err.Error(), "turned off") {
				t.Errorf("%s: with its family off, error %v", c[0], err)
			}
		}
	}
}

func listRepairs(repairs []parse.Repair) string {
	var list []string
	for _, r := range repairs {
		list = append(list, r.Kind+"@"+r.Path)
	}
	return strings.Join(list, " ")
}

func TestRepairsOfAbandonedReadingsAreForgotten(t *testing.T) {
	res, err := newParser[[]types.Person](t).Parse("Not {'ocr': True,}, but:\n{\"name\":\"a\"}\n{\"name\":\"b\",\"age\":\"1\"}")
	if got, want := listRepairs(res.Repairs), "quoted_number@[1].age json_lines@ prose@"; err != nil || got != want {
		t.Errorf("repairs %q, error %v; want %q", got, err, want)
	}
}

func TestManyRepairsAreSummedUp(t *testing.T) {
	text := `{"parts":[` + strings.Repeat(`{"count":"1"},`, 500) + `{"done":"no"}]}`
	var want []parse.Repair
	for i := range 100 {
		want = append(want, parse.Repair{Kind: "quoted_number", Path: fmt.Sprintf("parts[%d].count", i)})
	}
	want = slices.Concat(want, []parse.Repair{{Kind: "quoted_number", Path: "parts[*].count"}, {Kind: "bool_spelling", Path: "parts[*].done"}})
	p := newParser[form](t)
	for range 2 { // the second time with reused memory
		res, err := p.Parse(text)
		if diff := cmp.Diff(want, res.Repairs); err != nil || diff != "" {
			t.Errorf("error %v (-want +got):\n%s", err, diff)
		}
	}
	outcomes(t, newParser[form](t, parse.Without(parse.WordRepairs)), text, "mismatch at parts[*].done")
}

func TestOnlyAWholeReplyMayForgetItsLastBracket(t *testing.T) {
	p := newParser[form](t)
	for text, want := range map[string]string{
		`{"count":12`:           `{"count":12}`,
		`{"name":"a"`:           `{"name":"a"}`,
		`{"name":a`:             `{"name":"a"}`,
		`{"name":"a`:            "truncated at name",
		`{"count":1,`:           "truncated",
		`{"parts":[{"count":1}`: "truncated at parts",
		`{`:                     "truncated",
	} {
		if got := outcome(p.ParseWhole(text)); got != want {
			t.Errorf("ParseWhole(%s) = %s, want %s", text, got, want)
		}
		if got := outcome(p.Parse(text)); !strings.HasPrefix(got, "truncated") {
			t.Errorf("Parse(%s) = %s, want truncated", text, got)
		}
	}
}
