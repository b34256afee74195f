// Package unwind takes a panic, or a Goexit, from one goroutine to another.
package unwind

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

// A Carrier holds the first panic or Goexit of the work that it has run.
type Carrier struct{ held atomic.Pointer[func()] }

// Run calls work and stops its panic. A Goexit still ends the goroutine.
func (c *Carrier) Run(work func()) {
	returned := false
	defer func() {
		p := recover()
		// A runtime error is useless without its place. Any other value stays as
		// it is, because code compares it, as net/http does ErrAbortHandler.
		if fault, ok := p.(runtime.Error); ok {
			p = &faultError{fault, debug.Stack()}
		}
		if p != nil {
			c.held.CompareAndSwap(nil, new(func() { panic(p) }))
		} else if !returned {
			c.held.CompareAndSwap(nil, new(runtime.Goexit))
		}
	}()
	work()
	returned = true
}

// Resume continues what is held, if anything, in one caller only.
func (c *Carrier) Resume() {
	if held := c.held.Swap(nil); held != nil {
		(*held)()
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
