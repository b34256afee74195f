package parse

import (
	"strconv"
	"strings"

	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/internal/spelling"
	"github.com/surecall/surecall/internal/typemodel"
)

// readNumber makes the token a number if its text is a JSON number.
func (t *token) readNumber() bool {
	number, end := spelling.ScanDecimal(t.text, 0)
	if end == 0 || end < len(t.text) {
		return false
	}
	t.kind, t.number = tokNumber, number
	return true
}

// asNumber turns a token of text into the number that it spells.
func (d *decoder) asNumber(n *node) bool {
	t := &d.tok
	if t.kind != tokString && t.kind != tokBare {
		return d.mismatch(n, t.start)
	}
	written, bare := t.text, t.kind == tokBare
	if !bare {
		d.repair(fixQuotedNumber)
	}
	// A JSON number has a second reading only as 1.234 does.
	if byteAt(written, len(written)-4) != '.' && t.readNumber() {
		return true
	}
	number, err := spelling.Number(written, d.decimalMark, n.kind == typemodel.Int || n.kind == typemodel.Uint)
	switch {
	case err == spelling.ErrAmbiguous:
		return d.fail(Ambiguous, t.start, "the separator could group digits or be a decimal mark; see DecimalMark")
	case err != nil:
		return d.mismatch(n, t.start)
	case d.top.inList() && d.mayBeSeveral(bare):
		return d.fail(Ambiguous, t.start, "the digits could be one number or several")
	case number != written:
		d.repair(fixNumberFormat)
	}
	t.text = number
	return t.readNumber()
}

// mayBeSeveral reports whether the token, a list's member, could be several
// members, as in [1 234], or a part of one, as in [$1,234] or [1,000].
func (d *decoder) mayBeSeveral(bare bool) bool {
	t := &d.tok
	if !bare {
		return d.top.closer == 0 && strings.ContainsAny(trimSpace(t.text), ", ")
	}
	commaBetweenDigits := func(i int) bool {
		return byteAt(d.text, i) == ',' && isDigit(byteAt(d.text, i-1)) && isDigit(byteAt(d.text, i+1))
	}
	return strings.ContainsAny(t.text, ", ") || commaBetweenDigits(t.start-1) || commaBetweenDigits(d.pos) && t.text[0] != '+' && t.text[0] != '.'
}

func (d *decoder) fitFloat(n *node, at slot.Slot) bool {
	f, ok := d.tok.number.Float(d.tok.text, n.bits)
	if n.bits == 64 {
		*slot.As[float64](at) = f
	} else {
		*slot.As[float32](at) = float32(f)
	}
	return ok || d.mismatch(n, d.tok.start)
}

func (d *decoder) fitInteger(n *node, at slot.Slot) bool {
	magnitude, plain := d.tok.number.Digits()
	ok := plain
	if !ok {
		magnitude, plain, ok = spelling.Magnitude(d.tok.text)
	}
	negative := d.tok.text[0] == '-' && magnitude != 0
	value, largest := magnitude, ^uint64(0)>>uint(64-n.bits)
	if n.kind == typemodel.Int {
		largest >>= 1
	}
	if negative {
		value, magnitude, ok = -magnitude, magnitude-1, ok && n.kind == typemodel.Int
	}
	if !ok || magnitude > largest || n.enum != nil && !n.allows(value, negative) {
		return d.mismatch(n, d.tok.start)
	}
	if !plain {
		d.repair(fixWholeFloat)
	}
	switch n.bits {
	case 64:
		*slot.As[uint64](at) = value
	case 32:
		*slot.As[uint32](at) = uint32(value)
	case 16:
		*slot.As[uint16](at) = uint16(value)
	default:
		*slot.As[uint8](at) = uint8(value)
	}
	return true
}

// allows reports whether an integer, in two's complement, is in n's enum.
func (n *node) allows(value uint64, negative bool) bool {
	if negative {
		return n.enum.find(strconv.FormatInt(int64(value), 10)) >= 0
	}
	return n.enum.find(strconv.FormatUint(value, 10)) >= 0
}
