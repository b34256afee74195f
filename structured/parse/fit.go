package parse

import (
	"encoding/json"
	"strings"

	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/internal/typemodel"
)

// decoder fits what the scanner reads to the types of a plan, in the same pass.
// Every slot that it is given holds a zero value.
type decoder struct {
	scanner
	*plan
	*settings

	outside   frame          // what the root value stands in
	lists     [][]*slot.List // spare ones, by node
	unions    unionMemo
	encodings int // how many strings enclose the text being read
	copying   bool
	batches   []slot.Batch   // by box
	heldMap   map[string]any // an object inside an `any` passes through it
}

func newDecoder(p *plan, s *settings) *decoder {
	d := &decoder{plan: p, settings: s, lists: make([][]*slot.List, len(p.nodes)), batches: make([]slot.Batch, p.boxCount)}
	d.top, d.maxDepth, d.log.summed = &d.outside, s.depthLimit, make([]repairSet, p.sites)
	return d
}

const (
	// maxShared is the longest reply whose memory decoded strings may share.
	maxShared = 64 << 10
	// maxEncodings bounds JSON in a string in JSON in a string.
	maxEncodings = 3
)

// keep returns the token's text, for storing in the value.
func (d *decoder) keep() string {
	if !d.copying {
		return d.tok.text
	}
	return d.copyText()
}

// copyText keeps a short string from holding a long reply in memory.
func (d *decoder) copyText() string {
	if d.tok.owned || len(d.tok.text) > len(d.text)/2 {
		return d.tok.text
	}
	return d.strings.join(nil, d.tok.text)
}

// value reads one value of type n into at.
func (d *decoder) value(n *node, at slot.Slot) bool {
	c := d.here()
	if mayBeBlank[c] {
		c = d.peek()
	}
	if mayBeNull[c] && d.null() {
		return d.fitNull(n, at)
	}
	switch n.kind {
	case typemodel.String:
		if c != '{' && c != '[' {
			return d.scalar(c) && d.fitString(n, at)
		}
	case typemodel.Int, typemodel.Uint:
		if d.number() {
			return d.fitInteger(n, at)
		}
		return d.token(n, at, c)
	case typemodel.Float:
		if d.number() {
			return d.fitFloat(n, at)
		}
		return d.token(n, at, c)
	case typemodel.Struct:
		if c == '{' {
			return d.object(n, at)
		}
	case typemodel.Map:
		if c == '{' {
			return d.dictionary(n, at)
		}
	case typemodel.Slice, typemodel.Array:
		if c == '[' {
			return d.open(c) && d.list(n, at, (*scanner).next)
		}
		return d.oneForList(n, at)
	case typemodel.Pointer:
		return d.value(n.elem, n.allocate(at))
	case typemodel.Union:
		return d.union(n, at, c)
	case typemodel.Any:
		return d.anything(at, c)
	case typemodel.Raw, typemodel.Unmarshaler:
		if n.enum == nil {
			return d.unmarshal(n, at)
		}
		fallthrough
	default:
		return d.token(n, at, c)
	}
	return d.reshape(n, at, c)
}

// token reads a value of a type that JSON writes without brackets.
func (d *decoder) token(n *node, at slot.Slot, c byte) bool {
	switch {
	case c != '{' && c != '[':
		return d.scalar(c) && d.fitToken(n, at)
	case c == '[' && n.kind == typemodel.Bytes:
		return d.open(c) && d.list(n, at, (*scanner).next)
	}
	return d.reshape(n, at, c)
}

// allocate makes the pointer in at point to a new zero value, and returns that.
func (n *node) allocate(at slot.Slot) slot.Slot {
	target := n.elem.New()
	at.PointTo(target)
	return target
}

// fitNull follows encoding/json, but lets no zero stand in for a required value.
func (d *decoder) fitNull(n *node, at slot.Slot) bool {
	optional := d.top.field != nil && d.top.field.optional
	switch {
	case n.kind == typemodel.Raw:
		*slot.As[[]byte](at) = []byte("null")
	case n.kind == typemodel.Unmarshaler && (n.nullable || optional):
		if err := n.Pointer(at).(json.Unmarshaler).UnmarshalJSON([]byte("null")); err != nil {
			n.Value(at).SetZero()
			return optional || d.refused(n, d.tok.start, err)
		}
	case n.nullable || optional:
	case n.enum != nil && d.top.within == 0 && n.enum.knows(d.tok.text):
		return d.fitToken(n, at) // the whole reply is a word such as None
	default:
		return d.fail(Missing, d.tok.start, "a required value is null")
	}
	return true
}

// reshape reads a value that is written in another shape than n's.
func (d *decoder) reshape(n *node, at slot.Slot, c byte) bool {
	start := d.pos
	switch {
	case c == '[':
		return d.listOfOne(n, at)
	case c != '{' && !d.scalar(c):
		return false
	case c != '{' && d.holdsJSON():
		return d.encoded(d.tok.text, start, n, at)
	}
	return d.mismatch(n, start)
}

func (d *decoder) listOfOne(n *node, at slot.Slot) bool {
	start := d.pos
	d.repair(fixListOfOne)
	if !d.open('[') {
		return false
	}
	d.top.hidden = true
	step := d.next()
	if step == member {
		if !d.value(n, at) {
			return false
		}
		if step = d.next(); step == closed {
			return true
		}
	}
	return step != broken && d.fail(Mismatch, start, "want "+describe(n)+", not a list")
}

// holdsJSON reports whether the token is a string that starts as an object or a
// list does, and not as "[draft]" does.
func (d *decoder) holdsJSON() bool {
	text := unfenced(d.tok.text)
	if d.tok.kind != tokString || d.encodings == maxEncodings || len(text) < 2 {
		return false
	}
	i := skipSpace(text, 1)
	c := byteAt(text, i)
	switch text[0] {
	case '{':
		return c == '}' || keyAt(text, i, false) == yes
	case '[':
		_, literalEnd := literalAt(text, i)
		return literalEnd > i || c == ']' || c == '{' || c == '[' || c == '-' || isDigit(c) || quoteAt(text, i) != nil || strings.Contains(text, ",")
	}
	return text[0] == '"' && strings.ContainsAny(text[1:2], "{[")
}

// unfenced trims text, and takes off a fence that encloses all of it.
func unfenced(text string) string {
	if text = trimSpace(text); !strings.HasPrefix(text, fence) || !strings.HasSuffix(text, fence) {
		return text
	}
	start, _ := fenceEnd(text, 0)
	return trimSpace(strings.TrimRight(text[start:], "`"))
}

// encoded reads text, which the reply holds as a string at offset, as a value.
func (d *decoder) encoded(text string, offset int, n *node, at slot.Slot) bool {
	d.repair(fixDoubleEncoding)
	text = unfenced(text)
	outer, outerText, whole, fenced, unions := d.mark(), d.text, d.whole, d.fenced, d.unions
	inner := d.push(0)
	inner.hidden, inner.within = true, 0
	d.text, d.pos, d.whole, d.fenced, d.unions = text, 0, false, false, unionMemo{}
	d.encodings++

	var ok bool
	if outer.top == &d.outside {
		ok = d.answer(n, at, 0)
	} else {
		ok = d.value(n, at)
	}
	if ok && skipSpace(text, d.pos) < len(text) {
		ok = d.fail(Syntax, offset, "text follows the value inside the string")
	}

	d.encodings--
	d.text, d.pos, d.top, d.whole, d.fenced, d.unions = outerText, outer.pos, outer.top, whole, fenced, unions
	d.fault.offset = offset
	for i := outer.notes; i < len(d.log.notes); i++ {
		d.log.notes[i].offset = offset
	}
	return ok
}

// unmarshal hands a value, as valid JSON, to a type that reads itself.
func (d *decoder) unmarshal(n *node, at slot.Slot) bool {
	start := d.pos
	raw, ok := d.rawJSON()
	if !ok {
		return false
	}
	if err := n.Pointer(at).(json.Unmarshaler).UnmarshalJSON([]byte(raw)); err != nil {
		return d.refused(n, start, err)
	}
	return true
}

func (d *decoder) refused(n *node, offset int, cause error) bool {
	d.fail(Mismatch, offset, "the unmarshaler of "+n.model.Go.String()+" refuses the value")
	d.fault.cause = cause
	return false
}

func (d *decoder) mismatch(n *node, offset int) bool {
	return d.fail(Mismatch, offset, "want "+describe(n))
}

// describe says what n is, in the words of a refusal.
func describe(n *node) string {
	if n.enum != nil {
		return n.enum.choice()
	}
	switch n.kind {
	case typemodel.Bool:
		return "true or false"
	case typemodel.Int, typemodel.Uint:
		return "one whole number in the range of " + n.model.Go.Kind().String()
	case typemodel.Float, typemodel.Number:
		return "one finite number, without words or units"
	case typemodel.Time:
		return "a real date with day, month and year"
	case typemodel.Bytes:
		return "a string in base64"
	case typemodel.Slice, typemodel.Array:
		return "a list"
	case typemodel.Struct, typemodel.Map, typemodel.Union:
		return "an object"
	}
	return "a string"
}
