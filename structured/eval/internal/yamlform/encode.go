package yamlform

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/surecall/surecall/internal/typemodel"
	"github.com/surecall/surecall/structured/eval/internal/values"
	"github.com/surecall/surecall/structured/llm"
)

// Encoder turns Go values into nodes. What JSON would leave out, it leaves out
// too: to be sure of a value, decode it again and compare.
type Encoder struct {
	// Files holds the media that the nodes name, by relative path.
	Files map[string][]byte

	err error
}

// Encode returns the node of what source points to, which t describes and which
// has no cycle.
func (e *Encoder) Encode(t *typemodel.Type, source any) (*yaml.Node, error) {
	n := e.encode(t, reflect.ValueOf(source).Elem())
	return n, e.err
}

func (e *Encoder) encode(t *typemodel.Type, v reflect.Value) *yaml.Node {
	switch t.Go {
	case nodeType:
		return v.Interface().(*yaml.Node)
	case mediaType:
		return e.media(v.Interface().(llm.Media))
	case durationType:
		return text(fmt.Sprint(v))
	}
	switch t.Kind {
	case typemodel.Pointer, typemodel.Union:
		return e.indirect(t, v)
	case typemodel.Struct:
		return e.object(t, v)
	case typemodel.Map:
		return mapNode(v, func(v reflect.Value) *yaml.Node { return e.encode(t.Elem, v) })
	case typemodel.Slice, typemodel.Array:
		return listNode(v, func(v reflect.Value) *yaml.Node { return e.encode(t.Elem, v) })
	case typemodel.Bytes:
		return e.file(v.Bytes())
	case typemodel.Raw, typemodel.Unmarshaler, typemodel.Text, typemodel.Time:
		return e.marshaled(v)
	}
	return e.untyped(v)
}

func (e *Encoder) indirect(t *typemodel.Type, v reflect.Value) *yaml.Node {
	if v.IsNil() {
		return plain("null")
	}
	if t.Kind == typemodel.Pointer {
		return e.encode(t.Elem, v.Elem())
	}
	i := slices.IndexFunc(t.Variants, func(variant *typemodel.Type) bool { return variant.Go == v.Elem().Type() })
	if i < 0 {
		e.err = fmt.Errorf("%s is not a listed variant of %s", v.Elem().Type(), t.Go)
		return plain("null")
	}
	n := e.encode(t.Variants[i], v.Elem())
	if name := t.Variants[i].Deref().Name(); name != "" {
		n.Tag = "!" + name
	}
	return n
}

func (e *Encoder) object(t *typemodel.Type, v reflect.Value) *yaml.Node {
	n := &yaml.Node{Kind: yaml.MappingNode}
	for _, f := range t.Fields {
		// A zero inside an embedded pointer is kept: it tells the pointer from nil.
		if field, err := v.FieldByIndexErr(f.Index); err == nil && (!field.IsZero() || len(f.Index) > 1 && f.Type.Kind != typemodel.Bytes) {
			add(n, f.Name, e.encode(f.Type, field))
		}
	}
	return n
}

// marshaled writes a value that has a form of its own.
func (e *Encoder) marshaled(v reflect.Value) *yaml.Node {
	addressed := reflect.New(v.Type()) // so that methods on the pointer count
	addressed.Elem().Set(v)
	var value any
	data, err := json.Marshal(addressed.Interface())
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		err = decoder.Decode(&value)
	}
	if err != nil {
		e.err = fmt.Errorf("a %s cannot be written as JSON", v.Type()) // err may quote the value
	}
	return e.untyped(reflect.ValueOf(value))
}

func (e *Encoder) untyped(v reflect.Value) *yaml.Node {
	switch kind := v.Kind(); {
	case !v.IsValid():
		return plain("null")
	case kind == reflect.Interface:
		return e.untyped(v.Elem())
	case v.Type() == reflect.TypeFor[json.Number]():
		if jsonNumber.MatchString(v.String()) {
			return plain(v.String())
		}
		return text(v.String())
	case kind == reflect.String:
		return text(v.String())
	case kind == reflect.Bool:
		return plain(strconv.FormatBool(v.Bool()))
	case v.CanInt():
		return plain(strconv.FormatInt(v.Int(), 10))
	case v.CanUint():
		return plain(strconv.FormatUint(v.Uint(), 10))
	case v.CanFloat():
		return plain(formatFloat(v))
	case kind == reflect.Map:
		return mapNode(v, e.untyped)
	case kind == reflect.Slice:
		return listNode(v, e.untyped)
	}
	return e.marshaled(v)
}

func formatFloat(v reflect.Value) string {
	s := strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	switch {
	case strings.ContainsAny(s, "NI"):
		return strings.NewReplacer("NaN", ".nan", "+Inf", ".inf", "Inf", ".inf").Replace(s)
	case !strings.ContainsAny(s, ".e"):
		return s + ".0"
	}
	return s
}

func mapNode(v reflect.Value, encode func(reflect.Value) *yaml.Node) *yaml.Node {
	n := &yaml.Node{Kind: yaml.MappingNode}
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(values.KeyText(a), values.KeyText(b)) })
	for _, key := range keys {
		add(n, values.KeyText(key), encode(v.MapIndex(key)))
	}
	return n
}

func listNode(v reflect.Value, encode func(reflect.Value) *yaml.Node) *yaml.Node {
	n := &yaml.Node{Kind: yaml.SequenceNode}
	for i := range v.Len() {
		n.Content = append(n.Content, encode(v.Index(i)))
	}
	return n
}

func add(n *yaml.Node, key string, value *yaml.Node) { n.Content = append(n.Content, text(key), value) }
