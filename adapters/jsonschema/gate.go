package jsonschema

import (
	"fmt"
	"reflect"
	"sync"

	engine "github.com/santhosh-tekuri/jsonschema/v6"
)

var errTooManyVisits = fmt.Errorf("dynamic references apply one subschema to one value more than %d times (limit)", maxVisits)

// A gate stands where a recursive schema steps into a member or an item. It
// judges the value apart and passes on one violation, where the engine would
// keep every error with its whole path. With a memo it judges each value once:
// a recursive oneOf otherwise takes time exponential in the depth.
type gate struct {
	schema *engine.Schema
	memo   *memo
	scoped bool // the verdict depends on the way here, so it can only be counted
}

func installGates(g *graph, n *node, m *memo) {
	for _, e := range n.edges {
		if e.reach == sameValue || e.reach == keys || len(e.to.edges)+len(e.to.dynamic) == 0 {
			continue
		}
		wrapper := *g.blank
		wrapper.Extensions = []engine.SchemaExt{&gate{schema: e.schema, memo: m, scoped: g.scoped}}
		e.set(&wrapper)
	}
}

func (g *gate) Validate(ctx *engine.ValidatorContext, value any) {
	entry := g.memo.entry(value, g)
	if entry.visits++; g.scoped {
		if entry.visits > maxVisits {
			panic(errTooManyVisits)
		}
		ctx.AddErr(ctx.Validate(g.schema, value, nil))
		return
	}
	if entry.visits == 1 {
		entry.violation = violationOf(g.schema, value)
	}
	if entry.violation != nil {
		ctx.AddError(entry.violation)
	}
}

// A memo holds the verdicts on the containers now being judged. The engine
// gives an extension no state per call, so containers are known by address;
// each belongs to one call, which forgets it before letting it go.
type memo struct {
	containers sync.Map // address to map[*gate]*verdict
}

type verdict struct {
	visits    int
	violation *violation
}

// addressOf identifies a container that has something in it.
func addressOf(value any) (uintptr, bool) {
	v := reflect.ValueOf(value)
	if k := v.Kind(); k != reflect.Map && k != reflect.Slice || v.Len() == 0 {
		return 0, false
	}
	return v.Pointer(), true
}

// entry returns what g has found of value: nothing yet, if it is not remembered.
func (m *memo) entry(value any, g *gate) *verdict {
	address, ok := addressOf(value)
	if m == nil || !ok {
		return &verdict{}
	}
	stored, ok := m.containers.Load(address)
	if !ok {
		stored = map[*gate]*verdict{}
		m.containers.Store(address, stored)
	}
	verdicts := stored.(map[*gate]*verdict)
	if verdicts[g] == nil {
		verdicts[g] = &verdict{}
	}
	return verdicts[g]
}

func (m *memo) forget(value any) {
	if address, ok := addressOf(value); ok {
		m.containers.Delete(address)
	}
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			m.forget(item)
		}
	case map[string]any:
		for _, member := range v {
			m.forget(member)
		}
	}
}
