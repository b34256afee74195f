// Package shape describes a Go type to a model: as a compact output format for
// a prompt, as a JSON Schema, and as the strict schema that OpenAI accepts.
// Package parse reads replies by the same description.
//
// # Fields
//
// Names, embedding, "-", ",string" and unmarshalers follow encoding/json. A
// field is required unless it is a pointer or has omitempty or omitzero.
// Three more tags describe it:
//
//	desc:"what it means"  is shown to the model
//	alias:"a,b"           lists other keys that the parser accepts
//	enum:"a,b"            lists the allowed values; a single one is a literal
//
// A named type with the method Enum() []string is an enum wherever it appears.
// An interface needs its variants listed with [Union].
package shape

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/surecall/surecall/internal/jsonform"
	"github.com/surecall/surecall/internal/option"
	"github.com/surecall/surecall/internal/typemodel"
)

// Shape is the description of one Go type. [Of] makes it. It never changes and
// is safe for concurrent use.
type Shape typemodel.Model

// Option is a setting for [Of]. Package parse takes the same options beside
// its own, and Of passes over those, so one list serves both.
type Option = option.Option

// Of describes T. If T holds something that JSON cannot, or a bad tag, the
// error lists each problem with its path.
func Of[T any](opts ...Option) (*Shape, error) {
	var config typemodel.Config
	option.Apply(&config, opts)
	model, err := typemodel.New(reflect.TypeFor[T](), config)
	if err != nil {
		return nil, fmt.Errorf("shape: %w", err)
	}
	return (*Shape)(model), nil
}

// Union lists, by one value of each, the types that the interface I can hold.
// A variant given as a pointer is parsed as a pointer. Several calls for one
// interface add up.
//
// Give each variant a literal under a common key, such as a field tagged
// `json:"type" enum:"search"`. Without one, a reply must fit a single variant.
func Union[I any](variants ...I) Option {
	spec := typemodel.UnionSpec{Interface: reflect.TypeFor[I]()}
	for _, v := range variants {
		spec.Variants = append(spec.Variants, reflect.TypeOf(v))
	}
	return option.New(func(c *typemodel.Config) { c.Unions = append(c.Unions, spec) })
}

// OutputFormat returns the text that tells a model what to write: one line of
// instruction, which has the word "JSON", then the type in a compact notation
// with its descriptions.
func (s *Shape) OutputFormat() string { return jsonform.Format(s.root()) }

// JSONSchema returns the type's JSON Schema, in draft 2020-12. It allows no
// unknown keys, and allows null for optional fields, lists and maps.
func (s *Shape) JSONSchema() json.RawMessage { return jsonform.Schema(s.root()) }

// StrictSchema returns the schema in the subset that OpenAI's structured
// outputs accept: every property is required, and an optional one is nullable.
// The error names each part that does not fit: a root that is no struct, a
// map, a value of no fixed form, or a size past OpenAI's limits.
func (s *Shape) StrictSchema() (json.RawMessage, error) {
	schema, err := jsonform.Strict(s.root())
	if err != nil {
		return nil, fmt.Errorf("shape: %w", err)
	}
	return schema, nil
}

func (s *Shape) root() *typemodel.Type { return (*typemodel.Model)(s).Root() }
