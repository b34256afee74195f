// Package jsonform writes a type model in the forms that models and schema
// validators read: the output format for prompts, JSON Schema, and OpenAI's
// strict subset of it.
package jsonform

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/surecall/surecall/internal/typemodel"
)

// view picks the node that stands for a type in one form.
type view func(*typemodel.Type) *typemodel.Type

// accepted is the view of a validator: an unmarshaler may accept anything.
func accepted(t *typemodel.Type) *typemodel.Type { return t.Deref() }

// asked is the view of a model, which needs to be told what to write.
func asked(t *typemodel.Type) *typemodel.Type {
	if t = t.Deref(); t.Written != nil && t.Enum == nil {
		return t.Written
	}
	return t
}

// definitions are the types that are written once and referred to by name:
// those that recur or are used twice. This keeps every form linear in the model.
type definitions struct {
	order []*typemodel.Type
	names map[*typemodel.Type]string
}

func define(root *typemodel.Type, see view) definitions {
	var met []*typemodel.Type
	uses := map[*typemodel.Type]int{}
	var visit func(*typemodel.Type)
	visit = func(t *typemodel.Type) {
		if t = see(t); nameable(t, see) {
			if uses[t]++; uses[t] > 1 {
				return
			}
			met = append(met, t)
		}
		if t.Elem != nil {
			visit(t.Elem)
		}
		for _, f := range t.Fields {
			visit(f.Type)
		}
		for _, v := range t.Variants {
			visit(v)
		}
	}
	visit(root)

	defs := definitions{names: map[*typemodel.Type]string{}}
	taken := map[string]bool{}
	for _, t := range met {
		if uses[t] == 1 {
			continue
		}
		name := label(t)
		for n := 2; taken[name]; n++ {
			name = label(t) + strconv.Itoa(n)
		}
		taken[name] = true
		defs.order, defs.names[t] = append(defs.order, t), name
	}
	return defs
}

func nameable(t *typemodel.Type, see view) bool {
	if t.Kind == typemodel.Struct || t.Kind == typemodel.Union || len(t.Enum) > 1 {
		return true
	}
	// A list or map needs a name only if it holds itself directly.
	seen := map[*typemodel.Type]bool{}
	for at := t; at.Elem != nil && !seen[at]; {
		seen[at] = true
		if at = see(at.Elem); at == t {
			return true
		}
	}
	return false
}

// label is safe in a $ref, and its capital keeps it apart from the type words.
func label(t *typemodel.Type) string {
	name := strings.Map(func(r rune) rune {
		if r > 'z' || r == '_' {
			return -1
		}
		return r
	}, t.Name())
	if name == "" || name[0] <= '9' {
		return "Value" + name
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

// literals returns an enum's members as JSON text.
func literals(t *typemodel.Type, quoted bool) []string {
	texts := make([]string, len(t.Enum))
	for i, member := range t.Enum {
		if !isBareEnum(t) {
			member = quote(member)
		}
		if quoted && (isBareEnum(t) || t.Kind == typemodel.String) {
			member = quote(member)
		}
		texts[i] = member
	}
	return texts
}

func isBareEnum(t *typemodel.Type) bool {
	return t.Kind == typemodel.Int || t.Kind == typemodel.Uint || t.Kind == typemodel.Bool
}

// typeWord is JSON Schema's word for a type, or "" if it has several.
func typeWord(t *typemodel.Type) string {
	switch t.Kind {
	case typemodel.Bool:
		return "boolean"
	case typemodel.Int, typemodel.Uint:
		return "integer"
	case typemodel.Float, typemodel.Number:
		return "number"
	case typemodel.String, typemodel.Text, typemodel.Time, typemodel.Bytes:
		return "string"
	case typemodel.Slice, typemodel.Array:
		return "array"
	case typemodel.Map, typemodel.Struct:
		return "object"
	}
	if t.Enum != nil {
		return "string"
	}
	return ""
}

// hint says what a type's word leaves unsaid.
func hint(t *typemodel.Type) string {
	switch {
	case t.Kind == typemodel.Time:
		return "RFC 3339 date-time"
	case t.Kind == typemodel.Bytes:
		return "base64"
	case t.Go == reflect.TypeFor[time.Duration]():
		return "nanoseconds"
	}
	return ""
}

// quote writes s as a JSON string, leaving <, > and & readable.
func quote(s string) string {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(s) // a string always encodes
	return strings.TrimSuffix(buf.String(), "\n")
}
