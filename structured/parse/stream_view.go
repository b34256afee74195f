package parse

import (
	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/internal/typemodel"
)

// A view that shows a growing member needs its own copy of the others. Small
// copies are always made; larger ones wait until enough text has arrived to pay.
const (
	freeCopy     = 4 << 10 // bytes
	copyPerByte  = 128
	mapEntryCost = 64 // hashing an entry takes about as long as copying so many bytes
)

func textView(r route, text string) *view {
	return &view{route: r, value: slot.Of(&text), count: len(text)}
}

// view returns o as it is now, given the view of its growing member and the
// length of the reply. It returns nil while there is nothing to show, and the
// last view again if nothing has changed.
func (o *opening) view(inner *view, received int) *view {
	n, last := o.node(), o.last
	if o.frame == nil {
		o.count = o.text.Len()
	}
	if last == nil && o.count == 0 && inner == nil || last != nil && last.count == o.count && last.inner == inner {
		return last
	}
	if o.frame == nil {
		o.last = textView(o.route, o.text.String())
		return o.last
	}
	if n.kind != typemodel.Struct && (inner != nil || n.kind == typemodel.Map) && !o.mayCopy(received) {
		if n.kind == typemodel.Map || o.count == 0 || last != nil && last.count == o.count {
			return last
		}
		inner = nil
	}
	v := &view{route: o.route, value: n.New(), count: o.count, inner: inner}
	switch n.kind {
	case typemodel.Struct:
		o.viewStruct(v)
	case typemodel.Map:
		o.viewMap(v)
	default:
		o.viewList(v)
	}
	o.last = v
	return v
}

func (o *opening) mayCopy(received int) bool {
	each := int(o.node().elem.model.Go.Size())
	if o.keys != nil {
		each += mapEntryCost
	}
	if o.count*each > freeCopy+copyPerByte*(received-o.copiedAt) {
		return false
	}
	o.copiedAt = received
	return true
}

func (o *opening) viewStruct(v *view) {
	v.seen, v.field = o.frame.seen.clone(), o.growing
	// Field by field, as embedded structs behind pointers must not be shared.
	for i := range o.node().fields {
		if f := &o.node().fields[i]; v.seen.has(i) && f.reachable(o.fields) {
			f.Value(f.in(v.value)).Set(f.Value(f.in(o.fields)))
		}
	}
	if v.inner != nil {
		v.inner.storeIn(v.field.in(v.value))
	}
}

func (o *opening) viewList(v *view) {
	if v.inner == nil {
		o.values.ShareWith(v.value)
		return
	}
	o.values.CopyTo(v.value, 1)
	members, _ := v.value.Target()
	v.inner.storeIn(o.node().index(members, o.count))
}

func (o *opening) viewMap(v *view) {
	n := o.node()
	if v.inner == nil {
		n.makeMap(v.value, o.keys, o.values, o.count)
		return
	}
	v.key = keyName(n.key.Value(o.keys.Index(o.count)))
	v.inner.storeIn(o.values.Push())
	n.makeMap(v.value, o.keys, o.values, o.count+1)
	o.values.Pop()
}
