package jsonschema

import (
	"errors"
	"strings"
)

// Limits, which docs/json-schema.md also states.
const (
	defaultMaxBytes = 16 << 20
	maxDepth        = 256
	maxNumberLength = 1000
	maxExponent     = 1000

	// Compiling takes time quadratic in the number of subschemas, and holds
	// the location of each.
	maxSchemaBytes   = 16 << 20
	maxSubschemas    = 20_000
	maxLocationBytes = 8 << 20

	// References can apply few subschemas to one value very many times.
	maxApplications = 100_000
	maxChain        = 100
	maxVisits       = 64
)

// ordinaryDepth is the nesting up to which the engines may be left to spend on
// each value in proportion to its depth.
const ordinaryDepth = 32

// An Option configures [New] and [NewText].
type Option func(*config)

type config struct {
	name       string
	formats    bool
	maxBytes   int
	references []reference
}

type reference struct{ url, schema string }

// WithName sets the validator's name. The default is "json_schema".
func WithName(name string) Option {
	return func(c *config) { c.name = name }
}

// WithFormats makes the format keyword an assertion: a string must then be the
// date, email address or UUID that its schema calls it. By default format only
// annotates. An unknown format is ignored either way.
func WithFormats() Option {
	return func(c *config) { c.formats = true }
}

// WithReference supplies the schema that a $ref or $schema may name as url, or
// by the schema's own $id. A relative url such as "address.json" serves a
// schema that has no $id. A supplied schema with no $schema has the draft of
// the main one.
func WithReference(url string, schema []byte) Option {
	ref := reference{url, string(schema)}
	return func(c *config) { c.references = append(c.references, ref) }
}

// WithMaxBytes sets the size, as JSON text, past which a value fails
// unexamined. The default is 16 MiB.
func WithMaxBytes(n int) Option {
	return func(c *config) { c.maxBytes = n }
}

func newConfig(opts []Option) (config, error) {
	cfg := config{name: "json_schema", maxBytes: defaultMaxBytes}
	for _, opt := range opts {
		if opt == nil {
			return cfg, errors.New("an option is nil")
		}
		opt(&cfg)
	}
	if strings.TrimSpace(cfg.name) == "" {
		return cfg, errors.New("WithName: the name is blank")
	}
	if cfg.maxBytes <= 0 {
		return cfg, errors.New("WithMaxBytes: the size must be positive")
	}
	return cfg, nil
}
