package jsonschema

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"

	engine "github.com/santhosh-tekuri/jsonschema/v6"
)

// compile checks a schema and resolves its references. Every schema passes
// through santhosh-tekuri's compiler, whichever engine then runs it:
// gojsonschema's own panics, fetches and misreads identifiers.
func compile(schema []byte, cfg config) (*graph, error) {
	lib, err := newLibrary(schema, cfg.references)
	if err != nil {
		return nil, err
	}
	c := compilation{lib: lib, formats: cfg.formats, compiler: engine.NewCompiler(), seen: map[*engine.Schema]*node{}}
	c.compiler.UseLoader(lib)
	c.compiler.UseRegexpEngine(compilePattern)
	c.compiler.DefaultDraft(declaredDraft(lib.docs[mainURL]))
	if cfg.formats {
		c.compiler.AssertFormat()
	}
	if err := c.run(); err != nil {
		return nil, schemaError(err)
	}
	return &c.graph, nil
}

// declaredDraft is the draft that a schema names, else 2020-12.
func declaredDraft(schema any) *engine.Draft {
	_, declared, _ := strings.Cut(strings.TrimSuffix(textOf(schema, "$schema"), "#"), "://")
	for _, draft := range []*engine.Draft{engine.Draft4, engine.Draft6, engine.Draft7, engine.Draft2019} {
		if strings.HasSuffix(draft.String(), "://"+declared) {
			return draft
		}
	}
	return engine.Draft2020
}

type compilation struct {
	graph
	lib      *library
	formats  bool
	compiler *engine.Compiler
	seen     map[*engine.Schema]*node
}

func (c *compilation) run() (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the schema engine failed on it: %v", r)
		}
	}()
	root, err := c.compiler.Compile(mainURL)
	if err != nil {
		return err
	}
	c.root = c.nodeFor(root)
	for next, anchor := 0, 0; next < len(c.nodes) || anchor < len(c.lib.anchors); {
		if next < len(c.nodes) {
			if err := c.expand(c.nodes[next]); err != nil {
				return err
			}
			next++
			continue
		}
		// An error means the anchor is in no schema that is used, but in an example, say.
		if s, err := c.compiler.Compile(c.lib.anchors[anchor]); err == nil {
			c.nodeFor(s)
		}
		anchor++
	}
	c.linkDynamicReferences()
	if err := c.measure(); err != nil {
		return err
	}
	if err := c.compiler.AddResource(baseURL+".blank", map[string]any{"title": ""}); err != nil {
		return err
	}
	c.blank, err = c.compiler.Compile(baseURL + ".blank")
	return err
}

func (c *compilation) nodeFor(s *engine.Schema) *node {
	n := c.seen[s]
	if n == nil {
		n = &node{schema: s}
		c.seen[s] = n
		c.nodes = append(c.nodes, n)
	}
	return n
}

// expand finds a node's subschemas.
func (c *compilation) expand(n *node) error {
	source := c.lib.source(n.schema.Location)
	c.correct(n.schema, source)
	for _, slot := range slotsOf(n.schema) {
		n.edges = append(n.edges, edge{slot, c.nodeFor(slot.schema)})
	}
	if !strings.HasPrefix(n.schema.Location, mainURL+"#") {
		return nil
	}
	// The engine compiles only what is used, and would miss an unknown reference here.
	keywords := []string{"definitions"}
	if n.schema.DraftVersion >= 2019 {
		keywords = append(keywords, "$defs")
	}
	for _, keyword := range keywords {
		definitions, _ := source[keyword].(map[string]any)
		for _, name := range sortedKeys(definitions) {
			if _, ok := definitions[name].(map[string]any); !ok {
				continue
			}
			s, err := c.compiler.Compile(childLocation(n.schema.Location+"/"+keyword, name))
			if err != nil {
				return err
			}
			c.nodeFor(s)
		}
	}
	return nil
}

// correct mends what the engine compiled against the specification or our defaults.
func (c *compilation) correct(s *engine.Schema, source map[string]any) {
	if s.DraftVersion < 2019 {
		if !c.formats {
			s.Format = nil
		}
		if s.Ref != nil { // these drafts ignore whatever is beside $ref
			s.Const, s.Contains, s.PropertyNames, s.If, s.Then, s.Else = nil, nil, nil, nil, nil, nil
		}
	}
	for keyword, count := range countsOf(s) {
		number, _ := source[keyword].(json.Number)
		if f, _ := number.Float64(); count != nil && f >= math.MaxInt {
			*count = math.MaxInt // the engine lets it wrap around
		}
	}
}

// countsOf gives the keywords of s whose values are counts; absent ones are nil.
func countsOf(s *engine.Schema) map[string]*int {
	return map[string]*int{
		"minLength": s.MinLength, "maxLength": s.MaxLength,
		"minItems": s.MinItems, "maxItems": s.MaxItems,
		"minProperties": s.MinProperties, "maxProperties": s.MaxProperties,
		"minContains": s.MinContains, "maxContains": s.MaxContains,
	}
}
