package jsonform

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/surecall/surecall/internal/typemodel"
)

const (
	nullSchema      = `{"type":"null"}`
	unsignedPattern = `^(0|[1-9][0-9]*)$`
	integerPattern  = `^-?(0|[1-9][0-9]*)$`
	numberPattern   = `^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?$`
)

// Schema returns the JSON Schema (2020-12) of root.
func Schema(root *typemodel.Type) json.RawMessage {
	w := schemaWriter{see: accepted, defs: define(root, accepted)}
	head := object{}.with("$schema", quote("https://json-schema.org/draft/2020-12/schema"))
	return w.document(append(head, w.top(root)...))
}

type schemaWriter struct {
	see  view
	defs definitions
	// self is the type that the whole document describes, if it is a struct.
	self *typemodel.Type
	// strict is nil unless the schema is OpenAI's strict subset.
	strict *budget
}

func (w *schemaWriter) top(root *typemodel.Type) object {
	if root.Kind != typemodel.Struct {
		return w.use(root, false, root.Go.String())
	}
	w.self = root
	return w.body(root, root.Go.String())
}

func (w *schemaWriter) document(top object) json.RawMessage {
	var defs object
	for _, t := range w.defs.order {
		if t != w.self {
			w.strict.spend(0, 0, w.defs.names[t])
			defs = defs.with(w.defs.names[t], w.body(t, t.Go.String()).String())
		}
	}
	if defs != nil {
		top = top.with("$defs", defs.String())
	}
	return json.RawMessage(top.String())
}

// use returns the schema for a place where a value of the type goes.
func (w *schemaWriter) use(declared *typemodel.Type, optional bool, path string) object {
	var s object
	switch t := w.see(declared); {
	case t == w.self:
		s = s.with("$ref", `"#"`)
	case w.defs.names[t] != "":
		s = s.with("$ref", quote("#/$defs/"+w.defs.names[t]))
	default:
		s = w.body(t, path)
	}
	// encoding/json writes a nil slice or map as null; a model need not.
	nilable := declared.Kind == typemodel.Slice || declared.Kind == typemodel.Map || declared.Kind == typemodel.Bytes
	if optional || declared.Kind == typemodel.Pointer || nilable && w.strict == nil {
		return orNull(s)
	}
	return s
}

func (w *schemaWriter) body(t *typemodel.Type, path string) object {
	var s object
	if word := typeWord(t); word != "" {
		s = s.with("type", quote(word))
	}
	if t.Enum != nil {
		return w.withEnum(s, t, false, path)
	}
	switch t.Kind {
	case typemodel.Int, typemodel.Uint:
		return withBounds(s, t)
	case typemodel.Time:
		return s.with("format", `"date-time"`)
	case typemodel.Bytes:
		if w.strict == nil {
			return s.with("contentEncoding", `"base64"`)
		}
	case typemodel.Slice:
		return s.with("items", w.use(t.Elem, false, path+"[]").String())
	case typemodel.Array:
		n := strconv.Itoa(t.Go.Len())
		return s.with("items", w.use(t.Elem, false, path+"[]").String()).with("minItems", n).with("maxItems", n)
	case typemodel.Map:
		w.strict.reject(path, "a map has no fixed keys; use a struct, or a list of key and value pairs")
		if t.Key.Enum != nil || isBareEnum(t.Key) {
			s = s.with("propertyNames", w.inString(t.Key, isBareEnum(t.Key), path).String())
		}
		return s.with("additionalProperties", w.use(t.Elem, false, path+"[*]").String())
	case typemodel.Struct:
		return w.withFields(s, t, path)
	case typemodel.Union:
		variants := make([]string, len(t.Variants))
		for i, v := range t.Variants {
			variants[i] = w.use(v.Deref(), false, path+".("+v.Go.String()+")").String()
		}
		return s.with("anyOf", list(variants...))
	case typemodel.Any, typemodel.Raw, typemodel.Unmarshaler:
		w.strict.reject(path, t.Go.String()+" has no fixed JSON form; use a concrete type or a union")
	}
	return s
}

func (w *schemaWriter) withFields(s object, t *typemodel.Type, path string) object {
	var properties, needs object
	var required []string
	for _, f := range t.Fields {
		w.strict.spend(1, 0, f.Name)
		properties = properties.with(f.Name, w.field(f, path+"."+f.Name).String())
		if f.Required || w.strict != nil {
			required = append(required, quote(f.Name))
		} else if f.Needs != nil {
			names := make([]string, len(f.Needs))
			for i, n := range f.Needs {
				names[i] = quote(t.Fields[n].Name)
			}
			needs = needs.with(f.Name, list(names...))
		}
	}
	s = s.with("properties", properties.String()).with("required", list(required...))
	if needs != nil {
		s = s.with("dependentRequired", needs.String())
	}
	return s.with("additionalProperties", "false")
}

func (w *schemaWriter) field(f typemodel.Field, path string) object {
	var s object
	if !f.Quoted {
		s = w.use(f.Type, !f.Required, path)
	} else if s = w.inString(f.Type.Deref(), true, path); !f.Required {
		s = orNull(s)
	}
	description := f.Description
	if t := f.Type.Deref(); hint(t) != "" && t.Kind != typemodel.Time {
		description = strings.TrimSpace(description + " (" + hint(t) + ")")
	}
	if description == "" {
		return s
	}
	// OpenAI allows no keyword beside a $ref.
	if w.strict != nil && s.index("$ref") >= 0 {
		s = object{}.with("anyOf", list(s.String()))
	}
	return s.with("description", quote(description))
}

// inString returns the schema of a scalar written as a string: a map key, or
// a field with the ",string" option.
func (w *schemaWriter) inString(t *typemodel.Type, quoted bool, path string) object {
	s := object{}.with("type", `"string"`)
	if t.Enum != nil {
		return w.withEnum(s, t, quoted, path)
	}
	pattern, ok := map[typemodel.Kind]string{
		typemodel.Bool:   `^(true|false)$`,
		typemodel.Int:    integerPattern,
		typemodel.Uint:   unsignedPattern,
		typemodel.Float:  numberPattern,
		typemodel.Number: numberPattern,
		typemodel.String: `^".*"$`,
	}[t.Kind]
	if ok {
		s = s.with("pattern", quote(pattern))
	}
	return s
}

func (w *schemaWriter) withEnum(s object, t *typemodel.Type, quoted bool, path string) object {
	w.strict.spendEnum(t.Enum, path)
	return s.with("enum", list(literals(t, quoted)...))
}

// withBounds leaves out the limits of 64 bits, which many readers of schemas
// would round and no model needs to be told.
func withBounds(s object, t *typemodel.Type) object {
	bits, low := t.Go.Bits(), int64(0)
	narrow := bits < 64 && t.Go.Kind() != reflect.Int && t.Go.Kind() != reflect.Uint
	if t.Kind == typemodel.Int {
		if !narrow {
			return s
		}
		low = -1 << (bits - 1)
	}
	s = s.with("minimum", strconv.FormatInt(low, 10))
	if narrow {
		s = s.with("maximum", strconv.FormatInt(low+1<<bits-1, 10))
	}
	return s
}

func orNull(s object) object {
	switch i := s.index("type"); {
	case i >= 0:
		s[i].json = list(s[i].json, `"null"`)
		s.extend("enum", "null")
	case s.index("$ref") >= 0:
		return object{}.with("anyOf", list(s.String(), nullSchema))
	default:
		s.extend("anyOf", nullSchema)
	}
	return s
}
