package parse

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/internal/typemodel"
)

// Partial is a preview of a value that is still arriving. It is not a result:
// nothing has been validated, and the reply may yet be refused.
type Partial[T any] struct {
	// SoFar holds what has arrived, with zeros for the rest. Strings grow by
	// whole characters; numbers, enums and dates appear only when complete.
	// It never changes, and may be kept. It shares memory with other partials
	// of the stream, so treat it as read-only.
	SoFar T

	view *view
}

// Complete reports whether the value at path has arrived in full. A path is
// made of JSON names, indexes and map keys, as in "total", "items[2].name" and
// "scores[alpha]"; the empty path is the whole value.
func (p Partial[T]) Complete(path string) bool {
	if p.view == nil {
		return false
	}
	n, growing := p.view.route.node(), p.view
	value := n.Value(p.view.value)
	if growing.done {
		growing = nil
	}
	for path != "" {
		var m part
		if m, path = partAt(n, value, path); !m.value.IsValid() {
			return false
		}
		switch {
		case growing == nil:
		case growing.inner != nil && growing.isGrowing(m):
			growing = growing.inner
		case m.field != nil && !growing.seen.has(m.field.index):
			return false
		default:
			growing = nil
		}
		n, value = m.node, m.value
	}
	return growing == nil
}

// part is a member of a value.
type part struct {
	node  *node
	value reflect.Value // not valid if there is no such member
	field *field
	name  string // its index or key
}

// partAt returns the member of v that path starts with, and the rest of path.
func partAt(n *node, v reflect.Value, path string) (part, string) {
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		if v.IsNil() {
			return part{}, ""
		}
		v, n = v.Elem(), n.holding(v.Elem().Type())
	}
	path = strings.TrimPrefix(path, ".")
	if n.kind == typemodel.Struct {
		return fieldAt(n, v, path)
	}
	name, rest := path, ""
	if inner, ok := strings.CutPrefix(path, "["); ok {
		name, rest, _ = strings.Cut(inner, "]")
	} else if i := strings.IndexAny(path, ".["); i >= 0 {
		name, rest = path[:i], path[i:]
	}
	m := part{node: n.elem, name: name}
	if n.kind == typemodel.Any {
		m.node = n
	}
	switch v.Kind() {
	case reflect.Slice, reflect.Array:
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < v.Len() && m.node != nil {
			m.value, m.name = v.Index(i), strconv.Itoa(i)
		}
	case reflect.Map:
		if m.node != nil {
			m.value = entry(v, name)
		}
	}
	return m, rest
}

// holding returns the node of what the pointer or interface n holds.
func (n *node) holding(t reflect.Type) *node {
	for _, variant := range n.variants {
		if variant.model.Go == t {
			return variant
		}
	}
	if n.kind == typemodel.Pointer {
		return n.elem
	}
	return n
}

func fieldAt(n *node, v reflect.Value, path string) (m part, rest string) {
	for i := range n.fields {
		// A name may itself hold a dot, so the longest wins.
		after, ok := strings.CutPrefix(path, n.fields[i].name)
		if ok && (after == "" || after[0] == '.' || after[0] == '[') && (m.field == nil || len(after) < len(rest)) {
			m, rest = part{node: n.fields[i].node, field: &n.fields[i]}, after
			m.value, _ = v.FieldByIndexErr(n.model.Fields[i].Index)
		}
	}
	return m, rest
}

func entry(m reflect.Value, name string) reflect.Value {
	if key := m.Type().Key(); key.Kind() == reflect.String {
		return m.MapIndex(reflect.ValueOf(name).Convert(key))
	}
	for key, value := range m.Seq2() {
		if keyName(key) == name {
			return value
		}
	}
	return reflect.Value{}
}

func keyName(key reflect.Value) string {
	if key.Kind() == reflect.String {
		return key.String()
	}
	return fmt.Sprint(key)
}

// view is an opening as it was at one moment. It never changes.
type view struct {
	route route
	value slot.Slot
	done  bool
	count int // members complete, or bytes of a string
	seen  fieldSet
	// inner is the growing member, if value shows it; field or key says which.
	inner *view
	field *field
	key   string
}

func (v *view) storeIn(at slot.Slot) { v.route.store(at, v.value) }

func (v *view) isGrowing(m part) bool {
	switch v.route.node().kind {
	case typemodel.Struct:
		return m.field == v.field
	case typemodel.Map:
		return m.name == v.key
	}
	return m.name == strconv.Itoa(v.count)
}
