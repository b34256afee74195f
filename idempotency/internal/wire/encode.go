package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"slices"
)

var errDepth = errors.New("the value is cyclic, or nested more than 10,000 deep")

// Append appends the encoding of v, which must be addressable.
func (w *Type) Append(buf []byte, v reflect.Value) ([]byte, error) {
	return w.append(buf, v, 0)
}

func (w *Type) append(buf []byte, v reflect.Value, depth int) ([]byte, error) {
	if depth++; depth > maxDepth {
		return nil, errDepth
	}
	if nilable(v) && v.IsNil() {
		return append(buf, 'n'), nil
	}
	buf = append(buf, w.tag)
	switch w.tag {
	case 'b':
		if v.Bool() {
			return append(buf, 1), nil
		}
		return append(buf, 0), nil
	case 'i':
		return binary.AppendVarint(buf, v.Int()), nil
	case 'u':
		return binary.AppendUvarint(buf, v.Uint()), nil
	case 'f':
		return binary.AppendUvarint(buf, math.Float64bits(v.Float())), nil
	case 's':
		if v.Kind() == reflect.String {
			return appendText(buf, v.String()), nil
		}
		return appendText(buf, v.Bytes()), nil
	case 'x':
		data, err := w.own.marshal(v.Addr().Interface())
		return appendText(buf, data), err
	case 'p':
		return w.elem.append(buf, v.Elem(), depth)
	case 'l':
		return w.appendList(buf, v, depth)
	case 'm':
		return w.appendMap(buf, v, depth)
	default:
		return w.appendStruct(buf, v, depth)
	}
}

func nilable(v reflect.Value) bool {
	k := v.Kind()
	return k == reflect.Pointer || k == reflect.Slice || k == reflect.Map
}

func appendText[S string | []byte](buf []byte, text S) []byte {
	return append(binary.AppendUvarint(buf, uint64(len(text))), text...)
}

func (w *Type) appendList(buf []byte, v reflect.Value, depth int) (_ []byte, err error) {
	buf = binary.AppendUvarint(buf, uint64(v.Len()))
	for i := range v.Len() {
		if buf, err = w.elem.append(buf, v.Index(i), depth); err != nil {
			return nil, err
		}
	}
	return buf, nil
}

func (w *Type) appendMap(buf []byte, v reflect.Value, depth int) (_ []byte, err error) {
	buf = binary.AppendUvarint(buf, uint64(v.Len()))
	key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	start, spans := len(buf), make([][2]int, 0, v.Len())
	for it := v.MapRange(); it.Next(); {
		from := len(buf) - start
		key.SetIterKey(it)
		elem.SetIterValue(it)
		if buf, err = w.key.append(buf, key, depth); err != nil {
			return nil, err
		}
		if buf, err = w.elem.append(buf, elem, depth); err != nil {
			return nil, err
		}
		spans = append(spans, [2]int{from, len(buf) - start})
	}
	if len(spans) < 2 {
		return buf, nil
	}
	entries := bytes.Clone(buf[start:])
	slices.SortFunc(spans, func(a, b [2]int) int { return bytes.Compare(entries[a[0]:a[1]], entries[b[0]:b[1]]) })
	buf = buf[:start]
	for _, s := range spans {
		buf = append(buf, entries[s[0]:s[1]]...)
	}
	return buf, nil
}

func (w *Type) appendStruct(buf []byte, v reflect.Value, depth int) (_ []byte, err error) {
	for _, f := range w.fields {
		if member := v.Field(f.index); !member.IsZero() {
			if buf, err = f.append(appendText(buf, f.name), member, depth); err != nil {
				return nil, err
			}
		}
	}
	return append(buf, 0), nil
}
