package structtag

import (
	"crypto/rand"
	"reflect"
	"strconv"
	"strings"
)

// anyKey stands for a map key, which is data.
const anyKey = "[*]"

// paths turns the engine's namespaces into JSON paths. The engine writes map
// keys into them unescaped, so each field name is fenced with a random token
// that no key can imitate, and whatever lies outside the fences is distrusted.
type paths struct{ fence string }

func newPaths() paths { return paths{rand.Text()} }

// mark returns the name under which the engine knows a field.
func (p paths) mark(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	switch {
	case name == "" && f.Anonymous && deref(f.Type).Kind() == reflect.Struct:
		// Its fields belong to the outer object.
	case name == "" || f.Tag.Get("json") == "-":
		name = f.Name
	}
	return p.fence + strconv.Itoa(listLevels(f.Type)) + ":" + name + p.fence
}

// read returns the path of a namespace within a value of type root.
func (p paths) read(namespace string, root reflect.Type) string {
	parts := strings.Split(namespace, p.fence)
	path := subscripts(parts[0], listLevels(root))
	for i := 1; i+1 < len(parts); i += 2 {
		count, name, _ := strings.Cut(parts[i], ":")
		lists, _ := strconv.Atoi(count) // mark wrote it
		if name != "" && path != "" {
			path += "."
		}
		path += name + subscripts(parts[i+1], lists)
	}
	return path
}

// subscripts keeps the leading subscripts that are known to be list indexes
// and hides the rest.
func subscripts(text string, lists int) string {
	rest := text
	for ; lists > 0 && strings.HasPrefix(rest, "["); lists-- {
		_, rest, _ = strings.Cut(rest, "]")
	}
	kept := text[:len(text)-len(rest)]
	if strings.HasPrefix(rest, "[") {
		return kept + anyKey
	}
	return kept
}

// listLevels counts the lists directly inside one another at the top of t.
func listLevels(t reflect.Type) int {
	_, levels := members(t)
	for n := range levels {
		if t = deref(t); t.Kind() == reflect.Map {
			return n
		}
		t = t.Elem()
	}
	return levels
}

// members returns the type inside all of t's pointers, lists and maps, and the
// number of lists and maps around it.
func members(t reflect.Type) (inner reflect.Type, levels int) {
	seen := map[reflect.Type]bool{}
	for t = deref(t); isCollection(t) && !seen[t]; t = deref(t.Elem()) {
		seen[t] = true
		levels++
	}
	return t, levels
}

func isCollection(t reflect.Type) bool {
	return t.Kind() == reflect.Slice || t.Kind() == reflect.Array || t.Kind() == reflect.Map
}

func deref(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer && t.Elem() != t {
		t = t.Elem()
	}
	return t
}
