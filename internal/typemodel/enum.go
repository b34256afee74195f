package typemodel

import (
	"reflect"
	"slices"
	"strconv"
)

type enumerator interface{ Enum() []string }

// declaredEnum fills n.Enum from the type's own Enum method, if it has one.
func (b *builder) declaredEnum(n *Type, path string) {
	if e, ok := reflect.TypeAssert[enumerator](reflect.New(n.Go)); ok {
		b.setEnum(n, slices.Clone(e.Enum()), path)
	}
}

// narrow applies an enum tag to a copy of n, or of the members of n.
func (b *builder) narrow(n *Type, members []string, path string) *Type {
	// Asking the Go type keeps clear of nodes that are still being built.
	if endless(n.Go, reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map) {
		b.fail(path, "type %s cannot be an enum", n.Go)
		return n
	}
	narrowed := *n
	switch n.Kind {
	case Pointer, Slice, Array, Map:
		narrowed.Elem = b.narrow(b.node(n.Go.Elem(), path), members, path)
	default:
		for _, member := range members {
			if n.Enum != nil && !slices.Contains(n.Enum, member) {
				b.fail(path, "enum member %q is not one of %s's", member, n.Go)
			}
		}
		b.setEnum(&narrowed, members, path)
	}
	return &narrowed
}

func (b *builder) setEnum(n *Type, members []string, path string) {
	switch n.Kind {
	case String, Text, Unmarshaler, Int, Uint, Bool:
	default:
		b.fail(path, "type %s cannot be an enum; use a string, an integer or a bool", n.Go)
		return
	}
	if len(members) == 0 {
		b.fail(path, "enum %s has no members", n.Go)
	}
	seen := make(map[string]bool, len(members))
	for _, member := range members {
		switch {
		case seen[member]:
			b.fail(path, "enum member %q is listed twice", member)
		case !spells(n, member):
			b.fail(path, "enum member %q is no value of %s; use a string type, or give it an UnmarshalText method", member, n.Go)
		}
		seen[member] = true
	}
	n.Enum = members
}

// spells reports whether member is how JSON writes a value of n.
func spells(n *Type, member string) bool {
	switch n.Kind {
	case Int:
		i, err := strconv.ParseInt(member, 10, n.Go.Bits())
		return err == nil && strconv.FormatInt(i, 10) == member
	case Uint:
		u, err := strconv.ParseUint(member, 10, n.Go.Bits())
		return err == nil && strconv.FormatUint(u, 10) == member
	case Bool:
		return member == "true" || member == "false"
	}
	return true
}
