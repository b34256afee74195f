package jsonschema

import (
	"encoding"
	"encoding/json"
	"math"
	"reflect"
	"sync"
	"unicode/utf8"
)

// A survey walks a value before encoding/json does, which would overflow the
// stack on a long chain and never finish a small graph of shared parts. Its
// methods report whether the value is within the limits so far.
type survey struct {
	maxBytes     int
	bytes        int  // at most the size of the JSON seen so far
	needsMarshal bool // the engine would not read the value as its JSON, or it is deep
}

// maxHops bounds the pointers, interfaces and containers above a value. The
// decoder applies the exact limit on nesting afterwards.
const maxHops = 8 * maxDepth

func (s *survey) grow(bytes int) bool {
	if bytes > s.maxBytes-s.bytes {
		return false
	}
	s.bytes += bytes
	return true
}

func (s *survey) text(v string) bool {
	s.needsMarshal = s.needsMarshal || !utf8.ValidString(v)
	return s.grow(len(v) + len(`""`))
}

func (s *survey) container(length, hops int, isNil bool) bool {
	s.needsMarshal = s.needsMarshal || isNil || hops >= ordinaryDepth
	return hops <= maxHops && s.grow(length) && s.grow(1)
}

// value walks the types that JSON decodes into, and leaves others to reflected.
func (s *survey) value(value any, hops int) bool {
	switch v := value.(type) {
	case nil, bool, int:
		return s.grow(1)
	case string:
		return s.text(v)
	case float64:
		s.needsMarshal = s.needsMarshal || math.IsNaN(v) || math.IsInf(v, 0)
		return s.grow(1)
	case json.Number:
		d := decoder{text: string(v)}
		s.needsMarshal = s.needsMarshal || d.skipNumber() != nil || d.pos < len(v)
		return s.grow(len(v))
	case []any:
		ok := s.container(len(v), hops, v == nil)
		for i := 0; ok && i < len(v); i++ {
			ok = s.value(v[i], hops+1)
		}
		return ok
	case map[string]any:
		ok := s.container(len(v), hops, v == nil)
		for key, member := range v {
			if !ok || !s.text(key) || !s.value(member, hops+1) {
				return false
			}
		}
		return ok
	}
	s.needsMarshal = true
	return s.reflected(reflect.ValueOf(value), hops)
}

func (s *survey) reflected(v reflect.Value, hops int) bool {
	switch {
	case hops > maxHops:
		return false
	case !v.IsValid() || v.Kind() <= reflect.Complex128: // nil, a boolean or a number
		return true
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8: // bytes or a json.RawMessage
		return s.grow(v.Len())
	case marshalsItself(v):
		return true
	}
	ok := true
	switch v.Kind() {
	case reflect.String:
		ok = s.grow(v.Len())
	case reflect.Pointer, reflect.Interface:
		ok = s.reflected(v.Elem(), hops+1)
	case reflect.Slice, reflect.Array:
		ok = s.grow(v.Len())
		for i := 0; ok && i < v.Len(); i++ {
			ok = s.reflected(v.Index(i), hops+1)
		}
	case reflect.Map:
		ok = s.grow(v.Len())
		for entry := v.MapRange(); ok && entry.Next(); {
			ok = s.reflected(entry.Key(), hops+1) && s.reflected(entry.Value(), hops+1)
		}
	case reflect.Struct:
		fields := writtenFields(v.Type())
		ok = s.grow(1)
		for i := 0; ok && i < len(fields); i++ {
			ok = s.reflected(v.Field(fields[i]), hops+1)
		}
	}
	return ok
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
