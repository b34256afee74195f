// Package values compares, copies and fingerprints Go values of any type.
package values

import (
	"encoding"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// A path names a part of a value as JSON would: items[2].price, scores["a.b"].

const special = `.[]"*`

// Key returns the path of a field or of a map's member.
func Key(path, key string) string {
	if key == "" || strings.ContainsAny(key, special) {
		return path + "[" + strconv.Quote(key) + "]"
	}
	if path == "" {
		return key
	}
	return path + "." + key
}

// Index returns the path of a list's member.
func Index(path string, i int) string { return path + "[" + strconv.Itoa(i) + "]" }

// Join returns the path rest, starting from path.
func Join(path, rest string) string {
	if path == "" || rest == "" || rest[0] == '[' {
		return path + rest
	}
	return path + "." + rest
}

// KeyText returns a map's key as JSON spells it.
func KeyText(key reflect.Value) string {
	if marshaler, ok := key.Interface().(encoding.TextMarshaler); ok {
		if text, err := marshaler.MarshalText(); err == nil {
			return string(text)
		}
	}
	switch {
	case key.Kind() == reflect.String:
		return key.String()
	case key.CanInt():
		return strconv.FormatInt(key.Int(), 10)
	case key.CanUint():
		return strconv.FormatUint(key.Uint(), 10)
	}
	return fmt.Sprint(key)
}

// A step is one element of a path.
type step struct {
	key   string
	index int // or byKey, or every
}

const (
	byKey = -1
	every = -2
)

var stepPattern = regexp.MustCompile(`^(?:\.?([^.\[\]"*]+)|\[(\d{1,9})\]|\[("(?:[^"\\]|\\.)*")\]|\[\*\])`)

func parsePath(path string) ([]step, error) {
	var steps []step
	for rest := path; rest != ""; {
		match := stepPattern.FindStringSubmatch(rest)
		if match == nil {
			return nil, fmt.Errorf("cannot read the path at %q; write it like items[0].price or items[*].price", rest)
		}
		s, err := step{match[1], byKey}, error(nil)
		switch {
		case match[2] != "":
			s.index, err = strconv.Atoi(match[2])
		case match[3] != "":
			s.key, err = strconv.Unquote(match[3])
		case match[1] == "":
			s.index = every
		}
		if err != nil {
			return nil, err
		}
		steps, rest = append(steps, s), rest[len(match[0]):]
	}
	return steps, nil
}
