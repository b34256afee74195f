package jsonschema

import (
	"fmt"

	"github.com/surecall/surecall/validate"
)

// New compiles schema into a validator of Go values. A schema with no $schema
// is read as draft 2020-12. A schema that is malformed, refers to a schema that
// was not supplied, or could never finish validating is an error.
//
// A value is judged by the JSON that encoding/json writes for it, so a
// json.RawMessage is JSON text, a string is a JSON string and a []byte is a
// base64 string. Use [validate.For] to put the validator in a typed policy.
// It is safe for concurrent use.
func New(schema []byte, opts ...Option) (validate.Validator[any], error) {
	c, err := newChecker(schema, opts)
	if err != nil {
		return nil, fmt.Errorf("jsonschema: %w", err)
	}
	return valueValidator{c}, nil
}

// NewText is [New] for strings that hold JSON text, such as a response body or
// a model's reply. Text that is not exactly one JSON value fails validation.
func NewText(schema []byte, opts ...Option) (validate.Validator[string], error) {
	c, err := newChecker(schema, opts)
	if err != nil {
		return nil, fmt.Errorf("jsonschema: %w", err)
	}
	return textValidator{c}, nil
}

type valueValidator struct{ *checker }

func (v valueValidator) Validate(value any) validate.Result {
	// gojsonschema needs json.Number, and a memo needs a tree that no other call shares.
	asIs := v.classic == nil && v.modern.memo == nil
	return v.judge(fromValue(value, v.maxBytes, asIs))
}

type textValidator struct{ *checker }

func (v textValidator) Validate(text string) validate.Result {
	return v.judge(decode(text, v.maxBytes))
}

// checker is a compiled schema.
type checker struct {
	name     string
	maxBytes int
	root     *node
	classic  *classicEngine // nil where the schema does not run on gojsonschema
	modern   *modernEngine
	deep     *modernEngine // for documents deeper than ordinaryDepth
}

func newChecker(schema []byte, opts []Option) (*checker, error) {
	cfg, err := newConfig(opts)
	if err != nil {
		return nil, err
	}
	g, err := compile(schema, cfg)
	if err != nil {
		return nil, err
	}
	c := &checker{name: cfg.name, maxBytes: cfg.maxBytes, root: g.root}
	c.classic = newClassicEngine(g)
	c.modern = newModernEngine(g, g.repeats) // after the other, as it rewires the compiled schemas
	c.deep = c.modern
	if g.recursive && !g.repeats && !g.scoped {
		// Gates would slow ordinary documents, so they go in a second copy.
		if g, err = compile(schema, cfg); err != nil {
			return nil, err
		}
		c.deep = newModernEngine(g, true)
	}
	return c, nil
}

func (c *checker) Name() string { return c.name }

// judge gives the result for a document, or for the error that reading it gave.
func (c *checker) judge(doc document, err error) validate.Result {
	if err != nil {
		return validate.Failure(c.name, err.Error())
	}
	if c.classic != nil && c.classic.suits(doc) && c.classic.accepts(doc) {
		return validate.Success(c.name)
	}
	// Reasons always come from here: gojsonschema's flat list of errors does
	// not tell a fault from a branch of anyOf that was merely not taken.
	modern := c.modern
	if doc.depth > ordinaryDepth {
		modern = c.deep
	}
	v, err := modern.check(doc.value)
	switch {
	case err != nil:
		return validate.Failure(c.name, err.Error())
	case v == nil:
		return validate.Success(c.name)
	}
	result := validate.Failure(c.name, v.message())
	if path := v.printPath(doc.value, c.root); path != "" {
		return result.At(path)
	}
	return result
}
