package eval_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/surecall/surecall/structured/eval"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/structured/shape"
)

func load(dir string) (cases, error) {
	return suite{Function: extract, Dir: dir, Validators: rules{small}}.Load()
}

func TestAMalformedFileGivesItsLineAndCause(t *testing.T) {
	const head = "version: 1\ninput: {text: x}\n"
	const tail = "expect: {outcome: clean}\n"
	for text, want := range map[string]string{
		"":                                         "1: the file is empty",
		"- a\n":                                    "1: the format's version is missing",
		"# note\nversion: 2\nnovelty: 1\n":         "2: version 2 is newer",
		"version: one\n":                           "1: version: want the number 1",
		head:                                       "1: expect: nothing is expected",
		head + "expect: {}\n":                      "3: expect: nothing is expected",
		head + "expect:\n":                         "3: expect: the value is missing",
		"version: 1\n" + tail:                      `1: the key "input" is missing`,
		head + tail + "tag: [a]\n":                 `4: unknown key "tag"; the keys are version, name`,
		head + tail + "input: {}\n":                `4: the key "input" is repeated (first on line 2)`,
		head + tail + "Input: {}\n":                `4: the key "input" is repeated`,
		head + tail + "tags: a\n":                  `4: tags: want a list, got "a"`,
		head + tail + "---\nversion: 1\n":          "5: a second document",
		head + tail + "name: &a x\nreply: *a\n":    "5: aliases are not supported",
		head + tail + "? [a]\n: b\n":               "4: a key must be plain text",
		head + tail + "name: caf\xe9 noir\n":       "4: invalid trailing UTF-8 octet; save the file as UTF-8",
		head + tail + "reply: \"open\nname: x\n":   "4: found unexpected end of stream",
		head + tail + "reply: \"C:\\dir\"\n":       "4: found unknown escape character; write a path",
		head + tail + "reply: x\nstop: early\n":    "5: stop: want one of",
		head + tail + "stop: refusal\n":            "4: stop: there is no reply",
		head + "expect:\n\toutcome: clean\n":       "4: found character that cannot start any token; indent with spaces",
		head + "expect:\n  rule: a\n  b: c\n d: e": "6: did not find expected key",

		head + "expect:\n  outcome: refused\n":                        `4: expect: unknown outcome "refused"`,
		head + "expect:\n  fields: {}\n":                              "4: expect: fields is empty",
		head + "expect:\n  fields: {shop: a, lines: [{}]}\n":          "4: expect.fields.lines: no member of the list gives a field",
		head + "expect:\n  fields:\n    lines:\n":                     "5: expect.fields.lines: the value is missing",
		head + "expect:\n  fields:\n    totl: 1\n":                    `5: expect.fields: unknown key "totl"`,
		head + "expect:\n  fields:\n    total: 12,50\n":               `5: expect.fields.total: want a number, got "12,50"`,
		head + "expect:\n  fields:\n    total: '1'\n":                 `5: expect.fields.total: want a number, got the text "1"`,
		head + "expect:\n  fields:\n    lines:\n    - price: [1]\n":   "6: expect.fields.lines[0].price: want a single value, got a list",
		head + "expect:\n  fields: {total: 9007199254740993}\n":       "4: expect.fields.total: want a number that float64 holds exactly",
		head + "expect:\n  value: {shop: a}\n":                        `4: expect.value: the key "total" is missing`,
		head + "expect:\n  value: {}\n  fields: {}\n":                 "5: expect: give value or fields, not both",
		head + "expect:\n  outcome: clean\n  tolerance: 1\n":          "5: expect: a tolerance needs",
		head + "expect:\n  assert: [tiny]\n":                          `4: expect: no validator is named "tiny"; Suite.Validators has [small]`,
		head + "expect:\n  check: [tiny]\n":                           "4: expect: no validator is named",
		head + "expect:\n  max_latency: 2\n":                          "4: expect.max_latency: want a duration",
		head + "expect:\n  max_latency: -2s\n":                        "4: expect: a latency cannot be negative",
		"version: 1\n" + tail + "input: {photo: gone.png}\n":          `3: input.photo: cannot read "gone.png"`,
		"version: 1\n" + tail + "input: {photo: .}\n":                 `3: input.photo: cannot read ".": not a regular file`,
		"version: 1\n" + tail + "input: {photo: ../x.png}\n":          `3: input.photo: "../x.png" is not a path inside the case folder`,
		"version: 1\n" + tail + "input: {photo: 'a\\..\\..\\x'}\n":    `3: input.photo: "a/../../x" is not a path inside`,
		"version: 1\n" + tail + "input: {photo: /x.png}\n":            `3: input.photo: "/x.png" is not a path inside`,
		"version: 1\n" + tail + "input: {photo: 'C:\\x.png'}\n":       `3: input.photo: "C:/x.png" is not a path inside`,
		"version: 1\n" + tail + "input: {photo: {path: photo.png}}\n": `3: input.photo: unknown or repeated key "path"`,
	} {
		dir := folder(t, "bad.yaml", text)
		_, err := load(dir)
		wantError(t, err, filepath.Join(dir, "bad.yaml")+":"+want)
	}
}

const plainCase = `version: 1
input:
  text: |
    two
    lines, café
  photo: media/a.png
expect:
  fields: {total: 2}
reply: |
  last
`

func TestFilesFromOtherEditorsLoadTheSame(t *testing.T) {
	crlf := strings.ReplaceAll(plainCase, "\n", "\r\n")
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+crlf)))
	want := cases{{
		Name:   "sub/a",
		Input:  Scan{"two\nlines, café\n", &llm.Media{Data: []byte("GIF89a"), Type: "image/gif", Name: "a.png"}},
		Expect: expect{Value: &Bill{Total: 2}, Fields: []string{"total"}},
		Reply:  &llm.Reply{Text: "last\n", Stop: llm.StopComplete},
	}}
	for variant, file := range map[string][2]string{
		"plain":       {"a.yaml", plainCase},
		"BOM, CRLF":   {"a.YAML", "\ufeff" + crlf},
		"UTF-16":      {"a.Yml", string(wide)},
		"backslashes": {"a.yml", strings.Replace(plainCase, "media/", `..\sub\media\`, 1)},
		"blank text":  {"a.yml", plainCase + "description:\n"},
		"no last EOL": {"a.yml", strings.TrimSuffix(plainCase, "\n")},
		"capitals":    {"a.yml", strings.NewReplacer("version", "Version", "total", "Total").Replace(plainCase)},
	} {
		got, err := load(folder(t, "sub/"+file[0], file[1], "sub/media/a.png", "GIF89a", "sub/._a.yaml", "\x00", ".git/x.yaml", "", "Thumbs.db", ""))
		must(t, err)
		if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(want[0])); diff != "" {
			t.Errorf("%s: %s", variant, diff)
		}
	}
}

func TestProblemsOfAFolder(t *testing.T) {
	const text = "version: 1\ninput: {}\nexpect: {outcome: clean}\n"
	_, err := load(folder(t, "a b.yaml", text, "b.yaml", text+"name: A_B\n", "c.yaml", "", "d.yaml", "version: 3"))
	wantError(t, err, `b.yaml:4: the name "A_B" is taken by `, "a b.yaml:1", "c.yaml:1", "d.yaml:1")
	_, err = load(folder(t, "a.json", "{}"))
	wantError(t, err, "holds no .yaml or .yml file")
	_, err = load(filepath.Join(t.TempDir(), "absent"))
	wantError(t, err, "absent")

	dir := folder(t, "huge.yaml", "")
	must(t, os.Truncate(filepath.Join(dir, "huge.yaml"), 33<<20))
	_, err = load(dir)
	wantError(t, err, "huge.yaml: larger than the limit of 32 MiB")

	dir = folder(t, "cases/a.yaml", strings.Replace(text, "{}", "{photo: link}", 1), "outside", "x")
	must(t, os.Symlink("../outside", filepath.Join(dir, "cases", "link")))
	_, err = load(filepath.Join(dir, "cases"))
	wantError(t, err, "a.yaml:2: input.photo", "escapes")
}

func TestRecordingsInsideTheCaseFolderAreNoCases(t *testing.T) {
	s := one(says(good), clean)
	s.Cases, s.Dir = nil, folder(t, "a.yaml", "version: 1\ninput: {}\nexpect: {outcome: clean}\n")
	t.Chdir(s.Dir)
	s.Recordings, s.Record = "recordings", eval.RecordAll
	first(t, s, eval.Passed, "")
	first(t, s, eval.Passed, "")
}

type (
	Action interface{ action() }
	Search struct {
		Kind  string `json:"kind" enum:"search"`
		Query string `json:"query"`
	}
	Answer struct {
		Kind  string `json:"kind" enum:"answer"`
		Query string `json:"query"`
	}
)

func (Search) action() {}
func (Answer) action() {}

func TestUnions(t *testing.T) {
	union := shape.Union[Action](Search{}, Answer{})
	s := eval.Suite[[]Action, Action]{Function: llm.Must(llm.New[Action, []Action]("next", "After {{.}}, what?", union))}
	const head = "version: 1\ninput: [!Search {query: a}]\nreply: '{\"kind\": \"search\", \"query\": \"tea\"}'\nexpect:\n  "
	s.Dir = folder(t, "a.yaml", head+"value: {kind: search, query: tea}")
	_, err := s.Load()
	wantError(t, err, "a file cannot hold the input", "shape.Union")
	s.InputUnions = []shape.Option{union}
	first(t, s, eval.Passed, "")
	s.Dir = folder(t, "a.yaml", head+"fields: !Answer {query: tea}")
	first(t, s, eval.Failed, "want a eval_test.Answer, got eval_test.Search")
	s.Dir = folder(t, "a.yaml", head+"fields: {query: tea}")
	_, err = s.Load()
	wantError(t, err, "a.yaml:5: expect.fields: 2 variants of eval_test.Action fit")
}
