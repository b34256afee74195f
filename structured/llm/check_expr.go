package llm

import (
	"reflect"
	"slices"
	"strings"
	tparse "text/template/parse"
)

var (
	boolType   = reflect.TypeFor[bool]()
	intType    = reflect.TypeFor[int]()
	stringType = reflect.TypeFor[string]()
)

// arity holds the least and the most arguments of each function; -1 is no limit.
var arity = map[string][2]int{
	"outputFormat": {0, 0}, "role": {1, 1}, "image": {1, 1}, "file": {1, 1},
	"and": {1, -1}, "or": {1, -1}, "not": {1, 1}, "len": {1, 1}, "index": {1, -1}, "slice": {1, 4},
	"call": {1, -1}, "printf": {1, -1},
	"eq": {2, -1}, "ne": {2, 2}, "lt": {2, 2}, "le": {2, 2}, "gt": {2, 2}, "ge": {2, 2},
}

func (c *checker) pipeline(pipe *tparse.PipeNode, dot reflect.Type, printed bool) reflect.Type {
	t := c.commands(pipe, dot, printed)
	c.declare(pipe, t)
	return t
}

func (c *checker) commands(pipe *tparse.PipeNode, dot reflect.Type, printed bool) (result reflect.Type) {
	for i, cmd := range pipe.Cmds {
		var args []reflect.Type
		for _, arg := range cmd.Args[1:] {
			args = append(args, c.operand(arg, dot, nil))
		}
		if i > 0 {
			args = append(args, result)
		}
		if id, ok := cmd.Args[0].(*tparse.IdentifierNode); ok {
			result = c.function(id, cmd.Args[1:], args, printed && i == len(pipe.Cmds)-1)
		} else {
			result = c.operand(cmd.Args[0], dot, args)
		}
	}
	return result
}

func (c *checker) operand(node tparse.Node, dot reflect.Type, args []reflect.Type) reflect.Type {
	var t reflect.Type
	var names []string
	switch n := node.(type) {
	case *tparse.IdentifierNode:
		return c.function(n, nil, args, false)
	case *tparse.DotNode:
		t = dot
	case *tparse.FieldNode:
		t, names = dot, n.Ident
	case *tparse.VariableNode:
		t, names = c.variable(n).typ, n.Ident[1:]
	case *tparse.ChainNode:
		t, names = c.operand(n.Node, dot, nil), n.Field
	case *tparse.PipeNode:
		t = c.pipeline(n, dot, false)
	case *tparse.StringNode:
		t = stringType
	case *tparse.BoolNode:
		t = boolType
	case *tparse.NumberNode:
		if t = intType; !n.IsInt || strings.Contains(n.Text, ".") {
			t = reflect.TypeFor[float64]()
		}
	}
	if len(names) == 0 && len(args) > 0 {
		c.fail(node, "%s is not a function", node)
	}
	for i, name := range names {
		if i == len(names)-1 {
			return c.member(node, t, name, args)
		}
		t = c.member(node, t, name, nil)
	}
	return t
}

// member returns the type of a field, a method's result or a map's entry.
func (c *checker) member(at tparse.Node, t reflect.Type, name string, args []reflect.Type) reflect.Type {
	if t == nil {
		return nil
	}
	t = deref(t)
	if m, ok := reflect.PointerTo(t).MethodByName(name); ok {
		return c.call(at, name, m.Type, 1, args)
	}
	var found reflect.Type
	switch t.Kind() {
	case reflect.Interface:
		return nil
	case reflect.Struct:
		if f, ok := t.FieldByName(name); ok && f.IsExported() {
			found = f.Type
		}
	case reflect.Map:
		if stringType.AssignableTo(t.Key()) {
			found = t.Elem()
		}
	}
	if found == nil {
		c.fail(at, "%s has no exported field or method %s", t, name)
	} else if len(args) > 0 {
		c.fail(at, "%s is not a method, so it takes no arguments", name)
	}
	return known(found)
}

// call checks a call of fn, whose first parameters are its receivers.
func (c *checker) call(at tparse.Node, name string, fn reflect.Type, receivers int, args []reflect.Type) reflect.Type {
	fixed := fn.NumIn() - receivers
	if fn.IsVariadic() {
		fixed--
	}
	if len(args) < fixed || len(args) > fixed && !fn.IsVariadic() {
		c.fail(at, "wrong number of arguments for %s", name)
	}
	for i, arg := range args[:min(fixed, len(args))] {
		// A constant becomes any type of its family, and any kind of number.
		want := fn.In(i + receivers)
		if a, b := familyOf(arg), familyOf(want); a != b && a != "" && b != "" && (!isNumber(a) || !isNumber(b)) {
			c.fail(at, "argument %d of %s must be a %s, not a %s", i+1, name, want, arg)
		}
	}
	if fn.NumOut() == 1 || fn.NumOut() == 2 && fn.Out(1) == reflect.TypeFor[error]() {
		return known(fn.Out(0))
	}
	c.fail(at, "%s must return a value, or a value and an error", name)
	return nil
}

// function checks a call of one of our functions or of text/template's own.
// alone says that its result goes straight to the output.
func (c *checker) function(id *tparse.IdentifierNode, written []tparse.Node, args []reflect.Type, alone bool) reflect.Type {
	name := id.Ident
	if n, ok := arity[name]; ok && (len(args) < n[0] || n[1] >= 0 && len(args) > n[1]) {
		c.fail(id, "wrong number of arguments for %s", name)
		return nil
	}
	switch name {
	case "role", "image", "file":
		c.marker(id, written, args[0], alone)
	case "and", "or":
		if len(slices.Compact(args)) > 1 {
			return nil
		}
		return args[0]
	case "eq", "ne", "lt", "le", "gt", "ge":
		for _, other := range args[1:] {
			if a, b := familyOf(args[0]), familyOf(other); a != b && a != "" && b != "" {
				c.fail(id, "%s cannot compare %s with %s", name, args[0], other)
			}
		}
		return boolType
	case "not":
		return boolType
	case "len":
		c.element(id, args[0])
		return intType
	case "slice":
		if elem := c.element(id, args[0]); elem != nil && deref(args[0]).Kind() == reflect.Array {
			return reflect.SliceOf(elem)
		}
		return args[0]
	case "index":
		t := args[0]
		for range args[1:] {
			t = c.element(id, t)
		}
		return t
	case "call":
		if args[0] != nil && args[0].Kind() == reflect.Func {
			return c.call(id, "the function", args[0], 0, args[1:])
		} else if args[0] != nil {
			c.fail(id, "cannot call %s", args[0])
		}
		return nil
	}
	return stringType
}

// marker checks role, image and file, which shape the messages.
func (c *checker) marker(id *tparse.IdentifierNode, written []tparse.Node, arg reflect.Type, alone bool) {
	if !alone {
		c.fail(id, "%s has no value: write it as an action of its own", id)
	}
	if id.Ident != "role" {
		if arg != nil && !isMedia(deref(arg)) {
			c.fail(id, "%s got a %s, %s", id, arg, mediaWanted)
		}
		return
	}
	for _, node := range written {
		if s, ok := node.(*tparse.StringNode); ok && slices.Contains([]Role{System, Developer, User, Assistant}, Role(s.Text)) {
			return
		}
	}
	c.fail(id, `role must be followed by "system", "developer", "user" or "assistant", in quotes: an input cannot choose it`)
}

func (c *checker) element(id *tparse.IdentifierNode, t reflect.Type) reflect.Type {
	if t == nil {
		return nil
	}
	switch t = deref(t); t.Kind() {
	case reflect.Slice, reflect.Array, reflect.Map, reflect.Chan:
		return known(t.Elem())
	case reflect.String:
		return reflect.TypeFor[byte]()
	}
	c.fail(id, "%s does not apply to %s", id, t)
	return nil
}

// known returns t, or nil for an interface, whose value can have more members.
func known(t reflect.Type) reflect.Type {
	if t == nil || t.Kind() == reflect.Interface {
		return nil
	}
	return t
}

func deref(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer && t.Elem() != t {
		t = t.Elem()
	}
	return t
}

// familyOf groups the basic types as comparisons do, and is "" for the rest.
func familyOf(t reflect.Type) string {
	if t == nil {
		return ""
	}
	switch k := t.Kind(); {
	case k == reflect.Bool || k == reflect.String:
		return k.String()
	case k >= reflect.Int && k <= reflect.Uintptr:
		return "integer"
	case k == reflect.Float32 || k == reflect.Float64:
		return "float"
	}
	return ""
}

func isNumber(family string) bool { return family == "integer" || family == "float" }
