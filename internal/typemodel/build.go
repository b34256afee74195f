package typemodel

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"
)

// Config holds what a Go type cannot say about itself.
type Config struct {
	Unions []UnionSpec
}

// New builds the model of t. Its error lists every problem, each with its path.
func New(t reflect.Type, config Config) (*Model, error) {
	b := builder{nodes: map[reflect.Type]*Type{}, variants: map[reflect.Type][]reflect.Type{}}
	for _, spec := range config.Unions {
		b.register(spec)
	}
	root := b.node(t, t.String())
	// A recursive variant has no fields yet while its union is being built.
	for _, u := range b.unions {
		b.discriminate(u)
	}
	if err := errors.Join(b.errs...); err != nil {
		return nil, err
	}
	return &Model{root}, nil
}

type builder struct {
	nodes    map[reflect.Type]*Type
	variants map[reflect.Type][]reflect.Type
	unions   []*Type
	errs     []error
}

func (b *builder) fail(path, format string, args ...any) {
	b.errs = append(b.errs, fmt.Errorf("%s: %s", path, fmt.Sprintf(format, args...)))
}

func (b *builder) node(t reflect.Type, path string) *Type {
	if n, ok := b.nodes[t]; ok {
		return n
	}
	n := &Type{Kind: kindOf(t), Go: t}
	b.nodes[t] = n
	b.fill(n, path)
	return n
}

func (b *builder) fill(n *Type, path string) {
	t := n.Go
	switch n.Kind {
	case 0:
		b.fail(path, "type %s has no JSON form; change it, or skip the field with `json:\"-\"`", t)
	case Any:
		b.fillInterface(n, path)
	case Pointer:
		n.Elem = b.node(t.Elem(), path)
	case Slice, Array:
		n.Elem = b.node(t.Elem(), path+"[]")
	case Map:
		n.Key = b.mapKey(t.Key(), path)
		n.Elem = b.node(t.Elem(), path+"[*]")
	case Struct:
		b.fillStruct(n, path)
	case Unmarshaler:
		if b.declaredEnum(n, path); n.Enum == nil {
			n.Written = b.written(t)
		}
	default:
		b.declaredEnum(n, path)
	}
}

func (b *builder) mapKey(t reflect.Type, path string) *Type {
	key := &Type{Kind: plainKind(t), Go: t}
	if implements[encoding.TextUnmarshaler](t) {
		key.Kind = Text
	}
	switch key.Kind {
	case String, Int, Uint, Text:
		b.declaredEnum(key, path)
	default:
		b.fail(path, "map key %s is not a string, an integer or an encoding.TextUnmarshaler", t)
	}
	return key
}

// kindOf returns 0 for a type that JSON cannot hold.
func kindOf(t reflect.Type) Kind {
	switch {
	case t == reflect.TypeFor[time.Time]():
		return Time
	case t == reflect.TypeFor[json.Number]():
		return Number
	case t == reflect.TypeFor[json.RawMessage]():
		return Raw
	case implements[json.Unmarshaler](t):
		return Unmarshaler
	case implements[encoding.TextUnmarshaler](t):
		return Text
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && kindOf(t.Elem()) == Uint:
		return Bytes
	}
	return plainKind(t)
}

// plainKind is the kind of t when its methods are left aside.
func plainKind(t reflect.Type) Kind {
	switch t.Kind() {
	case reflect.Bool:
		return Bool
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return Int
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		return Uint
	case reflect.Float32, reflect.Float64:
		return Float
	case reflect.String:
		return String
	case reflect.Interface:
		return Any
	case reflect.Slice:
		return Slice
	case reflect.Array:
		return Array
	case reflect.Map:
		return Map
	case reflect.Struct:
		return Struct
	case reflect.Pointer:
		if !endless(t, reflect.Pointer) {
			return Pointer
		}
	}
	return 0
}

// endless reports whether following Elem through types of the given kinds
// never reaches another kind, as in `type P *P`.
func endless(t reflect.Type, kinds ...reflect.Kind) bool {
	seen := map[reflect.Type]bool{}
	for ; slices.Contains(kinds, t.Kind()); t = t.Elem() {
		if seen[t] {
			return true
		}
		seen[t] = true
	}
	return false
}

func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}
