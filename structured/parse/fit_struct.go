package parse

import (
	"reflect"

	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/internal/typemodel"
)

// object reads the object at the position into a struct.
func (d *decoder) object(n *node, at slot.Slot) bool {
	start := d.pos
	if !d.open('{') {
		return false
	}
	top := d.top
	top.seen.reset(len(n.fields))
	for expected := 0; ; {
		var f *field
		if expected < len(n.fields) && d.nextIs(&n.fields[expected].expected) {
			f = &n.fields[expected]
			top.field, top.site = f, f.site
		} else if step := d.next(); step == closed {
			// The closed frame keeps its contents until the next is opened.
			required := n.required.low
			return top.seen.low&required == required && top.seen.low != 0 && len(n.fields) <= 64 && !n.embeds ||
				d.complete(n, at, top, start)
		} else if ok := step == member && d.fieldKey(n); ok {
			f = top.field
		} else {
			return false
		}
		if f != nil {
			expected = f.index + 1
		}
		if f != nil && f.plain && top.seen.low&f.bit == 0 {
			top.seen.low |= f.bit
			if !d.value(f.node, at.At(f.offset)) {
				return false
			}
		} else if !d.member(f, at) {
			return false
		}
	}
}

// fieldKey reads a key, and makes its field the frame's: nil for an unknown key.
func (d *decoder) fieldKey(n *node) bool {
	if !d.key() {
		return false
	}
	exact, match := true, spelled{index: n.keys.find(d.tok.text)}
	if match.index == notFound {
		exact, match = false, n.keys.findKey(d.tok.text)
	}
	switch match.index {
	case several:
		return d.fail(Ambiguous, d.tok.start, "the key could name more than one field")
	case notFound:
		if d.isToolCall(n) {
			return d.failIn(d.top.parent, Ambiguous, d.tok.start, "the object could be the answer, or a call with the answer as its arguments")
		}
		d.log.dropped++
		if d.top.repaired.add(fixUnknownKey) {
			d.repair(fixUnknownKey)
		}
		return true
	}
	f := &n.fields[match.index]
	d.top.field, d.top.site = f, f.site
	switch {
	case exact:
	case match.text == f.name:
		d.repair(fixKeySpelling)
	default:
		d.repair(fixAlias)
	}
	return true
}

// member reads the value of the field f, which is nil for an unknown key.
func (d *decoder) member(f *field, owner slot.Slot) bool {
	if f == nil {
		return skipper{scanner: &d.scanner, ends: d.unions.ends}.skip()
	}
	seen := &d.top.seen
	switch {
	case seen.has(f.index):
		return d.repeated(f, owner)
	case f.fragile && mayBeNull[d.peek()] && d.null():
		if f.nullable {
			seen.add(f.index)
		}
		return true
	}
	seen.add(f.index)
	return d.fieldValue(f, f.in(owner))
}

func (d *decoder) fieldValue(f *field, at slot.Slot) bool {
	if f.quoted && d.peek() == '"' {
		return d.quotedField(f.node, at)
	}
	return d.value(f.node, at)
}

// in returns the field's slot, and makes the embedded structs on the way.
func (f *field) in(owner slot.Slot) slot.Slot {
	if f.via != nil {
		owner = f.embedded(owner)
	}
	return owner.At(f.offset)
}

func (f *field) embedded(owner slot.Slot) slot.Slot {
	for i := range f.via {
		pointer := owner.At(f.via[i].offset)
		var exists bool
		if owner, exists = pointer.Target(); !exists {
			owner = f.via[i].target.New()
			pointer.PointTo(owner)
		}
	}
	return owner
}

// reachable reports whether the embedded structs on the way to f exist.
func (f *field) reachable(owner slot.Slot) bool {
	exists := true
	for i := 0; exists && i < len(f.via); i++ {
		owner, exists = owner.At(f.via[i].offset).Target()
	}
	return exists
}

const givenTwice = "the key is given twice, with different values"

// repeated reads a second value for f, which must equal the first.
func (d *decoder) repeated(f *field, owner slot.Slot) bool {
	d.peek()
	start, again := d.pos, f.New()
	if !d.fieldValue(f, again) {
		return d.fault.kind == Mismatch && d.fail(Ambiguous, start, givenTwice)
	}
	first := f.New()
	if f.reachable(owner) {
		first = f.in(owner)
	}
	return d.sameAgain(f.node, first, again, start)
}

func (d *decoder) sameAgain(n *node, first, again slot.Slot, offset int) bool {
	if !n.equal(first, again) {
		return d.fail(Ambiguous, offset, givenTwice)
	}
	d.repair(fixRepeatedKey)
	return true
}

func (n *node) equal(a, b slot.Slot) bool { return reflect.DeepEqual(n.Pointer(a), n.Pointer(b)) }

// complete checks that the object just closed gave every field that it must.
func (d *decoder) complete(n *node, at slot.Slot, object *frame, start int) bool {
	absent := func(i int) bool {
		object.field, object.count = &n.fields[i], 1
		return d.failIn(object, Missing, start, "a required field is absent")
	}
	given := false
	for i := range n.fields {
		f := &n.fields[i]
		if !object.seen.has(i) {
			if !f.optional {
				return absent(i)
			}
			continue
		}
		given = true
		for _, needed := range f.needs {
			if !object.seen.has(needed) && f.reachable(at) {
				return absent(needed)
			}
		}
	}
	// An object about something else is no answer, though no field is required.
	if !given && object.repaired&(1<<fixUnknownKey) != 0 && d.top.holdsRoot() && len(n.fields) > 0 {
		return d.fail(Missing, start, "the object has none of the fields")
	}
	return true
}

// quotedField reads a value with the ",string" option, which is JSON in a string.
func (d *decoder) quotedField(n *node, at slot.Slot) bool {
	if !d.scalar('"') {
		return false
	}
	inner := scanner{text: d.tok.text, top: &frame{}, log: repairLog{muted: true}}
	if inner.scalar(byteAt(inner.text, 0)) && inner.pos == len(inner.text) && inner.log.all == 0 {
		inner.tok.start = d.tok.start
		d.tok = inner.tok
	}
	if d.tok.kind == tokNull {
		return d.fitNull(n, at)
	}
	if n.kind == typemodel.Pointer {
		n, at = n.elem, n.allocate(at)
	}
	return d.fitToken(n, at)
}
