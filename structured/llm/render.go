package llm

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"text/template"

	"github.com/surecall/surecall/report"
)

// renderer turns one input at a time into messages.
type renderer struct {
	template *template.Template
	format   string
	draft
}

type draft struct {
	messages    []Message // the last is being written
	text        strings.Builder
	formatShown bool
}

func (r *renderer) funcs() template.FuncMap {
	return template.FuncMap{
		"outputFormat": func() string {
			r.formatShown = true
			return r.format
		},
		"role": func(role string) string {
			r.endText()
			r.messages = append(r.messages, Message{Role: Role(role)})
			return ""
		},
		"image": func(v any) (string, error) { return "", r.attach(v, true) },
		"file":  func(v any) (string, error) { return "", r.attach(v, false) },
	}
}

func (r *renderer) render(input reflect.Value) ([]Message, error) {
	defer func() { r.draft = draft{} }()
	r.messages = []Message{{Role: User}}
	if err := r.template.Execute(&r.text, input); err != nil {
		return nil, &renderError{err}
	}
	r.endText()
	messages := slices.DeleteFunc(r.messages, func(m Message) bool { return len(m.Parts) == 0 })
	if !r.formatShown {
		messages = withInstruction(messages, r.format)
	}
	return messages, nil
}

func (r *renderer) add(p Part) {
	m := &r.messages[len(r.messages)-1]
	m.Parts = append(m.Parts, p)
}

// endText drops blank text, which some providers reject.
func (r *renderer) endText() {
	if text := r.text.String(); strings.TrimSpace(text) != "" {
		r.add(Part{Text: text})
	}
	r.text.Reset()
}

// mediaError is a problem with an image or file, in words that are safe to print.
type mediaError struct{ error }

func (r *renderer) attach(v any, image bool) error {
	m, err := toMedia(reflect.ValueOf(v))
	if err != nil {
		return mediaError{err}
	}
	part := Part{File: m}
	if image {
		if m.URL == "" && !strings.HasPrefix(m.Type, "image/") {
			return mediaError{errors.New("the media is not a known kind of image: set Media.Type, or use file for a document")}
		}
		part = Part{Image: m}
	}
	r.endText()
	r.add(part)
	return nil
}

var mediaType = reflect.TypeFor[Media]()

const mediaWanted = "want an llm.Media or a []byte; use llm.ReadMedia for a path and llm.Media{URL: ...} for a URL"

func isMedia(t reflect.Type) bool {
	return t == mediaType || t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

func toMedia(v reflect.Value) (*Media, error) {
	for v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	switch {
	case !v.IsValid():
		return Media{}.resolve()
	case !isMedia(v.Type()):
		return nil, fmt.Errorf("got a %s, %s", v.Type(), mediaWanted)
	case v.Type() == mediaType:
		return v.Interface().(Media).resolve()
	}
	return Media{Data: v.Bytes()}.resolve()
}

// withInstruction adds text to the last user message, or as a new one. It
// leaves the given messages as they are.
func withInstruction(messages []Message, text string) []Message {
	messages = slices.Clone(messages)
	for i, m := range slices.Backward(messages) {
		if m.Role != User {
			continue
		}
		parts := slices.Clone(m.Parts)
		if last := len(parts) - 1; last >= 0 && parts[last].Text != "" {
			parts[last].Text += "\n\n" + text
		} else {
			parts = append(parts, Part{Text: text})
		}
		messages[i].Parts = parts
		return messages
	}
	return append(messages, Message{Role: User, Parts: []Part{{Text: text}}})
}

// renderError is an input that the prompt cannot render.
type renderError struct{ cause error }

// Error keeps the place from text/template's message, and the reason only where
// it cannot quote the input.
func (e *renderError) Error() string {
	place, rest, _ := strings.Cut(strings.TrimPrefix(e.cause.Error(), "template: "), ": executing ")
	text := "llm: cannot render the prompt at " + place
	if m, ok := errors.AsType[mediaError](e.cause); ok {
		return text + ": " + m.Error()
	}
	for _, reason := range []string{"nil pointer", "map has no entry for key", "can't evaluate field", "index out of range"} {
		if strings.Contains(rest, ": "+reason) {
			return text + ": " + reason
		}
	}
	return text + " (errors.Unwrap gives the reason, which may quote the input)"
}

func (e *renderError) Unwrap() error            { return e.cause }
func (*renderError) FailureClass() report.Class { return report.Request }
