package slot

import (
	"reflect"
	"unsafe"
)

// header is the layout of a slice.
type header struct {
	data     unsafe.Pointer
	len, cap int
}

// Empty stores in dst, which holds a slice, one that is empty but not nil.
func Empty(dst Slot) { *As[header](dst) = header{data: unsafe.Pointer(new(struct{}))} }

// List collects the members of a slice whose length is not yet known.
type List struct {
	header
	slice Type
	view  reflect.Value // header, as a slice
	size  uintptr       // of a member
}

// NewList returns an empty list for slices of the given type.
func NewList(slice Type) *List {
	l := &List{slice: slice, size: slice.typ.Elem().Size()}
	l.view = slice.Value(Of(&l.header))
	return l
}

// Len returns the number of members.
func (l *List) Len() int { return l.len }

// Index returns the slot of a member. It is valid until the next Push.
func (l *List) Index(i int) Slot { return Slot{unsafe.Add(l.data, uintptr(i)*l.size)} }

// Push adds a zero member and returns its slot.
func (l *List) Push() Slot {
	if l.len == l.cap {
		l.view.Grow(max(l.len, 4))
	}
	l.len++
	return l.Index(l.len - 1)
}

// Pop removes the last member.
func (l *List) Pop() {
	l.view.Index(l.len - 1).SetZero()
	l.len--
}

// Reset empties the list, and keeps its memory for reuse.
func (l *List) Reset() {
	l.view.Clear()
	l.len = 0
}

// CopyTo stores in dst, which holds a nil slice, a copy of the members followed
// by spare zero ones. The copy is never nil.
func (l *List) CopyTo(dst Slot, spare int) {
	h, n := As[header](dst), l.len+spare
	if n == 0 {
		Empty(dst)
		return
	}
	v := l.slice.Value(dst)
	v.Grow(n)
	h.len = n
	reflect.Copy(v, l.view)
}

// ShareWith stores in dst a slice of the members themselves. Push leaves that
// slice as it is; Reset does not.
func (l *List) ShareWith(dst Slot) { *As[header](dst) = header{l.data, l.len, l.len} }
