package wire

import (
	"errors"
	"math"
	"reflect"
)

var errMisfit = errors.New("the data is damaged, or was written from a different type")

// Decode reads one value from the start of data into v, which must be zero and
// settable, and returns the rest. Only strings share memory with data. A field
// that the type lacks is an error: it may have been renamed, and its value
// must not vanish.
func (w *Type) Decode(data string, v reflect.Value) (rest string, err error) {
	d := decoder{data: data}
	d.value(w, v, 0)
	return d.data, d.err
}

// After its first error a decoder has no data, so every loop ends.
type decoder struct {
	data string
	err  error
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.data, d.err = "", err
	}
}

func (d *decoder) require(ok bool) bool {
	if !ok {
		d.fail(errMisfit)
	}
	return ok
}

func (d *decoder) number() (n uint64) {
	for shift := 0; d.require(d.data != "" && shift < 64); shift += 7 {
		b := d.data[0]
		d.data = d.data[1:]
		if n |= uint64(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
	return 0
}

// count reads a number of things that each take at least a byte.
func (d *decoder) count() int {
	if n := d.number(); d.require(n <= uint64(len(d.data))) {
		return int(n)
	}
	return 0
}

func (d *decoder) text() (s string) {
	n := d.count()
	s, d.data = d.data[:n], d.data[n:]
	return s
}

func (d *decoder) value(w *Type, v reflect.Value, depth int) {
	depth++
	tag := d.number()
	if tag == 'n' && nilable(v) || !d.require(tag == uint64(w.tag) && depth <= maxDepth) {
		return
	}
	switch w.tag {
	case 'b':
		v.SetBool(d.number() != 0)
	case 'i':
		zigzag := d.number()
		n := int64(zigzag>>1) ^ -int64(zigzag&1)
		v.SetInt(n)
		d.require(v.Int() == n)
	case 'u':
		n := d.number()
		v.SetUint(n)
		d.require(v.Uint() == n)
	case 'f':
		n := math.Float64frombits(d.number())
		v.SetFloat(n)
		d.require(v.Float() == n || math.IsNaN(n))
	case 's':
		d.bytes(v)
	case 'x':
		if data := d.text(); d.err == nil {
			if err := w.own.unmarshal(v.Addr().Interface(), []byte(data)); err != nil {
				d.fail(err)
			}
		}
	case 'p':
		v.Set(reflect.New(v.Type().Elem()))
		d.value(w.elem, v.Elem(), depth)
	case 'l':
		d.list(w, v, depth)
	case 'm':
		d.entries(w, v, depth)
	default:
		d.fields(w, v, depth)
	}
}

func (d *decoder) bytes(v reflect.Value) {
	switch s := d.text(); v.Kind() {
	case reflect.String:
		v.SetString(s)
	case reflect.Slice:
		v.SetBytes([]byte(s))
	default:
		d.require(len(s) == v.Len())
		copy(v.Bytes(), s)
	}
}

func (d *decoder) list(w *Type, v reflect.Value, depth int) {
	n := d.count()
	if v.Kind() == reflect.Slice {
		v.Grow(max(n, 1)) // an empty slice must not be nil
		v.SetLen(n)
	}
	d.require(n == v.Len())
	for i := 0; i < n && d.err == nil; i++ {
		d.value(w.elem, v.Index(i), depth)
	}
}

func (d *decoder) entries(w *Type, v reflect.Value, depth int) {
	n := d.count()
	v.Set(reflect.MakeMapWithSize(v.Type(), n))
	key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	for i := 0; i < n && d.err == nil; i++ {
		key.SetZero()
		elem.SetZero()
		d.value(w.key, key, depth)
		d.value(w.elem, elem, depth)
		v.SetMapIndex(key, elem)
	}
}

func (d *decoder) fields(w *Type, v reflect.Value, depth int) {
	fields := w.fields
	for name := d.text(); name != ""; name = d.text() {
		for len(fields) > 0 && fields[0].name != name {
			fields = fields[1:]
		}
		if d.require(len(fields) > 0) {
			d.value(fields[0].Type, v.Field(fields[0].index), depth)
			fields = fields[1:]
		}
	}
}
