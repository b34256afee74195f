package jsonschema

import (
	"slices"
	"strings"

	engine "github.com/santhosh-tekuri/jsonschema/v6"
)

// A graph is a compiled schema with its references resolved.
type graph struct {
	root  *node
	nodes []*node
	blank *engine.Schema // accepts everything and has no anchors

	scoped    bool // what some reference means depends on the way to it
	recursive bool // it follows a value to any depth
	repeats   bool // unaided, an engine may judge one value exponentially often
}

type node struct {
	schema *engine.Schema
	edges  []edge
	// dynamic lists the schemas of which a dynamic reference here picks one.
	dynamic []*node
}

type edge struct {
	slot
	to *node
}

// A reach says which values a subschema applies to.
type reach int

const (
	sameValue   reach = iota
	oneMember         // a member gets at most one subschema of this reach
	everyMember       // a member may get all of these as well
	oneItem
	everyItem
	keys
)

// A slot is a place in a schema that holds a subschema.
type slot struct {
	keyword string
	reach   reach
	listed  bool    // the keyword holds a list
	name    *string // the key, where the keyword holds an object
	schema  *engine.Schema
	set     func(*engine.Schema)
}

// slotsOf lists the subschemas of s, in a stable order.
func slotsOf(s *engine.Schema) []slot {
	var slots []slot
	one := func(keyword string, r reach, field **engine.Schema) {
		if *field != nil {
			slots = append(slots, slot{keyword: keyword, reach: r, schema: *field, set: func(s *engine.Schema) { *field = s }})
		}
	}
	list := func(keyword string, r reach, field []*engine.Schema) {
		for i := range field {
			one(keyword, r, &field[i])
			slots[len(slots)-1].listed = true
		}
	}
	either := func(keyword string, r reach, field *any) {
		switch v := (*field).(type) {
		case *engine.Schema:
			slots = append(slots, slot{keyword: keyword, reach: r, schema: v, set: func(s *engine.Schema) { *field = s }})
		case []*engine.Schema:
			list(keyword, r, v)
		}
	}

	one("$ref", sameValue, &s.Ref)
	one("$recursiveRef", sameValue, &s.RecursiveRef)
	if s.DynamicRef != nil {
		one("$dynamicRef", sameValue, &s.DynamicRef.Ref)
	}
	list("allOf", sameValue, s.AllOf)
	list("anyOf", sameValue, s.AnyOf)
	list("oneOf", sameValue, s.OneOf)
	one("not", sameValue, &s.Not)
	one("if", sameValue, &s.If)
	one("then", sameValue, &s.Then)
	one("else", sameValue, &s.Else)
	either("additionalProperties", oneMember, &s.AdditionalProperties)
	one("unevaluatedProperties", oneMember, &s.UnevaluatedProperties)
	one("propertyNames", keys, &s.PropertyNames)
	list("prefixItems", oneItem, s.PrefixItems)
	one("items", oneItem, &s.Items2020)
	either("items", oneItem, &s.Items)
	either("additionalItems", oneItem, &s.AdditionalItems)
	one("unevaluatedItems", oneItem, &s.UnevaluatedItems)
	one("contains", everyItem, &s.Contains)
	return slices.Concat(slots,
		namedSlots("dependencies", sameValue, s.Dependencies),
		namedSlots("dependentSchemas", sameValue, s.DependentSchemas),
		namedSlots("properties", oneMember, s.Properties),
		namedSlots("patternProperties", everyMember, s.PatternProperties))
}

// namedSlots lists the subschemas in a map whose keys are names or patterns.
func namedSlots[K comparable, V any](keyword string, r reach, field map[K]V) []slot {
	var slots []slot
	for key, value := range field {
		s, ok := any(value).(*engine.Schema)
		if !ok {
			continue
		}
		name, ok := any(key).(string)
		if !ok {
			name = any(key).(engine.Regexp).String()
		}
		set := func(s *engine.Schema) { field[key] = any(s).(V) }
		slots = append(slots, slot{keyword: keyword, reach: r, name: &name, schema: s, set: set})
	}
	slices.SortFunc(slots, func(a, b slot) int { return strings.Compare(*a.name, *b.name) })
	return slots
}

// linkDynamicReferences replaces the edge of each reference that has several
// possible targets with the list of them.
func (g *graph) linkDynamicReferences() {
	var recursive []*node
	anchored := map[string][]*node{}
	for _, n := range g.nodes {
		if n.schema.RecursiveAnchor {
			recursive = append(recursive, n)
		}
		anchored[n.schema.DynamicAnchor] = append(anchored[n.schema.DynamicAnchor], n)
	}
	if len(recursive) == 1 {
		// With nothing to choose from it is a plain reference, right from any starting point.
		recursive[0].schema.RecursiveAnchor = false
	}
	for _, n := range g.nodes {
		n.edges = slices.DeleteFunc(n.edges, func(e edge) bool {
			var targets []*node
			switch anchor := e.schema.DynamicAnchor; {
			case e.keyword == "$recursiveRef" && e.schema.RecursiveAnchor:
				targets = recursive
			case e.keyword == "$dynamicRef" && anchor != "" && anchor == n.schema.DynamicRef.Anchor:
				targets = anchored[anchor]
			}
			if len(targets) < 2 {
				return false
			}
			g.scoped = true
			n.dynamic = append(n.dynamic, targets...)
			return true
		})
	}
}

// applicable returns the given schemas and all that they may apply to the same value.
func applicable(from []*node) []*node {
	seen := map[*node]bool{}
	var all []*node
	for len(from) > 0 {
		n := from[len(from)-1]
		from = from[:len(from)-1]
		if seen[n] {
			continue
		}
		seen[n] = true
		all = append(all, n)
		from = append(from, n.dynamic...)
		for _, e := range n.edges {
			if e.reach == sameValue {
				from = append(from, e.to)
			}
		}
	}
	return all
}
