package llm_test

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/structured/parse"
)

type page struct {
	Title string
	Photo *llm.Media
}

type audit struct{ Author string }

type document struct {
	audit
	Text    string
	Count   int
	Ratio   float64
	Bytes   []byte
	Photo   llm.Media
	Cover   *page
	Pages   []page
	Pair    [2]page
	ByName  map[string]page
	ByID    map[int]page
	Extra   any
	Label   fmt.Stringer
	Format  func(int) string
	private string
}

func (d document) First() page                    { return d.Pages[0] }
func (d *document) Upper() string                 { return strings.ToUpper(d.Text) }
func (document) Repeat(s string, n int) string    { return strings.Repeat(s, n) }
func (document) Join(parts ...string) string      { return strings.Join(parts, "") }
func (d document) All() iter.Seq[page]            { return slices.Values(d.Pages) }
func (d document) Named() iter.Seq2[string, page] { return maps.All(d.ByName) }
func (d document) Fail() (string, error)          { return "", errors.New(d.Text) }
func (document) Nothing()                         {}

var png = []byte("\x89PNG\r\n\x1a\n")

func sampleDocument() document {
	p := page{"t", &llm.Media{Data: png}}
	return document{
		Text: "text", Count: 1, Bytes: png, Photo: *p.Photo, Cover: &p, Pages: []page{p}, ByName: map[string]page{"a": p},
		ByID: map[int]page{1: p}, Extra: p, Label: p.Photo, Format: func(int) string { return "" }, private: "p",
	}
}

func TestSoundPromptsAreAcceptedAndRun(t *testing.T) {
	for _, prompt := range []string{
		`{{.Text}} {{.Author}} {{.Cover.Title}} {{.ByName.a.Title}} {{.Extra.Title}} {{.Label}} {{.Label.String}} {{$.Count}}`,
		`{{.First.Title}} {{(.First).Title}} {{.Upper}} {{.Repeat "a" 2}} {{2 | .Repeat "a"}} {{.Join}} {{.Join "a" "b"}} {{call .Format 1}}`,
		`{{range $i, $p := .Pages}}{{$i}}{{$p.Title}}{{.Title}}{{$.Text}}{{if eq $i 1}}{{break}}{{end}}{{else}}{{.Text}}{{end}}`,
		`{{range .ByName}}{{.Title}}{{end}}{{range .Count}}{{.}}{{end}}{{range .Extra.Title | len}}{{end}}{{range 2}}{{end}}`,
		`{{range .All}}{{.Title}}{{end}}{{range $k, $v := .Named}}{{len $k}}{{$v.Title}}{{end}}{{range .Named}}{{len .}}{{end}}`,
		`{{with $c := .Cover}}{{.Title}}{{$c.Title}}{{else with .Pages}}{{len .}}{{else}}{{.Text}}{{end}}`,
		`{{$x := .Text}}{{if true}}{{$x = .Cover}}{{end}}{{$x.Title}}{{$b := .Bytes}}{{image $b}}`,
		`{{(index .Pages 0).Title}}{{(index .ByID 1).Title}}{{index .Text 0}}{{range slice .Pair 1}}{{.Title}}{{end}}{{slice .Text 1}}`,
		`{{(or .Cover .Cover).Title}}{{or .Text .Count}}{{if and (not .Text) (lt .Ratio 1.5) (ge .Count 1) (eq .Cover nil)}}{{end}}`,
		`{{image .Photo}}{{.Bytes | image}}{{file .Cover.Photo}}{{image .Extra.Photo}}{{printf "%s" .Bytes}}{{print outputFormat}}`,
		`{{define "p"}}{{.Title}}{{image .Photo}}{{end}}{{define "none"}}x{{end}}{{template "p" .Cover}}{{template "none"}}`,
		`{{define "r"}}{{if .Count | eq 9}}{{template "r" .}}{{end}}{{end}}{{template "r" .}}{{block "b" .Cover}}{{.Title}}{{end}}`,
	} {
		fn, err := llm.New[string, document]("f", prompt)
		if err == nil {
			_, err = fn.Render(sampleDocument())
		}
		if err != nil {
			t.Errorf("%s: %v", prompt, err)
		}
	}
}

func TestMistakesInPrompts(t *testing.T) {
	const noField = "no exported field or method"
	for prompt, want := range map[string]string{
		" \r\n":                            "blank",
		`{{.Text`:                          "unclosed action",
		`{{nope}}`:                         `"nope" not defined`,
		"\n{{.Txet}}":                      "f:2:2: llm_test.document has " + noField + " Txet",
		`{{.private}}`:                     noField,
		`{{.Cover.Nope}}`:                  noField,
		`{{.ByName.a.Nope}}`:               noField,
		`{{.ByID.a}}`:                      noField,
		`{{.First.Nope}}`:                  noField,
		`{{(index .Pages 0).Nope}}`:        noField,
		`{{(or .Cover .Cover).Nope}}`:      noField,
		`{{printf "%v" .Nope}}`:            noField,
		`{{$c := .Cover}}{{$c.Nope}}`:      noField,
		`{{if false}}{{.Nope}}{{end}}`:     noField,
		`{{if .Nope}}{{end}}`:              noField,
		`{{range .Pages}}{{.Text}}{{end}}`: noField,
		`{{range .All}}{{.Text}}{{end}}`:   noField,
		`{{range $i, $p := .Pages}}{{$i.Title}}{{end}}`:                            noField,
		`{{range .Pages}}{{else}}{{.Title}}{{end}}`:                                noField,
		`{{with .Cover}}{{.Text}}{{end}}`:                                          noField,
		`{{with .Cover}}{{else}}{{.Title}}{{end}}`:                                 noField,
		`{{define "p"}}{{.Title}}{{end}}{{template "p" .Cover}}{{template "p" .}}`: noField,
		`{{define "p"}}{{.Title}}{{end}}{{template "p"}}`:                          noField,
		`{{define "p"}}{{role "boss"}}{{end}}x`:                                    "role must be",
		`{{if true}}{{$x := 1}}{{else}}{{$x}}{{end}}`:                              "not declared",
		`{{template "absent" .}}`:                                                  `no template is named "absent"`,
		`{{range .Text}}{{end}}`:                                                   "cannot range",
		`{{role "boss"}}`:                                                          "role must be",
		`{{role .Text}}`:                                                           "an input cannot choose",
		`{{.Text | role}}`:                                                         "an input cannot choose",
		`{{role}}`:                                                                 "number of arguments",
		`{{outputFormat .}}`:                                                       "number of arguments",
		`{{.Repeat "a"}}`:                                                          "number of arguments",
		`{{.Repeat 1 1}}`:                                                          "argument 1 of Repeat",
		`{{.Nothing}}`:                                                             "must return a value",
		`{{.Text 1}}`:                                                              "takes no arguments",
		`{{.Text | "a"}}`:                                                          "non executable command",
		`{{$ 1}}`:                                                                  "not a function",
		`{{call .Text}}`:                                                           "cannot call",
		`{{len .Count}}`:                                                           "does not apply",
		`{{eq .Count "1"}}`:                                                        "cannot compare",
		`{{gt .Ratio 1}}`:                                                          "cannot compare",
		`{{image .Text}}`:                                                          "use llm.ReadMedia",
		`{{image "/tmp/a.png"}}`:                                                   "use llm.ReadMedia",
		`{{file .Count}}`:                                                          "want an llm.Media",
		`{{image .Pages}}`:                                                         "want an llm.Media",
		`{{$x := image .Photo}}`:                                                   "an action of its own",
		`{{print (role "user")}}`:                                                  "an action of its own",
		`{{.Photo}}`:                                                               "use image or file",
		`{{.Bytes}}`:                                                               "use image or file",
		`{{.Format}}`:                                                              "cannot be printed",
	} {
		if _, err := llm.New[string, document]("f", prompt); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", prompt, err, want)
		}
	}
}

func TestMistakesInOptions(t *testing.T) {
	files := fstest.MapFS{"a/x.tmpl": {Data: []byte("{{.Nope}}")}, "b/x.tmpl": {}, "bad": {Data: []byte("{{")}}
	for want, opt := range map[string]llm.Option{
		"x.tmpl:1:2: string has no": llm.WithTemplates(files, "a/*"),
		"two templates":             llm.WithTemplates(files, "*/x.tmpl"),
		"no template file":          llm.WithTemplates(files, "c/*"),
		"unclosed action":           llm.WithTemplates(files, "bad"),
		"read a":                    llm.WithTemplates(files, "a"),
		"needs a file system":       llm.WithTemplates(nil),
		"WithFixup":                 llm.WithFixup(0, nil),
		"MaxDepth":                  parse.MaxDepth(0),
	} {
		if _, err := llm.New[string, string]("f", `{{template "x.tmpl" .}}`, opt); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := llm.New[string, string](" ", "x"); err == nil {
		t.Error("a blank name was accepted")
	}
	_, err := llm.New[chan int, string]("f", "{{.A}}{{.B}}")
	for _, want := range []string{"chan", "method A", "method B"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v does not mention %s", err, want)
		}
	}
}

func TestMisusePanics(t *testing.T) {
	for name, misuse := range map[string]func(){
		"nil client":       func() { findPerson().On(nil) },
		"typed nil client": func() { llm.ModelFixup((*model)(nil)) },
		"Must":             func() { llm.Must(llm.New[string, string]("f", "")) },
	} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%s did not panic", name)
				}
			}()
			misuse()
		}()
	}
}

func FuzzPrompt(f *testing.F) {
	f.Add(`{{role "user"}}{{range $i, $p := .Pages}}{{image $p.Photo}}{{end}}{{define "a"}}{{len .}}{{end}}{{template "a" .Text}}`)
	f.Fuzz(func(t *testing.T, prompt string) {
		if fn, err := llm.New[string, document]("f", prompt); (fn == nil) == (err == nil) {
			t.Errorf("got %v and %v", fn, err)
		}
	})
}
