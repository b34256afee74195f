package structtag

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-playground/validator/v10"
)

// checkTags finds the tags that would make the engine panic. The engine reads a
// tag only when a value reaches it, and stops at a field's first failure, so
// each rule is tried on its own on a sample of its field's type.
func checkTags(root reflect.Type, custom map[string]validator.Func) error {
	// Users' rules are not ours to run on samples.
	harmless := map[string]validator.Func{}
	for name := range custom {
		harmless[name] = func(validator.FieldLevel) bool { return true }
	}
	engine, err := newEngine(harmless)
	if err != nil {
		return err
	}
	c := checker{engine: engine, seen: map[reflect.Type]bool{}}
	c.walk(root)
	return errors.Join(c.errs...)
}

type checker struct {
	engine *validator.Validate
	seen   map[reflect.Type]bool
	errs   []error
}

func (c *checker) walk(t reflect.Type) {
	if t, _ = members(t); t.Kind() != reflect.Struct || c.seen[t] {
		return
	}
	c.seen[t] = true
	for f := range t.Fields() {
		tag := f.Tag.Get("validate")
		if tag == "-" || !f.IsExported() && !f.Anonymous {
			continue
		}
		if err := c.tag(t, f.Type, tag); err != nil {
			c.errs = append(c.errs, fmt.Errorf("%s.%s: %w", t, f.Name, err))
		}
		c.walk(f.Type)
	}
}

func (c *checker) tag(parent, field reflect.Type, tag string) error {
	// Given nil, the engine parses the tag and applies nothing.
	if p := caught(func() { _ = c.engine.Var(nil, tag) }); p != nil {
		return fmt.Errorf("tag %q: %v", tag, p)
	}
	return c.rules(parent, field, strings.Split(tag, ","))
}

func (c *checker) rules(parent, t reflect.Type, rules []string) error {
	t = deref(t)
	for i, rule := range rules {
		if rule == "dive" {
			return c.dive(parent, t, rules[i+1:])
		}
		if rule == "endkeys" {
			return errors.New(`"endkeys" has no "keys" before it`)
		}
		for alternative := range strings.SplitSeq(rule, "|") {
			if err := c.rule(parent, t, alternative); err != nil {
				return fmt.Errorf("rule %q: %w", alternative, err)
			}
		}
	}
	return nil
}

func (c *checker) dive(parent, t reflect.Type, rules []string) error {
	switch {
	case opaque(t):
		return nil
	case !isCollection(t):
		return fmt.Errorf(`"dive" needs a list or a map, not %s`, t)
	case len(rules) == 0 || rules[0] != "keys":
		return c.rules(parent, t.Elem(), rules)
	}
	end := slices.Index(rules, "endkeys")
	if t.Kind() != reflect.Map || end < 0 {
		return errors.New(`"keys" needs a map, and "endkeys" after it`)
	}
	return errors.Join(c.rules(parent, t.Key(), rules[1:end]), c.rules(parent, t.Elem(), rules[end+1:]))
}

// rule tries one rule on a value of t, among fields like those of parent.
func (c *checker) rule(parent, t reflect.Type, rule string) error {
	for _, name := range siblingsNamedBy(rule) {
		if _, ok := parent.FieldByName(name); !ok {
			return fmt.Errorf("%s has no field %s", parent, name)
		}
	}
	if rule == "" || opaque(t) {
		return nil
	}
	// "nostructlevel" keeps the engine out of t's own fields, which walk covers.
	tag := "validate:" + strconv.Quote(rule+",nostructlevel")
	fields := []reflect.StructField{{Name: "Tried_", Type: t, Tag: reflect.StructTag(tag)}}
	for _, f := range reflect.VisibleFields(parent) {
		if f.IsExported() {
			fields = append(fields, reflect.StructField{Name: f.Name, Type: deref(f.Type), Tag: `validate:"-"`})
		}
	}
	if p := caught(func() { _ = c.engine.Struct(sample(fields)) }); p != nil {
		return fmt.Errorf("does not apply to %s: %v", t, p)
	}
	return nil
}

func sample(fields []reflect.StructField) any {
	s := reflect.New(reflect.StructOf(fields))
	// Some rules look at a slice's members only if it has any.
	if tried := s.Elem().Field(0); tried.Kind() == reflect.Slice {
		member := reflect.New(tried.Type().Elem()).Elem()
		if member.Kind() == reflect.Pointer {
			member.Set(reflect.New(member.Type().Elem()))
		}
		tried.Set(reflect.Append(tried, member))
	}
	return s.Interface()
}

// opaque reports whether the engine sees another type in place of t.
func opaque(t reflect.Type) bool {
	return t.Kind() == reflect.Interface || reflect.PointerTo(t).Implements(reflect.TypeFor[validator.Valuer]())
}

// siblingsNamedBy returns the fields of the same struct that a rule refers to.
// The engine would take a misspelt one for absent.
func siblingsNamedBy(rule string) []string {
	name, param, _ := strings.Cut(rule, "=")
	words := strings.Fields(param)
	switch name {
	case "eqfield", "nefield", "gtfield", "gtefield", "ltfield", "ltefield", "fieldcontains", "fieldexcludes",
		"required_with", "required_with_all", "required_without", "required_without_all",
		"excluded_with", "excluded_with_all", "excluded_without", "excluded_without_all":
	case "required_if", "required_unless", "excluded_if", "excluded_unless", "skip_unless":
		words = words[:min(1, len(words))]
	default:
		return nil
	}
	for i, word := range words {
		if end := strings.IndexAny(word, ".["); end >= 0 {
			words[i] = word[:end]
		}
	}
	return words
}
