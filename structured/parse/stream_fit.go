package parse

import (
	"strings"

	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/internal/typemodel"
)

// opening is a struct, list, map or string that has begun and not ended. What
// it holds is complete; the member that is growing has an opening of its own.
type opening struct {
	route route
	frame *frame // nil for a string
	count int    // members complete

	fields  slot.Slot
	growing *field

	keys, values *slot.List // a map's keys include that of the growing member

	literal literal
	text    strings.Builder

	last     *view
	copiedAt int // the length of the reply when the members were last copied
}

// route leads from a declared type, through pointers and interfaces, to the
// type of the value itself.
type route []*node

func routeTo(n *node) route {
	r := route{n}
	for ; n.kind == typemodel.Pointer; n = n.elem {
		r = append(r, n.elem)
	}
	return r
}

// store puts a value of the route's last type in a slot of its first.
func (r route) store(at, value slot.Slot) {
	switch n := r[0]; {
	case len(r) == 1:
		n.Value(at).Set(n.Value(value))
	case n.kind == typemodel.Pointer:
		r[1:].store(n.allocate(at), value)
	default:
		held := r[1].New()
		r[1:].store(held, value)
		n.Value(at).Set(r[1].Value(held))
	}
}

func (r route) node() *node { return r[len(r)-1] }

func (o *opening) node() *node { return o.route.node() }

func newOpening(r route, f *frame) *opening {
	o := &opening{route: r, frame: f}
	switch n := r.node(); n.kind {
	case typemodel.Struct:
		o.fields = n.New()
		f.seen.reset(len(n.fields))
	case typemodel.Slice:
		o.values = slot.NewList(n.Type)
	case typemodel.Map:
		o.keys, o.values = slot.NewList(n.entries[0].Type), slot.NewList(n.entries[1].Type)
	}
	return o
}

// openValue enters the value at the position, if it is one that is shown as it
// grows. Any other is read in one step, once it is all there.
func (s *streamer) openValue(declared *node) verdict {
	c, n := s.peek(), declared.deref()
	style := quoteAt(s.text, s.pos)
	if c != '{' && c != '[' && (style == nil || style == tripleBacktick) {
		return no
	}
	var held *node
	switch {
	case n.kind == typemodel.Any && c == '{':
		held = s.anyMap
	case n.kind == typemodel.Any && c == '[':
		held = s.anyList
	case n.kind == typemodel.Any:
		held = s.anyMap.key
	case n.tag != nil && c == '{':
		start := s.mark()
		held = s.chooseVariant(n)
		s.unions = unionMemo{}
		if s.rewind(start); held == nil && s.starved() {
			return unknown
		}
	}
	if held != nil {
		n = held.deref()
	}
	isContainer := c == '{' && (n.kind == typemodel.Struct || n.kind == typemodel.Map) || c == '[' && n.kind == typemodel.Slice
	if isContainer && !s.open(c) || !isContainer && (style == nil || !n.isText()) {
		return no
	}
	// One or two quotes may yet become three.
	if rest := s.text[s.pos:]; !isContainer && len(rest) < 3 && strings.Trim(rest, style.open) == "" {
		s.unfinished()
		return unknown
	}
	r := routeTo(declared)
	if held != nil {
		r = append(r, routeTo(held)...)
	}
	if isContainer {
		s.openings = append(s.openings, newOpening(r, s.top))
	} else {
		s.openings = append(s.openings, &opening{route: r, literal: s.begin(style, false)})
	}
	return yes
}

// growText reads on in a string, and reports whether it ended.
func (s *streamer) growText(o *opening) bool {
	if !s.resume(&o.literal) {
		o.text.Grow(len(s.buf) + s.pos - o.literal.from)
		o.text.Write(s.buf)
		o.text.WriteString(s.text[o.literal.from:s.pos])
		s.buf, o.literal.from = s.buf[:0], s.pos
		return false
	}
	o.text.WriteString(s.tok.text)
	text := o.text.String()
	s.close(o, slot.Of(&text))
	return true
}

// growContainer reads or opens one member, or closes the container.
func (s *streamer) growContainer(o *opening) bool {
	n := o.node()
	var step step
	if o.frame.closer != 0 {
		step = s.next()
	} else if step = s.nextLine(); step == closed && skipSpace(s.text, s.pos) == len(s.text) {
		return s.cutOff(nil) // another line may follow
	}
	switch {
	case step == broken:
		return false
	case step == closed:
		return s.closeContainer(o)
	case n.kind == typemodel.Struct:
		return s.growStruct(o)
	}
	ok := n.kind != typemodel.Map || s.mapKey(n.key, o.keys.Push())
	if ok {
		switch s.openValue(n.elem) {
		case yes:
			return true
		case unknown:
			ok = false
		default:
			if ok = s.value(n.elem, o.values.Push()); ok {
				o.count++
			} else {
				o.values.Pop()
			}
		}
	}
	if !ok && n.kind == typemodel.Map {
		o.keys.Pop()
	}
	return ok
}

func (s *streamer) growStruct(o *opening) bool {
	if !s.fieldKey(o.node()) {
		return false
	}
	f := o.frame.field
	if f == nil || o.frame.seen.has(f.index) {
		return s.member(f, o.fields)
	}
	if !f.quoted {
		if opened := s.openValue(f.node); opened != no {
			o.growing = f
			return opened == yes
		}
	}
	if !s.member(f, o.fields) {
		o.frame.seen.remove(f.index)
		if f.reachable(o.fields) {
			f.Value(f.in(o.fields)).SetZero()
		}
		return false
	}
	o.count++
	return true
}

func (s *streamer) closeContainer(o *opening) bool {
	n, value := o.node(), o.fields
	switch n.kind {
	case typemodel.Struct:
		if !s.complete(n, value, o.frame, s.pos) {
			return false
		}
	case typemodel.Map:
		value = n.New()
		n.makeMap(value, o.keys, o.values, o.count)
	default:
		value = n.New()
		if o.values.ShareWith(value); o.count == 0 {
			slot.Empty(value)
		}
	}
	s.close(o, value)
	return true
}

// close makes the value of the innermost opening a member of the one around it.
func (s *streamer) close(o *opening, value slot.Slot) {
	s.openings = s.openings[:len(s.openings)-1]
	if len(s.openings) == 0 {
		s.shown, s.watching, s.top = &view{route: o.route, value: value, done: o.frame != nil}, true, &s.outside
		return
	}
	outer := s.openings[len(s.openings)-1]
	outer.count++
	if outer.node().kind != typemodel.Struct {
		o.route.store(outer.values.Push(), value)
		return
	}
	f := outer.growing
	o.route.store(f.in(outer.fields), value)
	outer.frame.seen.add(f.index)
}
