// Package structtag turns the `validate` struct tags of go-playground/validator
// into a [validate.Validator].
//
// A failure names the field by its JSON path and the rule that it broke. It
// never holds a value, and a map key prints as [*].
package structtag

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-playground/validator/v10"

	"github.com/surecall/surecall/validate"
)

// Option is a setting for [New].
type Option func(*config)

type config struct {
	name  string
	rules map[string]validator.Func
}

// WithName names the validator in results and reports. The default is "struct_tags".
func WithName(name string) Option {
	return func(c *config) { c.name = name }
}

// WithRule adds a rule of your own, for use in tags under the given name.
func WithRule(name string, rule validator.Func) Option {
	return func(c *config) { c.rules[name] = rule }
}

// New returns a validator of T's tags, which reports the first rule that fails.
// T is a struct, an interface that holds one, or a pointer, list or map of
// those. Inside a struct, the members of a list or map are checked only if its
// tag says "dive".
//
// An unknown rule, a bad parameter or a rule that does not suit its field is
// an error here. Behind an interface, where New cannot see it, such a tag makes
// the validation fail; it never panics.
func New[T any](opts ...Option) (validate.Validator[T], error) {
	c := config{name: "struct_tags", rules: map[string]validator.Func{}}
	for _, opt := range opts {
		opt(&c)
	}
	v := &tagValidator[T]{name: c.name, paths: newPaths()}
	var errs []error
	if strings.TrimSpace(c.name) == "" {
		errs = append(errs, errors.New("the name is blank"))
	}
	root := reflect.TypeFor[T]()
	inner, levels := members(root)
	if inner.Kind() != reflect.Struct && inner.Kind() != reflect.Interface {
		errs = append(errs, fmt.Errorf("%s holds no struct, so it has no tags", root))
	}
	v.dive = strings.TrimSuffix(strings.Repeat("dive,", levels), ",")

	var err error
	if v.engine, err = newEngine(c.rules); err == nil {
		v.locator, _ = newEngine(c.rules)
		v.locator.RegisterTagNameFunc(v.paths.mark)
		err = checkTags(root, c.rules)
	}
	if err := errors.Join(append(errs, err)...); err != nil {
		return nil, fmt.Errorf("structtag: %w", err)
	}
	return v, nil
}

func newEngine(rules map[string]validator.Func) (*validator.Validate, error) {
	engine := validator.New(validator.WithRequiredStructEnabled())
	for name, rule := range rules {
		var err error
		if p := caught(func() { err = engine.RegisterValidation(name, rule) }); p != nil {
			err = fmt.Errorf("%v", p)
		}
		if err != nil {
			return nil, fmt.Errorf("rule %q: %w", name, err)
		}
	}
	return engine, nil
}

type tagValidator[T any] struct {
	name   string
	engine *validator.Validate
	// locator runs after a failure. Its long field names would slow every value.
	locator *validator.Validate
	paths   paths
	dive    string // the tag that reaches the structs, if T is a list or map
}

func (v *tagValidator[T]) Name() string { return v.name }

func (v *tagValidator[T]) Validate(value T) validate.Result {
	var err error
	judge := func() {
		if err = v.run(v.engine, value); err != nil {
			err = cmp.Or(v.run(v.locator, value), err)
		}
	}
	if caught(judge) != nil {
		// The panic's text is left out: it may quote the value.
		return validate.Failure(v.name, "a tag cannot be applied to its field's value")
	}
	if err == nil {
		return validate.Success(v.name)
	}
	failures, ok := errors.AsType[validator.ValidationErrors](err)
	if !ok {
		return validate.Failure(v.name, "the value is nil or not a struct")
	}
	path, rule := v.first(failures)
	return validate.Failure(v.name, fmt.Sprintf("fails the rule %q", rule)).At(path)
}

func (v *tagValidator[T]) run(engine *validator.Validate, value T) error {
	if v.dive == "" {
		return engine.Struct(value)
	}
	return engine.Var(value, v.dive)
}

// first picks the failure to report. A map is walked in random order, so among
// the failures inside one it takes the least, and equal values give equal results.
func (v *tagValidator[T]) first(failures validator.ValidationErrors) (path, rule string) {
	root := reflect.TypeFor[T]()
	path, rule = v.paths.read(failures[0].Namespace(), root), ruleOf(failures[0])
	before, _, inMap := strings.Cut(path, anyKey)
	if !inMap {
		return path, rule
	}
	for _, f := range failures[1:] {
		p, r := v.paths.read(f.Namespace(), root), ruleOf(f)
		if strings.HasPrefix(p, before+anyKey) && (p < path || p == path && r < rule) {
			path, rule = p, r
		}
	}
	return path, rule
}

func ruleOf(f validator.FieldError) string {
	// Alternatives ("a=1|b=2") come with their parameters already.
	if f.Param() == "" || strings.Contains(f.Tag(), "|") {
		return f.Tag()
	}
	return f.Tag() + "=" + f.Param()
}

// caught runs f and returns what it panicked with: the engine's way to report a bad tag.
func caught(f func()) (panicked any) {
	defer func() { panicked = recover() }()
	f()
	return nil
}
