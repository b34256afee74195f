package parse

import (
	"reflect"
	"strings"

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
		switch d.next() {
		case broken:
			return false
		case closed:
			// The closed frame keeps its contents until the next is opened.
			required := n.required.low
			return top.seen.low&required == required && top.seen.low != 0 && len(n.fields) <= 64 && !n.embeds ||
				d.complete(n, at, top, start)
		}
		f, ok := d.fieldKey(n, expected)
		if !ok || !d.member(f, at) {
			return false
		}
		if f != nil {
			expected = f.index + 1
		}
	}
}

// fieldKey reads a key and returns its field, or nil for an unknown key.
func (d *decoder) fieldKey(n *node, expected int) (f *field, ok bool) {
	if expected < len(n.fields) && strings.HasPrefix(d.text[d.pos:], n.fields[expected].literal) {
		f = &n.fields[expected]
		if d.pos += len(f.literal); byteAt(d.text, d.pos) == ' ' {
			d.pos++
		}
		d.top.field, d.top.site = f, f.site
		return f, true
	}
	if !d.key() {
		return nil, false
	}
	if i := n.keys.find(d.tok.text); i >= 0 {
		f = &n.fields[i]
		d.top.field, d.top.site = f, f.site
		return f, true
	}
	match := n.keys.findKey(d.tok.text)
	switch match.index {
	case several:
		return nil, d.fail(Ambiguous, d.tok.start, "the key could name more than one field")
	case notFound:
		d.log.dropped++
		if d.top.repaired.add(fixUnknownKey) {
			d.repair(fixUnknownKey)
		}
		return nil, true
	}
	f = &n.fields[match.index]
	d.top.field, d.top.site = f, f.site
	if match.text == f.name {
		d.repair(fixKeySpelling)
	} else {
		d.repair(fixAlias)
	}
	return f, true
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
	if !f.quoted {
		return d.value(f.node, f.in(owner))
	}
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
