package yamlform

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/surecall/surecall/internal/typemodel"
	"github.com/surecall/surecall/structured/eval/internal/values"
	"github.com/surecall/surecall/structured/llm"
)

// Mode says how much of a value a document must give.
type Mode int

// The modes.
const (
	// Sparse leaves an absent field zero.
	Sparse Mode = iota
	// Whole wants every required field, and holds enums to their members.
	Whole
	// Partial is Whole without required fields. It lists what was given.
	Partial
)

// maxTries bounds the search among nested unions that have no discriminator.
const maxTries = 100_000

// Decoder fills Go values from nodes.
type Decoder struct {
	Mode Mode
	// ReadMedia returns a file that the document names.
	ReadMedia func(name string) (llm.Media, error)
	// Given holds, after a Partial decoding, the path of each value.
	Given []string

	name  string
	tries int
}

var nodeType = reflect.TypeFor[*yaml.Node]()

// Decode fills what target points to, which t describes. Errors call it name.
// A field of type *yaml.Node receives its node as it is.
func (d *Decoder) Decode(n *yaml.Node, name string, t *typemodel.Type, target any) error {
	d.name = name
	return d.decode(n, t, reflect.ValueOf(target).Elem(), "")
}

func (d *Decoder) fail(n *yaml.Node, path, format string, args ...any) error {
	if path = values.Join(d.name, path); path != "" {
		format, args = "%s: "+format, append([]any{path}, args...)
	}
	return Errorf(n, format, args...)
}

func (d *Decoder) decode(n *yaml.Node, t *typemodel.Type, v reflect.Value, path string) error {
	switch {
	case t.Go == nodeType:
		v.Set(reflect.ValueOf(n))
		return nil
	case isNull(n) && n.Value == "" && d.Mode != Sparse:
		return d.fail(n, path, "the value is missing; write null if that is meant")
	case isNull(n) || t.Go == mediaType: // a leaf, whatever its kind
	case t.Kind == typemodel.Pointer:
		v.Set(reflect.New(t.Elem.Go))
		return d.decode(n, t.Elem, v.Elem(), path)
	case t.Kind == typemodel.Union:
		return d.union(n, t, v, path)
	case t.Kind == typemodel.Struct:
		return d.object(n, t, v, path)
	case t.Kind == typemodel.Map:
		return d.mapping(n, t, v, path)
	case t.Kind == typemodel.Slice || t.Kind == typemodel.Array:
		return d.list(n, t, v, path)
	}
	d.give(path)
	if err := d.leaf(n, t, v); err != nil {
		return d.fail(n, path, "%v", err)
	}
	return nil
}

func (d *Decoder) give(path string) {
	if d.Mode == Partial {
		d.Given = append(d.Given, path)
	}
}

func (d *Decoder) object(n *yaml.Node, t *typemodel.Type, v reflect.Value, path string) error {
	if n.Kind != yaml.MappingNode {
		return d.fail(n, path, "%v", wrong(n, "a mapping"))
	}
	seen := make([]bool, len(t.Fields))
	for key, value := range pairs(n) {
		i := slices.IndexFunc(t.Fields, func(f typemodel.Field) bool { return f.Name == key.Value })
		if i < 0 {
			i = slices.IndexFunc(t.Fields, func(f typemodel.Field) bool { return sameKey(f.Name, key.Value) })
		}
		if i < 0 {
			return d.fail(key, path, "unknown key %q; the keys are %s", key.Value, fieldNames(t))
		}
		f := &t.Fields[i]
		if seen[i] {
			return d.fail(key, path, "the key %q is repeated", f.Name)
		}
		seen[i] = true
		if err := d.decode(value, f.Type, settable(v, f.Index), values.Key(path, f.Name)); err != nil {
			return err
		}
	}
	for i, f := range t.Fields {
		if d.Mode == Whole && f.Required && !seen[i] {
			return d.fail(n, path, "the key %q is missing", f.Name)
		}
	}
	return nil
}

func sameKey(a, b string) bool { return a == b || typemodel.Fold(a) == typemodel.Fold(b) }

func fieldNames(t *typemodel.Type) string {
	names := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		names[i] = f.Name
	}
	return strings.Join(names, ", ")
}

// settable returns a field, and makes the embedded pointers on the way to it.
func settable(v reflect.Value, index []int) reflect.Value {
	for _, i := range index {
		if v.Kind() == reflect.Pointer {
			if v.IsNil() {
				v.Set(reflect.New(v.Type().Elem()))
			}
			v = v.Elem()
		}
		v = v.Field(i)
	}
	return v
}

func (d *Decoder) mapping(n *yaml.Node, t *typemodel.Type, v reflect.Value, path string) error {
	if n.Kind != yaml.MappingNode {
		return d.fail(n, path, "%v", wrong(n, "a mapping"))
	}
	if len(n.Content) == 0 && path != "" {
		d.give(path)
	}
	v.Set(reflect.MakeMap(t.Go))
	for key, value := range pairs(n) {
		k, elem := reflect.New(t.Key.Go).Elem(), reflect.New(t.Elem.Go).Elem()
		bare := *key
		bare.Style = 0 // JSON has to quote a key that is a number
		if err := d.scalar(&bare, t.Key, k); err != nil {
			return d.fail(key, path, "bad key: %v", err)
		}
		if v.MapIndex(k).IsValid() {
			return d.fail(key, path, "the key %q is repeated", key.Value)
		}
		if err := d.decode(value, t.Elem, elem, values.Key(path, values.KeyText(k))); err != nil {
			return err
		}
		v.SetMapIndex(k, elem)
	}
	return nil
}

func (d *Decoder) list(n *yaml.Node, t *typemodel.Type, v reflect.Value, path string) error {
	switch count := len(n.Content); {
	case n.Kind != yaml.SequenceNode:
		return d.fail(n, path, "%v", wrong(n, "a list"))
	case t.Kind == typemodel.Slice:
		v.Set(reflect.MakeSlice(t.Go, count, count))
	case count != v.Len():
		return d.fail(n, path, "want %d members, got %d", v.Len(), count)
	}
	before := len(d.Given)
	for i, child := range n.Content {
		if err := d.decode(child, t.Elem, v.Index(i), values.Index(path, i)); err != nil {
			return err
		}
	}
	if len(n.Content) == 0 {
		d.give(path)
	} else if d.Mode == Partial && len(d.Given) == before {
		return d.fail(n, path, "no member of the list gives a field")
	}
	return nil
}

// union takes the variant that a tag or the discriminator names, or else the
// only one that fits.
func (d *Decoder) union(n *yaml.Node, t *typemodel.Type, v reflect.Value, path string) error {
	if tag, local := strings.CutPrefix(n.Tag, "!"); local && !strings.HasPrefix(tag, "!") {
		i := slices.IndexFunc(t.Variants, func(variant *typemodel.Type) bool { return variant.Deref().Name() == tag })
		if i < 0 {
			return d.fail(n, path, "%s has no variant %s", t.Go, tag)
		}
		return d.variant(n, t.Variants[i], v, path)
	}
	if _, literal := member(n, t.Discriminator); literal != nil && t.Discriminator != "" {
		for _, variant := range t.Variants {
			if slices.Contains(variant.Deref().Field(t.Discriminator).Type.Enum, literal.Value) {
				return d.variant(n, variant, v, path)
			}
		}
	}
	fits, given := 0, len(d.Given)
	for _, variant := range t.Variants {
		if d.tries++; d.tries <= maxTries && d.variant(n, variant, v, path) == nil {
			fits, given = fits+1, len(d.Given)
		}
		d.Given = d.Given[:given]
	}
	if fits != 1 || d.tries > maxTries {
		return d.fail(n, path, "%d variants of %s fit; name one with a tag such as !%s", fits, t.Go, t.Variants[0].Deref().Name())
	}
	return nil
}

func (d *Decoder) variant(n *yaml.Node, t *typemodel.Type, v reflect.Value, path string) error {
	value := reflect.New(t.Go).Elem()
	err := d.decode(n, t, value, path)
	if err == nil {
		v.Set(value)
	}
	return err
}
