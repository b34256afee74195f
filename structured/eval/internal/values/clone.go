package values

import (
	"errors"
	"reflect"
)

// maxDepth ends the copy of a value that holds itself.
const maxDepth = 1000

// Clone returns a copy of value that shares nothing behind an exported field.
func Clone[T any](value T) (T, error) {
	if !detach(reflect.ValueOf(&value).Elem(), 0) {
		var zero T
		return zero, errors.New("the value holds itself, or is nested too deeply")
	}
	return value, nil
}

// detach replaces what v refers to with copies.
func detach(v reflect.Value, depth int) bool {
	if depth++; depth > maxDepth {
		return false
	}
	ok := true
	copyOf := func(original reflect.Value) reflect.Value {
		c := reflect.New(original.Type()).Elem()
		c.Set(original)
		ok = ok && detach(c, depth)
		return c
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct: // the fields of an unexported embedded struct can be set
		for i := 0; ok && i < v.NumField(); i++ {
			ok = detach(v.Field(i), depth)
		}
	case !v.CanSet() || v.IsZero():
	case kind == reflect.Pointer:
		v.Set(copyOf(v.Elem()).Addr())
	case kind == reflect.Interface:
		v.Set(copyOf(v.Elem()))
	case kind == reflect.Map:
		m := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, elem := range v.Seq2() {
			m.SetMapIndex(key, copyOf(elem))
		}
		v.Set(m)
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		fallthrough
	case kind == reflect.Array:
		for i := 0; ok && i < v.Len() && v.Type().Elem().Kind() != reflect.Uint8; i++ {
			ok = detach(v.Index(i), depth)
		}
	}
	return ok
}
