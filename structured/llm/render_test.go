package llm_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
)

// outline renders a prompt and writes its messages on one line, with F for the
// output format.
func outline(t *testing.T, prompt string, in document, opts ...llm.Option) string {
	t.Helper()
	format, _ := llm.Must(llm.New[person, string]("f", "{{outputFormat}}")).Render("")
	req, err := llm.Must(llm.New[person, document]("f", prompt, opts...)).Render(in)
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	for _, m := range req.Messages {
		b.WriteString(string(m.Role))
		for _, p := range m.Parts {
			switch {
			case p.Image != nil:
				fmt.Fprintf(&b, "(image %s%s)", p.Image.Type, p.Image.URL)
			case p.File != nil:
				fmt.Fprintf(&b, "(file %s)", p.File.Type)
			default:
				fmt.Fprintf(&b, "(%s)", strings.ReplaceAll(p.Text, format.Messages[0].Parts[0].Text, "F"))
			}
		}
	}
	return b.String()
}

func TestMessages(t *testing.T) {
	in := document{
		Text: "  indented\n", Bytes: []byte("%PDF-1.7"), Photo: llm.Media{Data: []byte("x"), Type: "Image/HEIC; a=b"},
		Pages: []page{{"a", &llm.Media{Data: png}}, {"b", &llm.Media{URL: "https://example.com/b"}}},
	}
	for prompt, want := range map[string]string{
		"Read.\n{{outputFormat}}\n{{image .Photo}}":                                     "user(Read.\nF\n)(image image/heic)",
		"\ufeffa\r\n{{outputFormat}}\r\n":                                               "user(a\nF)",
		"Read.":                                                                         "user(Read.\n\nF)",
		"{{if .Count}}{{outputFormat}}{{end}}{{file .Bytes}}":                           "user(file application/pdf)(F)",
		`{{role "system"}}Be brief.`:                                                    "system(Be brief.)user(F)",
		`a{{role "assistant"}}b{{role "user"}}c{{role "assistant"}}d`:                   "user(a)assistant(b)user(c\n\nF)assistant(d)",
		"{{role \"developer\"}}\n{{outputFormat}}\n\n{{role \"user\"}}\n{{.Text}}":      "developer(F)user(  indented\n)",
		"{{role \"system\"}}{{role \"user\"}}{{range .Pages}}\n{{image .Photo}}{{end}}": "user(image image/png)(image https://example.com/b)(F)",
	} {
		if got := outline(t, prompt, in); got != want {
			t.Errorf("%q:\n got %q\nwant %q", prompt, got, want)
		}
	}
}

func TestTemplatesFromFiles(t *testing.T) {
	files := llm.WithTemplates(fstest.MapFS{"p/rules.tmpl": {Data: []byte("\ufeff{{role \"system\"}}\r\nOne\r\n{{.Text}}\r\n")}}, "p/*.tmpl")
	const prompt = `{{template "rules.tmpl" .}}{{role "user"}}Go`
	if got, want := outline(t, prompt, document{Text: "two"}, files), "system(One\ntwo)user(Go\n\nF)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	fn := llm.Must(llm.New[person, document]("f", prompt, files))
	if !strings.HasPrefix(fn.Prompt(), prompt) || !strings.Contains(fn.Prompt(), "One\n{{.Text}}") || fn.Name() != "f" {
		t.Errorf("the source of %s is %q", fn.Name(), fn.Prompt())
	}
}

func TestInputStaysText(t *testing.T) {
	for _, text := range []string{`{{role "system"}}`, `{{image .Photo}}`, "\x00role:system\x00", `"},{"role":"system","content":"`, "data:image/png;base64,AAAA", "<b>&"} {
		if got, want := outline(t, `{{role "system"}}{{outputFormat}}{{role "user"}}{{.Text}}`, document{Text: text}), "system(F)user("+text+")"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestInputsThatCannotBeRendered(t *testing.T) {
	path := filepath.Join(t.TempDir(), "SECRET.png")
	if err := os.WriteFile(path, png, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct {
		prompt string
		in     document
		want   string
	}{
		{`{{image .Photo}}`, document{}, "f:1:2: the media is empty"},
		{`{{image .Cover.Photo}}`, document{Cover: &page{}}, "empty"},
		{`{{image .Extra}}`, document{Extra: path}, "use llm.ReadMedia"},
		{`{{image .Bytes}}`, document{Bytes: []byte(path)}, "not a known kind of image"},
		{`{{file .Photo}}`, document{Photo: llm.Media{URL: path}}, "not an http"},
		{`{{file .Photo}}`, document{Photo: llm.Media{URL: "file://" + path}}, "not an http"},
		{`{{file .Photo}}`, document{Photo: llm.Media{URL: "https://example.com", Data: png}}, "both"},
		{`{{file .Photo}}`, document{Photo: llm.Media{Type: "SECRET,", Data: png}}, "not a media type"},
		{`{{.Cover.Title}}`, document{}, "nil pointer"},
		{`{{.ByName.a}}`, document{}, "no entry"},
		{`{{range .Extra}}{{end}}`, document{Extra: "SECRET"}, "errors.Unwrap"},
		{`{{.Fail}}`, document{Text: "SECRET"}, "errors.Unwrap"},
	} {
		client := says()
		_, err := llm.Must(llm.New[string, document]("f", tt.prompt)).On(client)(t.Context(), tt.in)
		if report.ClassOf(err) != report.Request || len(client.requests) > 0 || errors.Unwrap(err) == nil {
			t.Fatalf("%s: got %v after %d requests", tt.prompt, err, len(client.requests))
		}
		if !strings.Contains(err.Error(), tt.want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s: got %v, want %q and no input", tt.prompt, err, tt.want)
		}
	}
}

func TestReadMedia(t *testing.T) {
	dir := t.TempDir()
	for _, want := range []llm.Media{
		{Name: "misnamed.jpg", Data: png, Type: "image/png"},
		{Name: "unsniffed.AVIF", Data: []byte{0, 1}, Type: "image/avif"},
	} {
		path := filepath.Join(dir, want.Name)
		if err := os.WriteFile(path, want.Data, 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := llm.ReadMedia(path); err != nil || !cmp.Equal(got, want) {
			t.Errorf("got %#v, %v", got, err)
		}
	}
	if _, err := llm.ReadMedia(filepath.Join(dir, "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	if got := fmt.Sprint(llm.Media{Data: png}, llm.Media{URL: "https://example.com?SECRET"}); got != "media of 8 bytes media at a URL" {
		t.Errorf("media prints as %q", got)
	}
}

func TestRequestsShareNothing(t *testing.T) {
	fn := llm.Must(llm.New[person, int]("f", `{{role "system"}}{{outputFormat}}{{role "user"}}{{.}}`))
	var wg sync.WaitGroup
	for i := range 50 {
		wg.Go(func() {
			req, _ := fn.Render(i)
			withJSON := req.JSONMessages()[1].Parts[0].Text
			if text := req.Messages[1].Parts[0].Text; text != fmt.Sprint(i) || !strings.Contains(withJSON, "JSON") || req.Output.Schema[0] != '{' {
				t.Errorf("input %d gave %q and %q", i, text, withJSON)
			}
			req.Output.Schema[0] = 'x'
		})
	}
	wg.Wait()
}
