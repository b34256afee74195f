package typemodel

import (
	"maps"
	"reflect"
	"slices"
)

// UnionSpec names the types that an interface can hold. A nil variant stands
// for a nil value given by the user.
type UnionSpec struct {
	Interface reflect.Type
	Variants  []reflect.Type
}

// register adds a union's variants to those already known for its interface.
func (b *builder) register(spec UnionSpec) {
	path := "Union[" + spec.Interface.String() + "]"
	if spec.Interface.Kind() != reflect.Interface {
		b.fail(path, "not an interface; name the one that the variants implement, as in Union[Action](Search{}, Reply{})")
		return
	}
	if len(spec.Variants) == 0 {
		b.fail(path, "no variants; give one value of each")
	}
	for i, v := range spec.Variants {
		switch {
		case v == nil:
			b.fail(path, "variant %d is nil; give a value of its type", i+1)
		case slices.Contains(spec.Variants[:i], v):
			b.fail(path, "variant %s is listed twice", v)
		case !slices.Contains(b.variants[spec.Interface], v):
			b.variants[spec.Interface] = append(b.variants[spec.Interface], v)
		}
	}
}

func (b *builder) fillInterface(n *Type, path string) {
	variants := b.variants[n.Go]
	if len(variants) == 0 {
		if n.Go.NumMethod() > 0 {
			b.fail(path, "interface %s has no variants; list them with shape.Union[%s](...)", n.Go, n.Go)
		}
		return
	}
	n.Kind = Union
	b.unions = append(b.unions, n)
	for _, v := range variants {
		n.Variants = append(n.Variants, b.node(v, path+".("+v.String()+")"))
	}
}

func (b *builder) discriminate(u *Type) {
	path := "Union[" + u.Go.String() + "]"
	for i, v := range u.Variants {
		if v.Deref().Kind == Union {
			b.fail(path, "variant %s points to an interface; list that one's variants instead", v.Go)
		}
		own := literals(v.Deref())
		for _, earlier := range u.Variants[:i] {
			if len(own) > 0 && maps.Equal(own, literals(earlier.Deref())) {
				b.fail(path, "variants %s and %s have the same literals; give each its own enum tag", earlier.Go, v.Go)
			}
		}
	}
	for _, f := range u.Variants[0].Deref().Fields {
		if separates(f.Name, u.Variants) {
			u.Discriminator = f.Name
			return
		}
	}
}

func literals(t *Type) map[string]string {
	found := map[string]string{}
	for _, f := range t.Fields {
		if len(f.Type.Enum) == 1 {
			found[f.Name] = f.Type.Enum[0]
		}
	}
	return found
}

// separates reports whether the named field's value always selects one variant.
func separates(name string, variants []*Type) bool {
	taken := map[string]bool{}
	for _, v := range variants {
		f := v.Deref().Field(name)
		if f == nil || !f.Required || f.Type.Enum == nil {
			return false
		}
		for _, member := range f.Type.Enum {
			if taken[member] {
				return false
			}
			taken[member] = true
		}
	}
	return true
}
