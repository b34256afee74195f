// Package config moves settings between structs and the trees that JSON and
// YAML libraries make. Keys come from json tags, durations are strings, and
// every mistake is named by its path.
package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// ReadJSON returns a document's tree, or a syntax error with its line.
func ReadJSON(document []byte) (any, error) {
	document = bytes.TrimPrefix(document, []byte("\uFEFF"))
	// This vets syntax and depth, which the token reader below then relies on.
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(document, new(json.RawMessage))); ok {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(document[:max(bad.Offset-1, 0)], []byte("\n")), bad)
	}
	tokens := json.NewDecoder(bytes.NewReader(document))
	tokens.UseNumber()
	return readValue(tokens), nil
}

// A member keeps a repeated key, of which a map would silently drop one.
type member struct {
	key   string
	value any
}

func readValue(tokens *json.Decoder) any {
	token, _ := tokens.Token()
	var tree any
	switch token {
	case json.Delim('{'):
		var members []member
		for tokens.More() {
			key, _ := tokens.Token()
			members = append(members, member{key.(string), readValue(tokens)})
		}
		tree = members
	case json.Delim('['):
		var list []any
		for tokens.More() {
			list = append(list, readValue(tokens))
		}
		tree = list
	default:
		return token
	}
	_, _ = tokens.Token() // the closing bracket
	return tree
}
