// Package calllog carries model calls from an operation to the attempt that
// runs it, through the context.
package calllog

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/surecall/surecall/report"
)

// Wanted is set, during initialization only, by the package that records calls.
// An executor cannot tell which operations call a model, but in a program that
// lacks that package none does, and attempts need no context of their own.
var Wanted bool

// Log is a context that collects calls.
type Log struct {
	context.Context
	last atomic.Pointer[entry]
}

type key struct{}

type entry struct {
	call   report.ModelCall
	reply  string
	before *entry
}

// An operation may keep its context for ever, so a log can never be reused.
// Logs are cut from blocks instead, which spreads one allocation over many.
type block struct{ unused []Log }

const logsPerBlock = 32

var blocks = sync.Pool{New: func() any { return new(block) }}

// New returns an empty log derived from ctx.
func New(ctx context.Context) *Log {
	b := blocks.Get().(*block)
	if len(b.unused) == 0 {
		b.unused = make([]Log, logsPerBlock)
	}
	log := &b.unused[0]
	b.unused = b.unused[1:]
	blocks.Put(b)
	log.Context = ctx
	return log
}

// Private is like New, but keeps its calls from the logs around it.
func Private(ctx context.Context) *Log { return New(context.WithValue(ctx, key{}, false)) }

// Value implements [context.Context].
func (l *Log) Value(k any) any {
	if k == (key{}) {
		return l
	}
	return l.Context.Value(k)
}

// Record adds a call and its reply to every log that ctx derives from.
func Record(ctx context.Context, call report.ModelCall, reply string) {
	for {
		log, ok := ctx.Value(key{}).(*Log)
		if !ok {
			return
		}
		e := &entry{call: call, reply: reply, before: log.last.Load()}
		for !log.last.CompareAndSwap(e.before, e) {
			e.before = log.last.Load()
		}
		ctx = log.Context
	}
}

// Take empties the log. It returns the calls in order, and the last reply.
func (l *Log) Take() (calls []report.ModelCall, reply string) {
	if l.last.Load() == nil {
		return nil, ""
	}
	for e := l.last.Swap(nil); e != nil; e = e.before {
		if calls = append(calls, e.call); reply == "" {
			reply = e.reply
		}
	}
	slices.Reverse(calls)
	return calls, reply
}
