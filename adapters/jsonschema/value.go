package jsonschema

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"sync"
	"unicode/utf8"
)

var (
	errCycleOrTooDeep = fmt.Errorf("the value is cyclic or %w", errTooDeep)
	errNotFinite      = errors.New("not JSON: the value holds NaN or an infinity")
	errMarshal        = errors.New("not JSON: the value cannot be marshalled")
)

// fromValue gives the document that encoding/json would write for value. With
// asIs, a value that is already a tree of JSON types is not copied, and the
// document's facts are left unset.
func fromValue(value any, maxBytes int, asIs bool) (document, error) {
	if raw, ok := value.(json.RawMessage); ok {
		return decode(string(raw), maxBytes)
	}
	s := survey{maxBytes: maxBytes}
	if err := s.value(value, 0); err != nil {
		return document{}, err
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
	if err != nil {
		return "", errMarshal
	}
	return strings.TrimSuffix(b.String(), "\n"), nil
}

// A survey walks a value before encoding/json does, which would overflow the
// stack on a long chain and never finish a small graph of shared parts.
type survey struct {
	maxBytes     int
	bytes        int  // at most the size of the JSON seen so far
	needsMarshal bool // the engine would not read the value as its JSON
}

// maxHops bounds the pointers, interfaces and containers above a value. The
// decoder applies the exact limit on nesting afterwards.
const maxHops = 8 * maxDepth

func (s *survey) grow(bytes int) error {
	if s.bytes += bytes; s.bytes > s.maxBytes {
		return errTooLarge(s.maxBytes)
	}
	return nil
}

func (s *survey) text(v string) error {
	s.needsMarshal = s.needsMarshal || !utf8.ValidString(v)
	return s.grow(len(v) + len(`""`))
}

func (s *survey) float(v float64) error {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return errNotFinite
	}
	return s.grow(1)
}

// container accounts for the punctuation of an array or object.
func (s *survey) container(length, hops int, isNil bool) error {
	if hops > maxHops {
		return errCycleOrTooDeep
	}
	s.needsMarshal = s.needsMarshal || isNil || hops >= maxDepth
	return s.grow(length + 1)
}

// value walks the types that JSON decodes into, and leaves others to reflected.
func (s *survey) value(value any, hops int) error {
	switch v := value.(type) {
	case nil, bool, int:
		return s.grow(1)
	case string:
		return s.text(v)
	case float64:
		return s.float(v)
	case json.Number:
		d := decoder{text: string(v)}
		if _, err := d.readNumber(); err != nil || d.pos < len(v) {
			s.needsMarshal = true
		}
		return s.grow(len(v))
	case []any:
		err := s.container(len(v), hops, v == nil)
		for i := 0; err == nil && i < len(v); i++ {
			err = s.value(v[i], hops+1)
		}
		return err
	case map[string]any:
		err := s.container(len(v), hops, v == nil)
		for key, member := range v {
			if err == nil {
				err = s.text(key)
			}
			if err != nil {
				break
			}
			err = s.value(member, hops+1)
		}
		return err
	}
	s.needsMarshal = true
	return s.reflected(reflect.ValueOf(value), hops)
}

func (s *survey) reflected(v reflect.Value, hops int) error {
	if hops > maxHops {
		return errCycleOrTooDeep
	}
	if !v.IsValid() {
		return nil
	}
	if raw, ok := rawLength(v); ok {
		return s.grow(raw)
	}
	if marshalsItself(v) {
		return nil
	}
	var err error
	switch v.Kind() {
	case reflect.String:
		err = s.grow(v.Len())
	case reflect.Pointer, reflect.Interface:
		err = s.reflected(v.Elem(), hops+1)
	case reflect.Slice, reflect.Array:
		err = s.container(v.Len(), hops, false)
		for i := 0; err == nil && i < v.Len() && v.Type().Elem().Kind() != reflect.Uint8; i++ {
			err = s.reflected(v.Index(i), hops+1)
		}
	case reflect.Map:
		err = s.container(v.Len(), hops, false)
		for entry := v.MapRange(); err == nil && entry.Next(); {
			if err = s.reflected(entry.Key(), hops+1); err == nil {
				err = s.reflected(entry.Value(), hops+1)
			}
		}
	case reflect.Struct:
		fields := writtenFields(v.Type())
		err = s.grow(1)
		for i := 0; err == nil && i < len(fields); i++ {
			err = s.reflected(v.Field(fields[i]), hops+1)
		}
	}
	return err
}

func rawLength(v reflect.Value) (int, bool) {
	if v.Kind() == reflect.Slice && v.Type() == reflect.TypeFor[json.RawMessage]() {
		return v.Len(), true
	}
	return 0, false
}

// marshalsItself reports whether encoding/json would call a method of v rather than look inside it.
func marshalsItself(v reflect.Value) bool {
	t := v.Type()
	if v.CanAddr() && t.PkgPath() != "" && t.Kind() != reflect.Interface {
		t = reflect.PointerTo(t)
	}
	return t.NumMethod() > 0 &&
		(t.Implements(reflect.TypeFor[json.Marshaler]()) || t.Implements(reflect.TypeFor[encoding.TextMarshaler]()))
}

var fieldCache sync.Map // reflect.Type to []int

// writtenFields lists the fields of a struct that encoding/json may write.
func writtenFields(t reflect.Type) []int {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]int)
	}
	var fields []int
	for f := range t.Fields() {
		if (f.IsExported() || f.Anonymous) && f.Tag.Get("json") != "-" {
			fields = append(fields, f.Index[0])
		}
	}
	fieldCache.Store(t, fields)
	return fields
}
