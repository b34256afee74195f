package typemodel

import (
	"encoding"
	"encoding/json"
	"maps"
	"reflect"
)

// written finds a form that the json.Unmarshaler t reads, or returns nil. A
// type that marshals itself is taken to read what it writes. Any other must
// show that it reads its plain form, since it may expect something else.
func (b *builder) written(t reflect.Type) *Type {
	text, readsBack := probe(t)
	switch {
	case text == nil:
	case implements[json.Marshaler](t) || implements[encoding.TextMarshaler](t):
		return b.scalarLike(text)
	case readsBack:
		trial := builder{nodes: maps.Clone(b.nodes), variants: b.variants}
		plain := &Type{Kind: plainKind(t), Go: t}
		if trial.fill(plain, ""); len(trial.errs) == 0 {
			b.nodes, b.unions = trial.nodes, append(b.unions, trial.unions...)
			return plain
		}
	}
	return nil
}

func (b *builder) scalarLike(text []byte) *Type {
	switch text[0] {
	case '{', '[', 'n':
		return nil
	case '"':
		return b.node(reflect.TypeFor[string](), "")
	case 't', 'f':
		return b.node(reflect.TypeFor[bool](), "")
	}
	return b.node(reflect.TypeFor[json.Number](), "")
}

// probe marshals the zero value of t and unmarshals the text again.
func probe(t reflect.Type) (text []byte, readsBack bool) {
	// Not every type's methods expect its zero value.
	defer func() { _ = recover() }()
	zero := reflect.New(t).Interface()
	text, err := json.Marshal(zero)
	return text, err == nil && json.Unmarshal(text, zero) == nil
}
