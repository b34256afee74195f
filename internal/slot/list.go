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
	// clone and clear are the typed operations, which common members do without reflection.
	clone func(l *List, dst Slot, n int)
	clear func(l *List)
}

// NewList returns an empty list for slices of the given type.
func NewList(slice Type) *List {
	l := &List{slice: slice, size: slice.typ.Elem().Size()}
	l.view = slice.Value(Of(&l.header))
	switch member := slice.typ.Elem(); {
	case member.Kind() == reflect.String:
		l.clone, l.clear = cloneAs[string], clearAs[string]
	case member.Kind() == reflect.Interface && member.NumMethod() == 0:
		l.clone, l.clear = cloneAs[any], clearAs[any]
	case member.Kind() == reflect.Float64 || member.Kind() == reflect.Int64 || member.Kind() == reflect.Int && l.size == 8:
		l.clone, l.clear = cloneAs[int64], clearAs[int64]
	default:
		l.clone, l.clear = cloneReflecting, func(l *List) { l.view.Clear() }
	}
	return l
}

func cloneAs[E any](l *List, dst Slot, n int) {
	members := make([]E, n)
	copy(members, *As[[]E](Of(&l.header)))
	*As[[]E](dst) = members
}

func clearAs[E any](l *List) { clear(*As[[]E](Of(&l.header))) }

func cloneReflecting(l *List, dst Slot, n int) {
	v := l.slice.Value(dst)
	v.Grow(n)
	As[header](dst).len = n
	reflect.Copy(v, l.view)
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
	l.clear(l)
	l.len = 0
}

// CopyTo stores in dst, which holds a nil slice, a copy of the members followed
// by spare zero ones. The copy is never nil.
func (l *List) CopyTo(dst Slot, spare int) {
	if n := l.len + spare; n > 0 {
		l.clone(l, dst, n)
	} else {
		Empty(dst)
	}
}

// ShareWith stores in dst a slice of the members themselves. Push leaves that
// slice as it is; Reset does not.
func (l *List) ShareWith(dst Slot) { *As[header](dst) = header{l.data, l.len, l.len} }
