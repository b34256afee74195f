package yamlform

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/surecall/surecall/internal/typemodel"
)

// Marshal returns the document of what source points to; see [Encoder.Encode].
func (e *Encoder) Marshal(t *typemodel.Type, source any) ([]byte, error) {
	n, err := e.Encode(t, source)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = errors.Join(encoder.Encode(n), encoder.Close())
	return text.Bytes(), err
}

// plain is a number, a boolean or null.
func plain(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: s} }

// fragile matches a text that a block would not keep: an editor may trim it, or
// the library reads it back differently.
var fragile = regexp.MustCompile(`^\s|\t(\n|$)|\n\n$|[\x{2028}\x{2029}]`)

// text is a string, which is a block if it has lines or quotes.
func text(s string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	switch {
	case !utf8.ValidString(s):
		n.Tag = "" // the library makes it !!binary
	case fragile.MatchString(s) || jsonNumber.MatchString(s):
		n.Style = yaml.DoubleQuotedStyle
	case strings.Contains(s, `"`):
		n.Style = yaml.LiteralStyle
	}
	return n
}
