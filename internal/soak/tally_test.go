package soak_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/timeout"
)

// A tally is the test's own account of what happened, kept apart from the library's.
type tally struct {
	mu         sync.Mutex
	counts     map[string]int64
	serials    big.Int  // a set of bits
	violations []string // the first few
}

func (t *tally) add(what string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts[what]++
}

func (t *tally) count(what string) int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.counts[what]
}

func (t *tally) violation(format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts["violation"]++; len(t.violations) < 10 {
		t.violations = append(t.violations, fmt.Sprintf(format, args...))
	}
}

func (t *tally) seenBefore(serial int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	seen := t.serials.Bit(serial) == 1
	t.serials.SetBit(&t.serials, serial, 1)
	return seen
}

func (t *tally) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var text strings.Builder
	for _, what := range slices.Sorted(maps.Keys(t.counts)) {
		fmt.Fprintf(&text, "%9d  %s\n", t.counts[what], what)
	}
	return text.String()
}

// timeoutSink tells the timeouts apart, which counters by class cannot.
type timeoutSink struct{ tally *tally }

func (s timeoutSink) Emit(_ context.Context, e report.Event) {
	if e.Kind != report.AttemptFailed || e.Class != report.Timeout {
		return
	}
	if expired, ok := errors.AsType[*timeout.Error](e.Err); ok {
		s.tally.add(timedOut(e.Operation, expired.After))
	}
}

func timedOut(operation string, after time.Duration) string {
	return fmt.Sprintf("%s timed out after %v", operation, after)
}
