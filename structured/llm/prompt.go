package llm

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"strings"
	"sync"
	"text/template"
)

// prompt is a checked set of templates.
type prompt struct {
	source    string // every template's text
	renderers sync.Pool
}

// templateFiles names files that hold templates.
type templateFiles struct {
	fsys     fs.FS
	patterns []string
}

func newPrompt(name, text string, files []templateFiles, input reflect.Type, format string) (*prompt, error) {
	text = normalize(text)
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the prompt is blank")
	}
	root, err := template.New(name).Option("missingkey=error").Funcs(new(renderer).funcs()).Parse(text)
	if err != nil {
		return nil, err
	}
	p := &prompt{source: text}
	for _, f := range files {
		if err := p.addFiles(root, f); err != nil {
			return nil, err
		}
	}
	if err := checkTemplates(root, input); err != nil {
		return nil, err
	}
	// Each clone's functions are bound to its own renderer, so roles and media
	// never travel through the text, where an input could imitate them.
	p.renderers.New = func() any {
		r := &renderer{format: format}
		r.template = template.Must(root.Clone()).Option("missingkey=error").Funcs(r.funcs())
		return r
	}
	return p, nil
}

func (p *prompt) addFiles(root *template.Template, f templateFiles) error {
	if f.fsys == nil || len(f.patterns) == 0 {
		return errors.New("WithTemplates needs a file system and a pattern")
	}
	for _, pattern := range f.patterns {
		matches, err := fs.Glob(f.fsys, pattern)
		if err != nil || len(matches) == 0 {
			return fmt.Errorf("no template file matches %q", pattern)
		}
		for _, file := range matches {
			name := path.Base(file)
			if root.Lookup(name) != nil {
				return fmt.Errorf("two templates are named %q", name)
			}
			data, err := fs.ReadFile(f.fsys, file)
			if err != nil {
				return err
			}
			text := normalize(string(data))
			if _, err := root.New(name).Parse(text); err != nil {
				return err
			}
			p.source += fmt.Sprintf("\n{{/* %s */}}\n%s", name, text)
		}
	}
	return nil
}

// normalize undoes what editors add to a file, so that a prompt is the same in
// every checkout.
func normalize(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	return strings.TrimRight(text, "\n")
}

func (p *prompt) render(input reflect.Value) ([]Message, error) {
	r := p.renderers.Get().(*renderer)
	messages, err := r.render(input)
	p.renderers.Put(r)
	return messages, err
}
