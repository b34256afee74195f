package jsonschema

import (
	"errors"
	"strconv"

	engine "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// modernEngine runs a schema of any draft on santhosh-tekuri/jsonschema.
type modernEngine struct {
	schema *engine.Schema
	memo   *memo // nil unless the schema repeats
}

// newModernEngine swaps the parts of the engine that are wrong or too costly for extensions.
func newModernEngine(g *graph, gated bool) *modernEngine {
	e := &modernEngine{schema: g.root.schema}
	if g.repeats {
		e.memo = &memo{}
	}
	for _, n := range g.nodes {
		if gated {
			installGates(g, n, e.memo)
		}
		replaceKeywords(n.schema)
	}
	return e
}

// check returns the first violation in value, or nil. An error means that there is no verdict.
func (e *modernEngine) check(value any) (v *violation, err error) {
	if e.memo != nil {
		defer e.memo.forget(value)
	}
	defer func() {
		// An extension has no other way to stop the engine.
		if r := recover(); r == errTooManyVisits {
			err = errTooManyVisits
		} else if r != nil {
			err = errors.New("the schema engine failed on this value")
		}
	}()
	return violationOf(e.schema, value), nil
}

func violationOf(s *engine.Schema, value any) *violation {
	if invalid, ok := s.Validate(value).(*engine.ValidationError); ok {
		return firstViolation(invalid)
	}
	return nil
}

func replaceKeywords(s *engine.Schema) {
	if s.UniqueItems {
		s.Extensions = append(s.Extensions, uniqueItems{})
		s.UniqueItems = false
	}
	if s.Enum != nil && len(s.Enum.Values) > longEnum {
		s.Extensions = append(s.Extensions, newEnumSet(s.Enum.Values))
		s.Enum = nil
	}
	if s.PropertyNames != nil {
		s.Extensions = append(s.Extensions, propertyNames{s.PropertyNames})
		s.PropertyNames = nil
	}
	if each, ok := s.Items.(*engine.Schema); ok {
		s.Extensions = append(s.Extensions, items{schema: each})
		s.Items = nil
	}
	if s.Items2020 != nil {
		s.Extensions = append(s.Extensions, items{schema: s.Items2020, from: len(s.PrefixItems)})
		s.Items2020 = nil
	}
}

// items stops at the first bad item, where the engine would keep an error for each.
type items struct {
	schema *engine.Schema
	from   int
}

func (k items) Validate(ctx *engine.ValidatorContext, value any) {
	array, _ := value.([]any)
	for i := k.from; i < len(array); i++ {
		if err := ctx.Validate(k.schema, array[i], []string{strconv.Itoa(i)}); err != nil {
			ctx.AddErr(err)
			return
		}
	}
}

// propertyNames replaces the engine's, which loses the dynamic scope and
// reports a path that later siblings overwrite.
type propertyNames struct{ schema *engine.Schema }

func (k propertyNames) Validate(ctx *engine.ValidatorContext, value any) {
	object, _ := value.(map[string]any)
	for key := range object {
		if ctx.Validate(k.schema, key, []string{key}) != nil {
			ctx.AddError(&kind.PropertyNames{})
			return
		}
	}
}
