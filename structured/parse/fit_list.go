package parse

import (
	"strconv"

	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/internal/typemodel"
)

// borrow returns an empty list for members of n. Collecting them there first
// lets each slice be allocated once, at its final size.
func (d *decoder) borrow(n *node) *slot.List {
	spare := d.lists[n.id]
	if len(spare) == 0 {
		return slot.NewList(n.Type)
	}
	d.lists[n.id] = spare[:len(spare)-1]
	return spare[len(spare)-1]
}

func (d *decoder) giveBack(n *node, l *slot.List) {
	l.Reset()
	d.lists[n.id] = append(d.lists[n.id], l)
}

// list reads the members of the frame just opened, moving on with next.
func (d *decoder) list(n *node, at slot.Slot, next func(*scanner) step) bool {
	if n.kind == typemodel.Array {
		return d.array(n, at, next)
	}
	step := next(&d.scanner)
	if step == closed {
		slot.Empty(at)
		return true
	}
	members := d.borrow(n)
	for step == member && d.value(n.elem, members.Push()) {
		step = next(&d.scanner)
	}
	if step == closed {
		members.CopyTo(at, 0)
	}
	d.giveBack(n, members)
	return step == closed
}

func (d *decoder) array(n *node, at slot.Slot, next func(*scanner) step) bool {
	start, outer := d.pos-1, d.top.parent
	for i := 0; ; i++ {
		switch step := next(&d.scanner); {
		case step == broken:
			return false
		case (step == closed) != (i == n.model.Go.Len()):
			return d.failIn(outer, Mismatch, max(start, 0), "want a list of exactly "+strconv.Itoa(n.model.Go.Len()))
		case step == closed:
			return true
		case !d.value(n.elem, n.index(at, i)):
			return false
		}
	}
}

// index returns the slot of an array's member.
func (n *node) index(array slot.Slot, i int) slot.Slot {
	return array.At(uintptr(i) * n.elem.model.Go.Size())
}

// oneForList reads a list that is written without brackets.
func (d *decoder) oneForList(n *node, at slot.Slot) bool {
	start, c := d.mark(), d.peek()
	if c != '{' {
		if !d.scalar(c) {
			return false
		}
		if d.holdsJSON() {
			return d.encoded(d.tok.text, start.pos, n, at)
		}
		if saysNothing(d.tok.text) && n.elem.deref().enum == nil {
			return d.mismatch(n, start.pos)
		}
		d.rewind(start)
	}
	// In a list of lists, [1, 2] could be [[1, 2]] or [[1], [2]].
	if n.elem.deref().isList() || d.top.inList() {
		return d.mismatch(n, start.pos)
	}
	lines := d.push(0)
	if !d.list(n, at, (*scanner).nextLine) {
		return false
	}
	if lines.count == 1 {
		d.repair(fixOneForList)
	} else {
		d.repair(fixJSONLines)
	}
	return true
}

// saysNothing reports whether text more likely means an empty list than its member.
func saysNothing(text string) bool {
	if len(text) > len("not applicable") {
		return false
	}
	switch typemodel.Fold(text) {
	case "", "none", "null", "n/a", "na", "notapplicable", "nothing", "empty", "unknown":
		return true
	}
	return false
}
