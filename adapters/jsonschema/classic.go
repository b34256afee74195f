package jsonschema

import (
	"math/big"
	"strconv"

	"github.com/xeipuuv/gojsonschema"
)

// For every error, even in a branch not taken, gojsonschema runs a template and
// spells out the path; and it re-encodes a whole subtree to compare it. Past
// these sizes that costs far more than the document warrants.
const (
	classicMaxErrors    = 1 << 18
	classicMaxPathBytes = 1 << 10
	classicMaxList      = 1 << 10 // of enum or required, which it compiles in quadratic time
)

// classicEngine runs a schema of draft 4, 6 or 7 on gojsonschema.
type classicEngine struct {
	schema   *gojsonschema.Schema
	required int  // the longest list of required members, each of which can be an error
	compares bool // the schema has enum, const or uniqueItems, which work through float64
}

// newClassicEngine returns nil for a schema that gojsonschema would answer
// wrongly, or not in good time.
func newClassicEngine(g *graph) *classicEngine {
	if g.repeats {
		return nil
	}
	f := flattener{names: map[*node]string{}}
	flat := f.reference(g.root)
	definitions := map[string]any{}
	for len(definitions) < len(f.queue) { // flattening adds to the queue
		i := len(definitions)
		definitions[strconv.Itoa(i)] = f.flatten(f.queue[i])
		if f.unsuited {
			return nil
		}
	}
	flat["definitions"] = definitions
	loader := gojsonschema.NewSchemaLoader()
	loader.Draft = gojsonschema.Draft7
	schema, err := loader.Compile(gojsonschema.NewGoLoader(flat))
	if err != nil { // it refuses some legal schemas, such as minLength above maxLength
		return nil
	}
	return &classicEngine{schema: schema, required: f.required, compares: f.compares}
}

func (e *classicEngine) suits(doc document) bool {
	return (!e.compares || !doc.inexact) && max(doc.values, doc.objects*e.required) <= classicMaxErrors &&
		doc.depth <= ordinaryDepth && doc.longestPath <= classicMaxPathBytes
}

func (e *classicEngine) accepts(doc document) bool {
	result, err := e.schema.Validate(gojsonschema.NewRawLoader(doc.value))
	return err == nil && result.Valid()
}

// A flattener writes a graph out again as draft 7, with one numbered definition
// per subschema. gojsonschema so never meets an identifier, a format or a
// reference that it could misread or fetch.
type flattener struct {
	names    map[*node]string
	queue    []*node
	required int
	compares bool
	unsuited bool
}

func (f *flattener) reference(n *node) map[string]any {
	if f.names[n] == "" {
		f.names[n] = "#/definitions/" + strconv.Itoa(len(f.queue))
		f.queue = append(f.queue, n)
	}
	return map[string]any{"$ref": f.names[n]}
}

func (f *flattener) flatten(n *node) any {
	s := n.schema
	// Its format checkers are lax and can be changed by any other package.
	f.unsuited = f.unsuited || s.DraftVersion > 7 || s.Format != nil
	if s.Bool != nil {
		return *s.Bool
	}
	out := f.assertions(n)
	for _, e := range n.edges {
		ref := f.reference(e.to)
		switch {
		case e.keyword == "$ref":
			return ref
		case e.name != nil:
			objectAt(out, e.keyword)[*e.name] = ref
		case e.listed:
			list, _ := out[e.keyword].([]any)
			out[e.keyword] = append(list, ref)
		default:
			out[e.keyword] = ref
		}
	}
	return out
}

// assertions writes the keywords of n that hold no subschema.
func (f *flattener) assertions(n *node) map[string]any {
	s, out := n.schema, map[string]any{}
	if s.Types != nil {
		out["type"] = s.Types.ToStrings()
	}
	if s.Const != nil {
		out["const"] = f.compared(*s.Const)
	}
	if s.Enum != nil {
		out["enum"] = f.compared(s.Enum.Values)
		f.unsuited = f.unsuited || len(s.Enum.Values) > classicMaxList || len(s.Enum.Values) == 0 // it ignores an empty one
	}
	if s.UniqueItems {
		out["uniqueItems"] = f.compared(true)
	}
	if s.Pattern != nil {
		out["pattern"] = s.Pattern.String()
	}
	if len(s.Required) > 0 {
		out["required"] = s.Required
		f.required = max(f.required, len(s.Required))
		f.unsuited = f.unsuited || f.required > classicMaxList
	}
	for keyword, count := range countsOf(s) {
		if count != nil {
			out[keyword] = *count
		}
	}
	for keyword, bound := range map[string]*big.Rat{
		"minimum": s.Minimum, "exclusiveMinimum": s.ExclusiveMinimum,
		"maximum": s.Maximum, "exclusiveMaximum": s.ExclusiveMaximum, "multipleOf": s.MultipleOf,
	} {
		if bound != nil {
			out[keyword] = decimal(bound)
		}
	}
	for keyword, value := range map[string]any{"additionalProperties": s.AdditionalProperties, "additionalItems": s.AdditionalItems} {
		if allowed, ok := value.(bool); ok {
			out[keyword] = allowed
		}
	}
	for name, dependency := range s.Dependencies {
		if names, _ := dependency.([]string); len(names) > 0 {
			objectAt(out, "dependencies")[name] = names
		}
	}
	return out
}

// compared notes a value that gojsonschema will compare through float64.
func (f *flattener) compared(value any) any {
	doc, err := fromValue(value, maxSchemaBytes, false)
	f.compares = true
	f.unsuited = f.unsuited || err != nil || doc.inexact
	return value
}

func objectAt(schema map[string]any, keyword string) map[string]any {
	object, ok := schema[keyword].(map[string]any)
	if !ok {
		object = map[string]any{}
		schema[keyword] = object
	}
	return object
}
