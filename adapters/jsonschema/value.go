package jsonschema

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

var errMarshal = errors.New("not JSON: the value cannot be marshalled")

// fromValue gives the document that encoding/json would write for value. With
// asIs, a value that is already a shallow tree of JSON types is not copied, and
// the document's facts are left unset.
func fromValue(value any, maxBytes int, asIs bool) (document, error) {
	if raw, ok := value.(json.RawMessage); ok {
		return decode(string(raw), maxBytes)
	}
	s := survey{maxBytes: maxBytes}
	if !s.value(value, 0) {
		// Which of these the survey meets first depends on the order of maps.
		return document{}, fmt.Errorf("cyclic, nested more than %d levels deep, or %w", maxDepth, errTooLarge(maxBytes))
	}
	if asIs && !s.needsMarshal {
		return document{value: value}, nil
	}
	text, err := marshal(value)
	if err != nil {
		return document{}, err
	}
	return decode(text, maxBytes)
}

// marshal drops the text of encoding/json's errors and of a marshaler's panic,
// as either may quote the value.
func marshal(value any) (text string, err error) {
	defer func() {
		if recover() != nil {
			err = fmt.Errorf("%w: its marshaler panicked", errMarshal)
		}
	}()
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	err = enc.Encode(value)
	if unsupported, ok := errors.AsType[*json.UnsupportedTypeError](err); ok {
		return "", fmt.Errorf("%w: it holds a %s", errMarshal, unsupported.Type)
	}
	if _, ok := errors.AsType[*json.UnsupportedValueError](err); ok {
		return "", fmt.Errorf("%w: it holds NaN or an infinity", errMarshal)
	}
	if err != nil {
		return "", errMarshal
	}
	return strings.TrimSuffix(b.String(), "\n"), nil
}
