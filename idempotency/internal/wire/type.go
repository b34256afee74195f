// Package wire is the default encoding behind fingerprints and stored values.
// Unlike JSON it keeps invalid UTF-8, NaN and the difference between nil and
// empty, and it refuses a type that it cannot keep whole.
//
// Encodings are stored, so the format must never change. A value is a tag byte
// and, with numbers as unsigned varints:
//
//	n  nil pointer, slice or map
//	b  0 or 1
//	i  the zigzag form of a signed integer
//	u  an unsigned integer
//	f  the bits of a float64
//	s  a length and that many bytes: a string, or a slice or array of bytes
//	x  a length and the output of the type's own marshaler
//	p  the value that a pointer points to
//	l  a count and that many values
//	m  a count and that many keys and values, sorted by their encoding
//	o  the length, name and value of each field that is not zero, sorted by name; then 0
//
// So reordering a struct's fields, or adding one that stays zero, changes nothing.
package wire

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// maxDepth ends the walk of a cyclic value.
const maxDepth = 10_000

// A Type encodes and decodes the values of one Go type.
type Type struct {
	tag       byte
	elem, key *Type
	fields    []field
	own       *marshaler
}

type field struct {
	name  string
	index int
	*Type
}

// A marshaler is a pair of methods with which a type encodes itself. Half a pair
// is not trusted: it is as likely to redact the value as to keep it.
type marshaler struct {
	methods   reflect.Type
	marshal   func(any) ([]byte, error)
	unmarshal func(any, []byte) error
}

func pair[M, U any](methods reflect.Type, marshal func(M) ([]byte, error), unmarshal func(U, []byte) error) *marshaler {
	return &marshaler{methods,
		func(v any) ([]byte, error) { return marshal(v.(M)) },
		func(v any, data []byte) error { return unmarshal(v.(U), data) }}
}

var marshalers = []*marshaler{
	pair(reflect.TypeFor[interface {
		encoding.BinaryMarshaler
		encoding.BinaryUnmarshaler
	}](), encoding.BinaryMarshaler.MarshalBinary, encoding.BinaryUnmarshaler.UnmarshalBinary),
	pair(reflect.TypeFor[interface {
		encoding.TextMarshaler
		encoding.TextUnmarshaler
	}](), encoding.TextMarshaler.MarshalText, encoding.TextUnmarshaler.UnmarshalText),
	pair(reflect.TypeFor[interface {
		json.Marshaler
		json.Unmarshaler
	}](), json.Marshaler.MarshalJSON, json.Unmarshaler.UnmarshalJSON),
}

// For returns the encoding of T, or an error that names the part it would lose.
func For[T any]() (*Type, error) {
	t := reflect.TypeFor[T]()
	return (&compiler{known: map[reflect.Type]*Type{}}).compile(t, t.String())
}

type compiler struct {
	known map[reflect.Type]*Type // holds unfinished types too, for recursion
	order []reflect.Type
}

// compile reads a type's data directly where it can, and else asks its marshaler.
func (c *compiler) compile(t reflect.Type, path string) (*Type, error) {
	if w := c.known[t]; w != nil {
		return w, nil
	}
	w, mark := new(Type), len(c.order)
	c.known[t], c.order = w, append(c.order, t)
	err := c.describe(w, t, path)
	if err == nil {
		return w, nil
	}
	// What was compiled since may refer to a type that failed.
	for _, stale := range c.order[mark:] {
		delete(c.known, stale)
	}
	c.order = c.order[:mark]
	if own := marshalerOf(t); own != nil {
		return &Type{tag: 'x', own: own}, nil
	}
	return nil, err
}

func (c *compiler) describe(w *Type, t reflect.Type, path string) (err error) {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		w.tag = 'b'
	case zero.CanInt():
		w.tag = 'i'
	case zero.CanUint():
		w.tag = 'u'
	case zero.CanFloat():
		w.tag = 'f'
	case t.Kind() == reflect.String, isList(t) && t.Elem().Kind() == reflect.Uint8:
		w.tag = 's'
	case isList(t):
		w.tag = 'l'
		w.elem, err = c.compile(t.Elem(), path+"[]")
	case t.Kind() == reflect.Pointer:
		w.tag = 'p'
		w.elem, err = c.compile(t.Elem(), path)
	case t.Kind() == reflect.Map:
		w.tag = 'm'
		if w.key, err = c.compile(t.Key(), path+"[key]"); err == nil {
			w.elem, err = c.compile(t.Elem(), path+"[]")
		}
	case t.Kind() == reflect.Struct:
		w.tag = 'o'
		w.fields, err = c.fields(t, path)
	default:
		err = fmt.Errorf("%s is of kind %s", path, t.Kind())
	}
	return err
}

func isList(t reflect.Type) bool { return t.Kind() == reflect.Slice || t.Kind() == reflect.Array }

func (c *compiler) fields(t reflect.Type, path string) ([]field, error) {
	var fields []field
	for f := range t.Fields() {
		if f.Name == "_" {
			continue
		}
		at := path + "." + f.Name
		if f.Tag.Get("json") == "-" {
			return nil, fmt.Errorf(`%s is tagged json:"-"`, at)
		}
		unexported := fmt.Errorf("%s is unexported", at)
		if !f.IsExported() && !f.Anonymous {
			return nil, unexported
		}
		w, err := c.compile(f.Type, at)
		if err != nil {
			return nil, err
		}
		// Of an embedded unexported type, reflection reaches only a struct's fields.
		if !f.IsExported() && w.tag != 'o' {
			return nil, unexported
		}
		fields = append(fields, field{f.Name, f.Index[0], w})
	}
	slices.SortFunc(fields, func(a, b field) int { return strings.Compare(a.name, b.name) })
	return fields, nil
}

func marshalerOf(t reflect.Type) *marshaler {
	for _, m := range marshalers {
		if m.on(t) && !m.embeddedIn(t) {
			return m
		}
	}
	return nil
}

func (m *marshaler) on(t reflect.Type) bool { return reflect.PointerTo(t).Implements(m.methods) }

// embeddedIn reports whether t may have the methods only by promotion, in which
// case they know nothing of its other fields.
func (m *marshaler) embeddedIn(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	for f := range t.Fields() {
		if f.Anonymous && (f.Type.Implements(m.methods) || m.on(f.Type)) {
			return true
		}
	}
	return false
}
