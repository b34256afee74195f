package idempotency

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

// A carriedPanic takes a panic, or a Goexit, from a flight's goroutine to a caller.
type carriedPanic struct{ unwind atomic.Pointer[func()] }

func (c *carriedPanic) carry(work func()) {
	returned := false
	defer func() {
		p := recover()
		// A runtime error is useless without its place. Any other value stays as
		// it is, because code compares it, as net/http does ErrAbortHandler.
		if fault, ok := p.(runtime.Error); ok {
			p = &faultError{fault, debug.Stack()}
		}
		if p != nil {
			c.unwind.Store(new(func() { panic(p) }))
		} else if !returned {
			c.unwind.Store(new(runtime.Goexit))
		}
	}()
	work()
	returned = true
}

// resumePanic continues the panic, if there was one, in one caller only.
func (c *carriedPanic) resumePanic() {
	if unwind := c.unwind.Swap(nil); unwind != nil {
		(*unwind)()
	}
}

// A faultError is a [runtime.Error] with the stack on which it happened.
type faultError struct {
	fault runtime.Error
	stack []byte
}

func (e *faultError) Error() string { return e.fault.Error() + "\n\n" + string(e.stack) }
func (e *faultError) Unwrap() error { return e.fault }
func (e *faultError) RuntimeError() {}
