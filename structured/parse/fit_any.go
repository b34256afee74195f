package parse

import (
	"strings"

	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/internal/spelling"
	"github.com/surecall/surecall/internal/typemodel"
)

// anything reads a value into an empty interface. c is what peek returned.
func (d *decoder) anything(at slot.Slot, c byte) bool {
	switch c {
	case '{':
		ok := d.dictionary(d.anyMap, slot.Of(&d.heldMap))
		*slot.As[any](at), d.heldMap = d.heldMap, nil
		return ok
	case '[':
		return d.open(c) && d.list(d.anyList, d.hold(&d.anyBoxes.list, at), (*scanner).next)
	}
	return d.scalar(c) && d.fitAny(at)
}

// hold makes the interface in at hold a zero value that is not shaped as a
// pointer, and returns that to be filled in.
func (d *decoder) hold(b *box, at slot.Slot) slot.Slot {
	value := b.New(&d.batches[b.id])
	b.Store(at, value)
	return value
}

// fitAny stores the token as encoding/json does in an empty interface.
func (d *decoder) fitAny(at slot.Slot) bool {
	t := &d.tok
	if t.kind == tokBare {
		switch {
		case isNotANumber(t.text) || isPlaceholder(t.text):
			return d.fail(Mismatch, t.start, "want a value that JSON can hold")
		case strings.Trim(t.text, "+-.,0123456789 ") == "" && strings.ContainsAny(t.text, ".,"):
			// Such as .5; but 007 and 1.2.3 are no numbers, and stay as written.
			if _, err := spelling.Number(t.text, d.decimalMark, false); err != spelling.ErrInvalid && !d.asNumber(anyNumber) {
				return false
			}
		}
	}
	switch t.kind {
	case tokTrue, tokFalse:
		*slot.As[any](at) = t.kind == tokTrue
	case tokNumber:
		f, ok := t.number.Float(t.text, 64)
		*slot.As[float64](d.hold(&d.anyBoxes.float, at)) = f
		return ok || d.mismatch(anyNumber, t.start)
	default:
		*slot.As[string](d.hold(&d.anyBoxes.text, at)) = d.keep()
	}
	return true
}

var anyNumber = &node{kind: typemodel.Float}
