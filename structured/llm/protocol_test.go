package llm_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/surecall/surecall/adapters/jsonschema"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/structured/shape"
	"github.com/surecall/surecall/validate"
)

type (
	optional struct {
		Note *string `json:"note"`
	}
	mood   string
	action interface{ act() }
	search struct {
		Type  string `json:"type" enum:"search"`
		Query string `json:"query"`
	}
	tree struct {
		Children []tree `json:"children"`
	}
)

func (mood) Enum() []string { return []string{"happy", "sad"} }
func (search) act()         {}

// A target is a function of some output type, with one answer of that type.
type target struct {
	answer string
	output llm.Output
	read   func(reply string) (asJSON string, err error)
}

func targetOf[T any](answer string, opts ...llm.Option) target {
	fn := llm.Must(llm.New[T, string]("f", "x", opts...))
	req, _ := fn.Render("")
	return target{answer, req.Output, func(reply string) (string, error) {
		value, err := fn.On(says(reply))(context.Background(), "")
		encoded, _ := json.Marshal(value)
		return string(encoded), err
	}}
}

func targets() map[string]target {
	return map[string]target{
		"struct":       targetOf[person](`{"name":"Ana","age":31}`),
		"all optional": targetOf[optional](`{"note":"a}"}`),
		"pointer":      targetOf[*optional](`{"note":null}`),
		"recursive":    targetOf[tree](`{"children":[{"children":[]}]}`),
		"map":          targetOf[map[string]string](`{"answer":"42"}`),
		"any":          targetOf[any](`{"a":[1]}`),
		"list":         targetOf[[]string](`["a","b"]`),
		"list of maps": targetOf[[]map[string]any](`[{"a":1}]`),
		"string":       targetOf[string](`"a \"b\"\n}"`),
		"enum":         targetOf[mood](`"sad"`),
		"number":       targetOf[float64](`12.5`),
		"bool":         targetOf[bool](`false`),
		"union":        targetOf[action](`{"type":"search","query":"q"}`, shape.Union[action](search{})),
		"no repairs":   targetOf[[]int](`[1]`, parse.Without(parse.AllRepairs)),
	}
}

func wrap(value string) string { return `{"surecall_answer": ` + value + `}` }

func TestADeclineIsNeverAValue(t *testing.T) {
	twice, _ := json.Marshal(declined)
	for name, target := range targets() {
		for reply, reason := range map[string]string{
			declined:                                 "no idea",
			wrap(declined):                           "no idea",
			string(twice):                            "no idea",
			wrap(string(twice)):                      "no idea",
			"[" + declined + "]":                     "no idea",
			`{"note": ` + declined + `}`:             "no idea",
			"Sorry.\n```json\n" + declined + "\n```": "no idea",
			"<think>" + good + "</think>" + declined: "no idea",
			`{"name": "Ana", "age": 0, "cannot_answer": "no idea"}`: "no idea",
			`{cannotAnswer: 'no idea'}`:                             "no idea",
			`{“Cannot-Answer”：“no idea”}`:                           "no idea",
			`{"cannot answer": "no idea"}`:                          "no idea",
			"Sorry.\n**CANNOT_ANSWER**: no idea":                    "no idea",
			`["cannot_answer: no idea"]`:                            "no idea",
			`{"cannot_answer": "no idea`:                            "no idea",
			`{"cannot_answer": "<reason>"}`:                         "<reason>",
			`{"cannot_answer": ""}`:                                 "",
			`{"note": "cannot_answer"}`:                             "",
			`cannot_answer`:                                         "",
		} {
			value, err := target.read(reply)
			refusal, ok := errors.AsType[*llm.RefusalError](err)
			if !ok || refusal.Reason != reason || report.ClassOf(err) != report.Refusal || report.RawReplyOf(err) != reply {
				t.Errorf("%s: %s gave %s, %v, %#v", name, reply, value, err, refusal)
			}
		}
	}
}

func TestJSONModesFitEveryType(t *testing.T) {
	for name, target := range targets() {
		schema, err := jsonschema.New(target.output.Schema)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for reply, want := range map[string]bool{wrap(target.answer): true, wrap(declined): true, declined: false} {
			if got := schema.Validate(json.RawMessage(reply)); got.Valid() != want {
				t.Errorf("%s: the schema says of %s: %v", name, reply, got)
			}
		}
		if loose := strings.Contains(name, "map") || name == "any"; target.output.Strict == loose {
			t.Errorf("%s: Strict is %t", name, target.output.Strict)
		}
		replies := []string{wrap(target.answer), "\n{\n \"surecall_answer\" :\n" + target.answer + "\n}\n"}
		if name != "no repairs" {
			replies = append(replies, "<think>"+declined+wrap("1")+"</think>\n```json\n"+wrap(target.answer)+"\n```")
		}
		for _, reply := range replies {
			if got, err := target.read(reply); got != target.answer || err != nil {
				t.Errorf("%s: %s gave %s, %v", name, reply, got, err)
			}
		}
	}
}

func TestABrokenWrapperOrAnEmptyReplyIsNeverAValue(t *testing.T) {
	for name, target := range targets() {
		for _, reply := range []string{
			"", " \n", "<think>" + target.answer, wrap(""), wrap(target.answer) + wrap("1"),
			`{"why": "x", "surecall_answer": ` + target.answer + `}`,
		} {
			value, err := target.read(reply)
			if e, ok := errors.AsType[*parse.Error](err); !ok || e.Raw != reply {
				t.Errorf("%s: %q gave %s, %v", name, reply, value, err)
			}
		}
	}
}

func TestWhatOnlyLooksLikeADecline(t *testing.T) {
	all := targets()
	for _, tt := range []struct{ target, reply, want string }{
		{"struct", `{"name":"Ana","age":31,"cannot_answer":null}`, `{"name":"Ana","age":31}`},
		{"map", `{"cannot_answer": "", "a": "b"}`, `{"a":"b"}`},
		{"map", `I need not say {"cannot_answer": "<reason>"}. {"a": "b"}`, `{"a":"b"}`},
		{"list", `{"surecall_answer": ["a"], "cannot_answer": null}`, `["a"]`},
		{"list", `["Cannot answer: the phone is broken"]`, ""},
		{"any", `{"cannot answer":2,"yes":3}`, ""},
		{"all optional", `{"note":"it logged {\"cannot_answer\": \"x\"} twice"}`, ""},
		{"string", `We cannot answer: the line is busy.`, `"We cannot answer: the line is busy."`},
	} {
		if tt.want == "" {
			tt.want = tt.reply
		}
		if got, err := all[tt.target].read(tt.reply); got != tt.want || err != nil {
			t.Errorf("%s gave %s, %v", tt.reply, got, err)
		}
	}
}

func TestOurKeysAvoidTheTypesOwn(t *testing.T) {
	type inner struct {
		Status string `json:"status" enum:"ok,cannot_answer_2" alias:"SurecallAnswer"`
	}
	type survey struct {
		CannotAnswer string
		Inner        []inner
	}
	target := targetOf[survey](`{"CannotAnswer":"yes","Inner":[{"status":"cannot_answer_2"}]}`)
	for _, reply := range []string{target.answer, `{"surecall_answer_2":` + target.answer + `}`} {
		if got, err := target.read(reply); got != target.answer || err != nil {
			t.Errorf("%s gave %s, %v", reply, got, err)
		}
	}
	_, err := target.read(`{"cannot_answer_3": "x"}`)
	if report.ClassOf(err) != report.Refusal || !strings.Contains(string(target.output.Schema), "cannot_answer_3") {
		t.Errorf("got %v with the schema %s", err, target.output.Schema)
	}
}

func TestAStringIsTheReplyItself(t *testing.T) {
	fn := llm.Must(llm.New[string, string]("f", "x", parse.Assert(validate.Length(2, 50))))
	for reply, want := range map[string]string{
		`"Quoted"`: `"Quoted"`, good: good, "  a\n```go\nb\n```\n": "  a\n```go\nb\n```\n", "<think>a</think>\n\nHello": "Hello",
	} {
		if got, err := fn.On(says(reply))(t.Context(), ""); got != want || err != nil {
			t.Errorf("%q gave %q, %v", reply, got, err)
		}
	}
	for reply, want := range map[string]report.Class{"x": report.Validation, wrap("null"): report.Parse, wrap(`["ab"]`): report.Parse} {
		if _, err := fn.On(says(reply))(t.Context(), ""); report.ClassOf(err) != want || report.RawReplyOf(err) != reply {
			t.Errorf("%q gave %v", reply, err)
		}
	}
}

func TestPositionsHoldInsideTheWrapper(t *testing.T) {
	reply := "{\n\"surecall_answer\":\n" + vague + "}"
	_, err := findPerson().On(says(reply))(t.Context(), "")
	e, ok := errors.AsType[*parse.Error](err)
	if !ok || e.Raw != reply || e.Path != "age" || e.Line != 3 || !strings.HasPrefix(reply[e.Offset:], `"about`) {
		t.Errorf("got %#v", e)
	}
}

func FuzzReply(f *testing.F) {
	for _, seed := range []string{wrap(good), wrap(declined), "<think></think>" + wrap(`"a"`), `{"cannot_answer":null,"a":"b"}`} {
		f.Add(seed)
	}
	all := targets()
	f.Fuzz(func(t *testing.T, reply string) {
		for name, target := range all {
			value, err := target.read(reply)
			if class := report.ClassOf(err); err != nil && class != report.Parse && class != report.Refusal {
				t.Errorf("%s: %s, %v", name, value, err)
			}
		}
	})
}
