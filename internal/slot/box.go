package slot

import (
	"reflect"
	"unsafe"
)

// Box puts values of one type in an interface, without copying them.
type Box struct {
	table unsafe.Pointer // the interface's first word
	// direct says that the second word is the value itself, not its address.
	direct bool
	slice  reflect.Type
	size   uintptr
}

// NewBox returns the Box for values of type held, which implements iface.
func NewBox(iface, held reflect.Type) Box {
	v := reflect.New(iface)
	v.Elem().Set(reflect.Zero(held))
	words := (*[2]unsafe.Pointer)(v.UnsafePointer())
	return Box{words[0], words[1] == nil, reflect.SliceOf(held), held.Size()}
}

// Store makes the interface in dst hold value, which must never change again.
func (b *Box) Store(dst, value Slot) {
	if b.direct {
		value, _ = value.Target()
	}
	words := As[[2]unsafe.Pointer](dst)
	words[0], words[1] = b.table, value.p
}

// Batch is zero values that were allocated together, for one Box.
type Batch struct {
	first     Slot
	used, len uintptr
}

// maxBatch bounds, in bytes, what one value keeps in memory beside itself.
const maxBatch = 512

// New returns a zero value from batch, which it refills as needed.
func (b *Box) New(batch *Batch) Slot {
	if batch.used == batch.len {
		n := max(1, min(4*batch.len+2, maxBatch/max(b.size, 1)))
		*batch = Batch{first: Slot{reflect.MakeSlice(b.slice, int(n), int(n)).UnsafePointer()}, len: n}
	}
	batch.used++
	return batch.first.At((batch.used - 1) * b.size)
}
