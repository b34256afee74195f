package parse

import (
	"reflect"

	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/internal/typemodel"
)

// dictionary reads the object at the position into a map.
func (d *decoder) dictionary(n *node, at slot.Slot) bool {
	start := d.pos
	if !d.open('{') {
		return false
	}
	object, keys, values := d.top, d.borrow(n.entries[0]), d.borrow(n.entries[1])
	step := d.next()
	for step == member && d.mapKey(n.key, keys.Push()) && d.value(n.elem, values.Push()) {
		step = d.next()
	}
	ok := step == closed
	if ok && n.makeMap(at, keys, values, values.Len()) < keys.Len() {
		d.top = object
		ok = d.repeatsAgree(n, keys, values, start)
		d.pop()
	}
	d.giveBack(n.entries[0], keys)
	d.giveBack(n.entries[1], values)
	return ok
}

func (d *decoder) mapKey(n *node, at slot.Slot) bool {
	if !d.key() {
		return false
	}
	if n.isText() {
		*slot.As[string](at) = d.keep()
		return true
	}
	d.tok.kind = tokString
	if n.kind == typemodel.Int || n.kind == typemodel.Uint {
		d.tok.readNumber()
	}
	return d.fitToken(n, at)
}

// makeMap stores in at a map of the first count entries, and returns its length.
func (n *node) makeMap(at slot.Slot, keys, values *slot.List, count int) int {
	if n.key.kind == typemodel.String {
		switch n.model.Go.Elem() {
		case reflect.TypeFor[any]():
			return makeStringMap[any](at, keys, values, count)
		case reflect.TypeFor[string]():
			return makeStringMap[string](at, keys, values, count)
		case reflect.TypeFor[float64]():
			return makeStringMap[float64](at, keys, values, count)
		case reflect.TypeFor[int]():
			return makeStringMap[int](at, keys, values, count)
		}
	}
	m := reflect.MakeMapWithSize(n.model.Go, count)
	for i := range count {
		m.SetMapIndex(n.key.Value(keys.Index(i)), n.elem.Value(values.Index(i)))
	}
	n.Value(at).Set(m)
	return m.Len()
}

func makeStringMap[V any](at slot.Slot, keys, values *slot.List, count int) int {
	m := make(map[string]V, count)
	for i := range count {
		m[*slot.As[string](keys.Index(i))] = *slot.As[V](values.Index(i))
	}
	*slot.As[map[string]V](at) = m
	return len(m)
}

// repeatsAgree checks that entries with one key have one value.
func (d *decoder) repeatsAgree(n *node, keys, values *slot.List, start int) bool {
	first := map[any]int{}
	for i := range keys.Len() {
		key := n.key.Value(keys.Index(i)).Interface()
		if j, repeated := first[key]; !repeated {
			first[key] = i
		} else if !d.sameAgain(n.elem, values.Index(j), values.Index(i), start) {
			return false
		}
	}
	return true
}
