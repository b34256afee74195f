package llm

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"text/template"
	tparse "text/template/parse"
)

// checker finds the mistakes that text/template would meet only while
// executing, by walking every branch with types in place of values. A nil type
// is one that is known only at run time.
type checker struct {
	set      *template.Template
	seen     map[invocation]bool
	problems []string

	tree *tparse.Tree
	vars []variable
}

type invocation struct {
	name string
	dot  reflect.Type
}

type variable struct {
	name string
	typ  reflect.Type
}

// noArgument is the dot of a template that is called without one.
type noArgument struct{}

func checkTemplates(root *template.Template, input reflect.Type) error {
	c := &checker{set: root, seen: map[invocation]bool{}}
	c.template(root, known(input))
	all := root.Templates()
	slices.SortFunc(all, func(a, b *template.Template) int { return strings.Compare(a.Name(), b.Name()) })
	for _, t := range all {
		c.template(t, nil)
	}
	if len(c.problems) > 0 {
		return errors.New(strings.Join(c.problems, "\n"))
	}
	return nil
}

func (c *checker) fail(at tparse.Node, format string, args ...any) {
	place, _ := c.tree.ErrorContext(at)
	if problem := place + ": " + fmt.Sprintf(format, args...); !slices.Contains(c.problems, problem) {
		c.problems = append(c.problems, problem)
	}
}

func (c *checker) template(t *template.Template, dot reflect.Type) {
	call := invocation{t.Name(), dot}
	if c.seen[call] {
		return
	}
	c.seen[call] = true
	tree, vars := c.tree, c.vars
	c.tree, c.vars = t.Tree, []variable{{"$", dot}}
	c.list(t.Root, dot)
	c.tree, c.vars = tree, vars
}

func (c *checker) list(list *tparse.ListNode, dot reflect.Type) {
	if list == nil {
		return
	}
	defer c.leave(len(c.vars))
	for i, node := range list.Nodes {
		switch n := node.(type) {
		case *tparse.ActionNode:
			c.action(n, dot)
			if calledLast(n.Pipe) == "role" {
				trimAround(list.Nodes, i)
			}
		case *tparse.IfNode:
			c.branch(&n.BranchNode, dot)
		case *tparse.WithNode:
			c.branch(&n.BranchNode, dot)
		case *tparse.RangeNode:
			c.branch(&n.BranchNode, dot)
		case *tparse.TemplateNode:
			arg := reflect.TypeFor[noArgument]()
			if n.Pipe != nil {
				arg = c.pipeline(n.Pipe, dot, false)
			}
			if t := c.set.Lookup(n.Name); t != nil {
				c.template(t, arg)
			} else {
				c.fail(n, "no template is named %q", n.Name)
			}
		}
	}
}

func (c *checker) leave(scope int) { c.vars = c.vars[:scope] }

func (c *checker) action(n *tparse.ActionNode, dot reflect.Type) {
	printed := len(n.Pipe.Decl) == 0
	t := c.pipeline(n.Pipe, dot, printed)
	if !printed || t == nil {
		return
	}
	switch t = deref(t); {
	case t == mediaType || isMedia(t) && !reflect.PointerTo(t).Implements(reflect.TypeFor[fmt.Stringer]()):
		c.fail(n, `%s cannot be printed: use image or file, or printf "%%s" for text`, t)
	case t.Kind() == reflect.Func || t.Kind() == reflect.Chan || t == reflect.TypeFor[noArgument]():
		c.fail(n, "%s cannot be printed", t)
	}
}

func (c *checker) branch(n *tparse.BranchNode, dot reflect.Type) {
	defer c.leave(len(c.vars))
	t := c.commands(n.Pipe, dot, false)
	inner, declared := t, []reflect.Type{t}
	switch n.NodeType {
	case tparse.NodeIf:
		inner = dot
	case tparse.NodeRange:
		declared = c.members(n.Pipe, t)
		inner = declared[len(declared)-1]
	}
	c.declare(n.Pipe, declared...)
	c.list(n.List, inner)
	c.list(n.ElseList, dot)
}

// members returns the types of a range's variables; the last is its dot.
func (c *checker) members(pipe *tparse.PipeNode, t reflect.Type) []reflect.Type {
	var key, elem reflect.Type
	if t != nil {
		switch t = deref(t); {
		case t.Kind() == reflect.Map:
			key, elem = t.Key(), t.Elem()
		case t.Kind() == reflect.Slice || t.Kind() == reflect.Array || t.Kind() == reflect.Chan:
			key, elem = intType, t.Elem()
		case familyOf(t) == "integer":
			elem = t
		case t.Kind() == reflect.Func && t.CanSeq2() && len(pipe.Decl) == 2:
			key, elem = t.In(0).In(0), t.In(0).In(1)
		case t.Kind() == reflect.Func && (t.CanSeq() || t.CanSeq2()):
			elem = t.In(0).In(0)
		default:
			c.fail(pipe, "cannot range over %s", t)
		}
	}
	if len(pipe.Decl) == 2 {
		return []reflect.Type{known(key), known(elem)}
	}
	return []reflect.Type{known(elem)}
}

func (c *checker) declare(pipe *tparse.PipeNode, types ...reflect.Type) {
	for i, v := range pipe.Decl {
		if !pipe.IsAssign {
			c.vars = append(c.vars, variable{v.Ident[0], types[i]})
		} else if old := c.variable(v); old.typ != types[i] {
			old.typ = nil
		}
	}
}

func (c *checker) variable(n *tparse.VariableNode) *variable {
	for i, v := range slices.Backward(c.vars) {
		if v.name == n.Ident[0] {
			return &c.vars[i]
		}
	}
	c.fail(n, "%s is not declared here", n.Ident[0])
	return &variable{}
}

// calledLast returns the function that ends a pipeline, or "".
func calledLast(pipe *tparse.PipeNode) string {
	if id, ok := pipe.Cmds[len(pipe.Cmds)-1].Args[0].(*tparse.IdentifierNode); ok {
		return id.Ident
	}
	return ""
}

// trimAround removes the template's own spacing around a role, so that a role
// can have a line to itself while inputs keep theirs.
func trimAround(nodes []tparse.Node, i int) {
	if before, ok := nodes[max(i-1, 0)].(*tparse.TextNode); ok {
		before.Text = []byte(strings.TrimRight(string(before.Text), " \t\n"))
	}
	if after, ok := nodes[min(i+1, len(nodes)-1)].(*tparse.TextNode); ok {
		after.Text = []byte(strings.TrimLeft(string(after.Text), " \t\n"))
	}
}
