package jsonschema

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// A document is a JSON value, with the facts that decide which engine suits it.
type document struct {
	value       any
	values      int  // how many values it holds
	objects     int  // how many of them are objects
	depth       int  // its deepest nesting
	longestPath int  // the most bytes of keys above any value
	inexact     bool // float64 would confuse one of its numbers with another
}

var errTooDeep = fmt.Errorf("nested more than %d levels deep (limit)", maxDepth)

func errTooLarge(maxBytes int) error {
	return fmt.Errorf("larger than %d bytes (limit)", maxBytes)
}

// decode reads exactly one JSON value, with numbers as json.Number. Unlike
// encoding/json it refuses repeated keys, since readers disagree on which one
// counts, and its errors quote none of the text.
func decode(text string, maxBytes int) (document, error) {
	if len(text) > maxBytes {
		return document{}, errTooLarge(maxBytes)
	}
	if !utf8.ValidString(text) {
		return document{}, errors.New("not valid JSON: the text is not UTF-8")
	}
	d := decoder{text: text}
	d.skip("\uFEFF")
	value, err := d.readValue(0, 0)
	if err != nil {
		return document{}, err
	}
	if d.skipSpace(); d.pos < len(text) {
		return document{}, d.fail("text follows the value")
	}
	d.value = value
	return d.document, nil
}

type decoder struct {
	document
	text string
	pos  int
}

func (d *decoder) fail(problem string) error {
	if d.pos >= len(d.text) {
		problem = "the text ends before the value does"
	}
	return fmt.Errorf("not valid JSON: %s, at byte %d", problem, d.pos)
}

// peek returns the next byte, or 0 at the end.
func (d *decoder) peek() byte {
	if d.pos < len(d.text) {
		return d.text[d.pos]
	}
	return 0
}

func (d *decoder) skipSpace() {
	for c := d.peek(); c == ' ' || c == '\n' || c == '\t' || c == '\r'; c = d.peek() {
		d.pos++
	}
}

func (d *decoder) skip(word string) bool {
	found := strings.HasPrefix(d.text[d.pos:], word)
	if found {
		d.pos += len(word)
	}
	return found
}

// accept consumes white space, then c if it is next.
func (d *decoder) accept(c byte) bool {
	d.skipSpace()
	found := d.peek() == c
	if found {
		d.pos++
	}
	return found
}

func (d *decoder) readValue(depth, pathBytes int) (any, error) {
	d.values++
	d.longestPath = max(d.longestPath, pathBytes)
	d.skipSpace()
	switch c := d.peek(); {
	case c == '{' || c == '[':
		if depth == maxDepth {
			return nil, errTooDeep
		}
		d.depth = max(d.depth, depth+1)
		d.pos++
		if c == '{' {
			return d.readObject(depth+1, pathBytes)
		}
		return d.readArray(depth+1, pathBytes)
	case c == '"':
		return d.readString()
	case c == '-' || isDigit(c):
		start := d.pos
		err := d.skipNumber()
		return json.Number(d.text[start:d.pos]), err
	case d.skip("true"):
		return true, nil
	case d.skip("false"):
		return false, nil
	case d.skip("null"):
		return nil, nil
	}
	return nil, d.fail("expected a value")
}

func (d *decoder) readObject(depth, pathBytes int) (any, error) {
	d.objects++
	object := map[string]any{}
	for !d.accept('}') {
		if len(object) > 0 && !d.accept(',') {
			return nil, d.fail("expected a comma or a closing brace")
		}
		if d.skipSpace(); d.peek() != '"' {
			return nil, d.fail("expected a key")
		}
		start, members := d.pos, len(object)
		key, err := d.readString()
		if err != nil {
			return nil, err
		}
		if !d.accept(':') {
			return nil, d.fail("expected a colon")
		}
		if object[key], err = d.readValue(depth, pathBytes+len(key)); err != nil {
			return nil, err
		}
		if len(object) == members {
			return nil, fmt.Errorf("ambiguous JSON: an object repeats a key, at byte %d", start)
		}
	}
	return object, nil
}

func (d *decoder) readArray(depth, pathBytes int) (any, error) {
	array := []any{}
	for !d.accept(']') {
		if len(array) > 0 && !d.accept(',') {
			return nil, d.fail("expected a comma or a closing bracket")
		}
		item, err := d.readValue(depth, pathBytes)
		if err != nil {
			return nil, err
		}
		array = append(array, item)
	}
	return array, nil
}

func (d *decoder) readString() (string, error) {
	start, escaped := d.pos, false
	for i := start + 1; i < len(d.text); i++ {
		switch c := d.text[i]; {
		case c == '\\':
			escaped = true
			i++
		case c < ' ':
			d.pos = i
			return "", d.fail("a string holds a control character")
		case c == '"' && !escaped:
			d.pos = i + 1
			return d.text[start+1 : i], nil
		case c == '"':
			var s string
			if json.Unmarshal([]byte(d.text[start:i+1]), &s) != nil {
				return "", d.fail("a string holds a bad escape")
			}
			d.pos = i + 1
			return s, nil
		}
	}
	d.pos = len(d.text)
	return "", d.fail("a string is not closed")
}
