package jsonschema

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// baseURL is what relative references resolve against in a schema with no $id.
const (
	baseURL = "schema:///"
	mainURL = baseURL + ".main"
)

var errNotSupplied = errors.New("unknown schema: nothing is fetched, so supply it with WithReference")

// A library holds the user's schemas. It is the engine's only loader, so no
// reference reaches a file or the network.
type library struct {
	docs    map[string]any // by absolute URL
	anchors []string       // locations of the dynamic anchors loaded so far

	subschemas, locationBytes int
}

func newLibrary(schema []byte, references []reference) (*library, error) {
	main, err := decode(string(schema), maxSchemaBytes)
	if err != nil {
		return nil, fmt.Errorf("schema: %w", err)
	}
	lib := &library{docs: map[string]any{mainURL: main.value}}
	byID := map[string]any{}
	for _, ref := range references {
		location, err := resolveURL(baseURL, ref.url)
		if _, taken := lib.docs[location]; err != nil || taken || location == baseURL {
			return nil, fmt.Errorf("WithReference(%q): the URL is malformed, blank or given twice", tidy(ref.url))
		}
		doc, err := decode(ref.schema, maxSchemaBytes)
		if err != nil {
			return nil, fmt.Errorf("WithReference(%q): %w", tidy(ref.url), err)
		}
		lib.docs[location] = doc.value
		for _, keyword := range []string{"id", "$id"} {
			if id, err := resolveURL(location, textOf(doc.value, keyword)); err == nil {
				byID[id] = doc.value
			}
		}
	}
	maps.Copy(byID, lib.docs)
	lib.docs = byID
	return lib, nil
}

// resolveURL resolves ref against base and drops its fragment.
func resolveURL(base, ref string) (string, error) {
	ref, _, _ = strings.Cut(ref, "#")
	u, err := url.Parse(base)
	if err == nil {
		u, err = u.Parse(ref)
	}
	if err != nil {
		return "", err
	}
	return u.String(), nil
}

// textOf returns a keyword's value if it is a string.
func textOf(schema any, keyword string) string {
	object, _ := schema.(map[string]any)
	text, _ := object[keyword].(string)
	return text
}

// Load implements the engine's URLLoader.
func (lib *library) Load(location string) (any, error) {
	doc, ok := lib.docs[location]
	if !ok {
		return nil, errNotSupplied
	}
	return doc, lib.admit(doc, location+"#")
}

// admit counts a document against the limits and notes its dynamic anchors.
func (lib *library) admit(value any, location string) error {
	var children map[string]any
	switch v := value.(type) {
	case bool:
		lib.subschemas++
	case map[string]any:
		lib.subschemas++
		children = v
		if textOf(v, "$dynamicAnchor") != "" || v["$recursiveAnchor"] == true {
			lib.anchors = append(lib.anchors, location)
		}
	case []any:
		children = map[string]any{}
		for i, item := range v {
			if mayHoldSchema(item) {
				children[strconv.Itoa(i)] = item
			}
		}
	}
	if lib.locationBytes += len(location); lib.subschemas > maxSubschemas || lib.locationBytes > maxLocationBytes {
		return fmt.Errorf("more than %d objects and booleans, or %d bytes of paths to them (limit)",
			maxSubschemas, maxLocationBytes)
	}
	for _, key := range sortedKeys(children) {
		if !mayHoldSchema(children[key]) {
			continue
		}
		if err := lib.admit(children[key], childLocation(location, key)); err != nil {
			return err
		}
	}
	return nil
}

func mayHoldSchema(value any) bool {
	switch value.(type) {
	case map[string]any, []any, bool:
		return true
	}
	return false
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func childLocation(location, key string) string {
	key = strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
	return location + "/" + url.PathEscape(key)
}

// source returns the object that a compiled schema's location names, or nil
// for a boolean schema or a standard metaschema.
func (lib *library) source(location string) map[string]any {
	doc, pointer, _ := strings.Cut(location, "#")
	value := lib.docs[doc]
	for _, token := range strings.Split(pointer, "/")[1:] {
		token, _ = url.PathUnescape(token) // the engine escaped it
		value = child(value, strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~"))
	}
	object, _ := value.(map[string]any)
	return object
}

// child returns the member or item that token names, or nil.
func child(value any, token string) any {
	switch v := value.(type) {
	case map[string]any:
		return v[token]
	case []any:
		if i, err := strconv.Atoi(token); err == nil && 0 <= i && i < len(v) {
			return v[i]
		}
	}
	return nil
}
