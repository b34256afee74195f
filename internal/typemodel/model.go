// Package typemodel reads a Go type once into the graph from which the prompt
// text, the JSON Schemas and the parser are all made, so that they agree.
//
// A model never changes after [New] returns it.
package typemodel

import (
	"reflect"
	"strings"
	"unicode"
)

// Kind says how a type is written in JSON and stored in Go.
type Kind uint8

// The kinds of type.
const (
	Bool        Kind = iota + 1
	Int              // any signed integer
	Uint             // any unsigned integer
	Float            // float32 or float64
	String           // any string type but json.Number
	Number           // json.Number
	Time             // time.Time
	Bytes            // a byte slice, written in base64
	Raw              // json.RawMessage
	Any              // an empty interface with no union registered
	Unmarshaler      // a pointer to it is a json.Unmarshaler
	Text             // a pointer to it is an encoding.TextUnmarshaler only
	Pointer          // see Elem
	Slice            // see Elem
	Array            // see Elem; the length is Go.Len()
	Map              // see Key and Elem
	Struct           // see Fields
	Union            // an interface; see Variants
)

// Type is a node of the model. Uses of one Go type share one node, except
// where an enum tag narrows it, and a recursive type is a cycle.
type Type struct {
	Kind Kind
	Go   reflect.Type

	// Enum lists the allowed values, if they are limited; a single one makes a
	// literal. It can be set for String, Text and Unmarshaler, whose values
	// are then JSON strings, and for Int, Uint and Bool, spelled as in JSON.
	Enum []string

	// Written is a form that an Unmarshaler is known to read, or nil. It guides
	// the model; the unmarshaler alone decides what it accepts.
	Written *Type

	Elem   *Type
	Key    *Type   // of kind String, Int, Uint or Text
	Fields []Field // in the order encoding/json writes them

	// Variants are a union's types, as registered: a Pointer if the user gave one.
	Variants []*Type
	// Discriminator names a required field that every variant has, with an
	// Enum that shares no value with another variant's. It is empty if there
	// is no such field; variants are then told apart by what fits.
	Discriminator string
}

// Field is a member of a struct's JSON object.
type Field struct {
	Name        string
	Aliases     []string // no alias folds to another field's name or alias
	Description string
	Type        *Type
	// Index leads to the field as in reflect.Value.FieldByIndex. It can pass
	// through embedded pointers, which are all settable.
	Index []int
	// Quoted is the ",string" option, where encoding/json honours it.
	Quoted   bool
	Required bool
	// Needs lists, by position in Fields, the fields that become required once
	// this one is given. An embedded pointer is optional as a whole: giving
	// part of it must not fill the rest with zeros.
	Needs []int
}

// Model is the model of one root type.
type Model struct{ root *Type }

// Root returns the type that the model was made from.
func (m *Model) Root() *Type { return m.root }

// Name returns the Go type's name without package or type arguments, or ""
// if it has none.
func (t *Type) Name() string {
	name, _, _ := strings.Cut(t.Go.Name(), "[")
	return name
}

// Deref returns the type behind any pointers.
func (t *Type) Deref() *Type {
	for t.Kind == Pointer {
		t = t.Elem
	}
	return t
}

// Field returns the field with exactly this name, or nil.
func (t *Type) Field(name string) *Field {
	for i := range t.Fields {
		if t.Fields[i].Name == name {
			return &t.Fields[i]
		}
	}
	return nil
}

// Fold returns the form in which keys and enum members are compared: lower
// case, without spaces, hyphens and underscores. Two field names or two enum
// members may fold alike; then only their exact spellings tell them apart.
func Fold(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, s)
}
