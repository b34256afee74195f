package jsonschema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	engine "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// A violation is one keyword that a value breaks. It is itself an ErrorKind,
// so that a gate can hand it back to the engine.
type violation struct {
	engine.ErrorKind
	path     []string // keys and indexes
	location string   // of the subschema
}

// firstViolation picks one of the engine's errors, whose order is random: the
// first by path, an object before its members.
func firstViolation(err *engine.ValidationError) *violation {
	switch k := err.ErrorKind.(type) {
	case *violation:
		return &violation{k.ErrorKind, slices.Concat(err.InstanceLocation, k.path), k.location}
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		var first *violation
		for _, cause := range err.Causes {
			if v := firstViolation(cause); first == nil || v.before(first) {
				first = v
			}
		}
		return first
	case *kind.AnyOf, *kind.OneOf:
		if v := intendedBranch(err); v != nil {
			return v
		}
	}
	return &violation{err.ErrorKind, err.InstanceLocation, err.SchemaURL}
}

// intendedBranch returns the fault inside a value that has the type of only
// one alternative, as with an object that may also be null.
func intendedBranch(err *engine.ValidationError) *violation {
	var intended *violation
	for _, cause := range err.Causes {
		v := firstViolation(cause)
		_, _, member := v.describe()
		_, wrongType := v.ErrorKind.(*kind.Type)
		inside := len(v.path) > len(err.InstanceLocation) || member != ""
		switch {
		case inside && intended == nil:
			intended = v
		case inside || !wrongType:
			return nil
		}
	}
	return intended
}

func (v *violation) before(other *violation) bool {
	if order := slices.CompareFunc(v.path, other.path, compareTokens); order != 0 {
		return order < 0
	}
	text, keyword, member := v.describe()
	otherText, otherKeyword, otherMember := other.describe()
	// In reverse, so that "type" and "required" come before lesser faults.
	return cmp.Or(cmp.Compare(otherKeyword, keyword), cmp.Compare(member, otherMember), cmp.Compare(text, otherText)) < 0
}

// compareTokens puts indexes in numeric order, before keys in lexical order.
func compareTokens(a, b string) int {
	rank := func(token string) uint {
		if strings.TrimLeft(token, "0123456789") == "" {
			return uint(len(token))
		}
		return ^uint(0)
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}

// printPath spells the path within value. A key is printed only where a schema
// that applies to its object names it; any other came from the data.
func (v *violation) printPath(value any, root *node) string {
	var path strings.Builder
	schemas := []*node{root}
	for _, token := range v.path {
		_, isArray := value.([]any)
		var named bool
		schemas, named = stepInto(schemas, token, isArray)
		switch {
		case isArray:
			path.WriteString("[" + token + "]")
		case named:
			path.WriteString(keySegment(token))
		default:
			path.WriteString(unnamedKey)
		}
		value = child(value, token)
	}
	_, _, member := v.describe()
	return strings.TrimPrefix(path.String()+member, ".")
}

const unnamedKey = "[*]"

func keySegment(key string) string {
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return strings.ContainsRune(`.[]":`, r) || r <= ' ' }) {
		return "[" + strconv.Quote(key) + "]"
	}
	return "." + key
}

// stepInto returns the schemas that may apply to a member or item, and whether one names it.
func stepInto(schemas []*node, token string, isArray bool) (next []*node, named bool) {
	for _, n := range applicable(schemas) {
		_, listed := n.schema.Properties[token]
		named = named || listed || slices.Contains(n.schema.Required, token)
		for _, e := range n.edges {
			var applies bool
			switch e.reach {
			case oneItem, everyItem:
				applies = isArray
			case everyMember:
				applies = !isArray
			case oneMember:
				applies = !isArray && (e.name == nil && !listed || e.name != nil && *e.name == token)
			}
			if applies {
				next = append(next, e.to)
			}
		}
	}
	return next, named
}
