package values

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"reflect"
	"slices"
	"time"
)

// Hash returns a fingerprint of the values' contents, unexported fields
// included, that is the same in every process. Nil and empty are alike, and a
// zero field is like an absent one.
func Hash(contents ...any) string {
	return digest(reflect.ValueOf(contents), map[reference]bool{})
}

type reference struct {
	reflect.Type
	address uintptr
}

func digest(v reflect.Value, open map[reference]bool) string {
	h := sha256.New()
	write(h, v, open)
	return hex.EncodeToString(h.Sum(nil)[:12])
}

// write skips a reference that is open, so that a cycle ends.
func write(w io.Writer, v reflect.Value, open map[reference]bool) {
	kind := v.Kind()
	if kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice {
		ref := reference{v.Type(), v.Pointer()}
		if open[ref] {
			return
		}
		open[ref] = true
		defer delete(open, ref)
	}
	switch number := numberText(v); {
	case !v.IsValid():
		fmt.Fprint(w, "nil;")
	case number != "":
		fmt.Fprint(w, number, ";")
	case v.Type() == reflect.TypeFor[time.Time]() && v.CanInterface():
		fmt.Fprint(w, v.Interface().(time.Time).Format(time.RFC3339Nano), ";")
	case v.Type() == reflect.TypeFor[*time.Location](): // it holds a cache
	case kind == reflect.Bool:
		fmt.Fprint(w, v.Bool(), ";")
	case kind == reflect.String:
		fmt.Fprintf(w, "%d:%s", v.Len(), v.String())
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		fmt.Fprint(w, v.Len(), ":")
		_, _ = w.Write(v.Bytes()) // a hash takes every write
	case kind == reflect.Interface && !v.IsNil():
		fmt.Fprint(w, v.Elem().Type().Name())
		fallthrough
	case kind == reflect.Pointer:
		write(w, v.Elem(), open)
	default:
		writeMembers(w, v, open)
	}
}

func writeMembers(w io.Writer, v reflect.Value, open map[reference]bool) {
	fmt.Fprint(w, "(")
	switch v.Kind() {
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			write(w, v.Index(i), open)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); !field.IsZero() && !isEmpty(field) {
				fmt.Fprint(w, v.Type().Field(i).Name, "=")
				write(w, field, open)
			}
		}
	case reflect.Map:
		var members []string
		for iter := v.MapRange(); iter.Next(); {
			members = append(members, digest(iter.Key(), open)+digest(iter.Value(), open))
		}
		slices.Sort(members)
		fmt.Fprint(w, members)
	}
	fmt.Fprint(w, ")")
}
