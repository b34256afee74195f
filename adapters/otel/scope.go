package otel

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/surecall/surecall/report"
)

// A scope is the context of an execution or an attempt. It keeps its span, as
// the context's current one may be another tracer's.
type scope struct {
	context.Context
	sink      *Sink
	span      trace.Span
	start     time.Time
	operation string
	attempt   int // 0 for the execution
	ended     atomic.Bool
	ledger    ledger
}

type scopeKey struct{ sink *Sink }

// Sinks that write to one meter share their ledgers.
type ledgerKey struct{ meter metric.Meter }

func (s *Sink) scopeOf(ctx context.Context) *scope {
	current, _ := ctx.Value(s.scopeKey).(*scope)
	return current
}

func (s *scope) Value(key any) any {
	switch {
	case key == s.sink.scopeKey:
		return s
	case key == s.sink.ledgerKey && s.attempt > 0:
		return &s.ledger
	}
	return s.Context.Value(key)
}

func (s *scope) openedBy(e *report.Event) bool {
	return s.attempt == e.Attempt && s.operation == e.Operation && s.start.Equal(e.Time)
}

// A ledger keeps tokens from being counted twice: an attempt also lists the
// model calls of executors inside it, which have reported them already.
type ledger struct {
	outer *ledger

	mu       sync.Mutex
	reported map[callKey]int
}

type callKey struct {
	provider, model, finishReason string
	usage                         report.Usage
	fixup                         bool
}

func keyOf(call report.ModelCall) callKey {
	return callKey{call.Provider, call.Model, call.FinishReason, call.Usage, call.Fixup}
}

// own returns those of an attempt's calls that are still to be reported.
func (l *ledger) own(calls []report.ModelCall) []report.ModelCall {
	if len(calls) == 0 {
		return nil
	}
	if l.outer != nil {
		l.outer.note(calls)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	var own []report.ModelCall
	for _, call := range calls {
		if l.take(call) {
			continue
		}
		// An executor inside a fixup has reported the tokens, but not the repairs.
		plain := call
		if plain.Fixup = false; call.Fixup && l.take(plain) {
			call.Usage = report.Usage{}
		}
		own = append(own, call)
	}
	return own
}

func (l *ledger) take(call report.ModelCall) bool {
	key := keyOf(call)
	if l.reported[key] == 0 {
		return false
	}
	l.reported[key]--
	return true
}

func (l *ledger) note(calls []report.ModelCall) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.reported == nil {
		l.reported = map[callKey]int{}
	}
	for _, call := range calls {
		l.reported[keyOf(call)]++
	}
}
