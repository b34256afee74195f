// Package slot writes Go values in place without the cost of reflect.Value.
//
// It is the module's only use of unsafe. A [Slot] carries no type: callers must
// use it only as the type it was made for, or as one with the same layout.
// Memory is always allocated, copied and cleared by typed operations, so the
// garbage collector sees every pointer.
package slot

import (
	"reflect"
	"unsafe"
)

// Slot is the address of a value.
type Slot struct{ p unsafe.Pointer }

// Of returns the slot that p points to.
func Of[T any](p *T) Slot { return Slot{unsafe.Pointer(p)} }

// As returns s as a pointer to T, which must have the layout of the value in s.
func As[T any](s Slot) *T { return (*T)(s.p) }

// At returns the slot of the field or array member that lies offset bytes into s.
func (s Slot) At(offset uintptr) Slot { return Slot{unsafe.Add(s.p, offset)} }

// Target returns the slot that the pointer in s points to, unless it is nil.
func (s Slot) Target() (target Slot, ok bool) {
	p := *(*unsafe.Pointer)(s.p)
	return Slot{p}, p != nil
}

// PointTo makes the pointer in s point to target.
func (s Slot) PointTo(target Slot) { *(*unsafe.Pointer)(s.p) = target.p }

// Type makes and views slots of one Go type.
type Type struct {
	typ     reflect.Type
	pointer any // a nil pointer to typ
}

// TypeOf returns the Type of t.
func TypeOf(t reflect.Type) Type {
	return Type{t, reflect.Zero(reflect.PointerTo(t)).Interface()}
}

// New allocates a zero value.
func (t *Type) New() Slot { return Slot{reflect.New(t.typ).UnsafePointer()} }

// Pointer returns s as a typed pointer. Unlike reflect.NewAt it looks nothing up.
func (t *Type) Pointer(s Slot) any {
	p := t.pointer
	(*[2]unsafe.Pointer)(unsafe.Pointer(&p))[1] = s.p
	return p
}

// Value returns the settable value in s.
func (t *Type) Value(s Slot) reflect.Value { return reflect.ValueOf(t.Pointer(s)).Elem() }
