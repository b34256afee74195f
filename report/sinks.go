package report

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// NewSlogSink returns a sink that logs to logger, or to [slog.Default] if it is
// nil. A failed operation is an error, a failure on the way is a warning, a
// recovery is information, and the rest is debug.
func NewSlogSink(logger *slog.Logger) Sink {
	if logger == nil {
		logger = slog.Default()
	}
	return slogSink{logger}
}

type slogSink struct{ logger *slog.Logger }

func (s slogSink) Emit(ctx context.Context, e Event) {
	if level := levelOf(&e); s.logger.Enabled(ctx, level) {
		s.logger.LogAttrs(ctx, level, string(e.Kind), e.attrs()...)
	}
}

func levelOf(e *Event) slog.Level {
	if e.Class == Canceled {
		return slog.LevelDebug
	}
	switch e.Kind {
	case OperationFailed:
		return slog.LevelError
	case AttemptFailed, CheckFailed, BreakerStateChanged, RateLimitExceeded, RetryBudgetSpent, SharedStateLocal, IdempotencyUnrecorded:
		return slog.LevelWarn
	case RetryScheduled, FallbackStarted, FallbackSucceeded:
		return slog.LevelInfo
	default:
		return slog.LevelDebug
	}
}

// MemorySink keeps the latest events. Its zero value is ready to use.
type MemorySink struct {
	// Limit is how many events are kept, 10,000 if zero. Set it before use.
	Limit int

	mu     sync.Mutex
	ring   []Event
	oldest int
}

// Emit implements [Sink].
func (s *MemorySink) Emit(_ context.Context, e Event) {
	limit := s.Limit
	if limit <= 0 {
		limit = 10_000
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.ring) < limit {
		s.ring = append(s.ring, e)
		return
	}
	s.ring[s.oldest] = e
	s.oldest = (s.oldest + 1) % len(s.ring)
}

// Events returns a copy of the kept events, oldest first.
func (s *MemorySink) Events() []Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Concat(s.ring[s.oldest:], s.ring[:s.oldest])
}

// Counters counts events by kind and class. Its zero value is ready to use.
type Counters struct {
	mu     sync.Mutex // held only to add a counter
	counts atomic.Pointer[map[counterKey]*atomic.Int64]
}

type counterKey struct {
	kind  EventKind
	class Class
}

// Emit implements [Sink].
func (c *Counters) Emit(_ context.Context, e Event) {
	key := counterKey{e.Kind, e.Class}
	counter := c.all()[key]
	if counter == nil {
		counter = c.add(key)
	}
	counter.Add(1)
}

// Count returns the number of events of a kind, whatever their class.
func (c *Counters) Count(kind EventKind) int64 {
	var total int64
	for _, n := range c.ByClass(kind) {
		total += n
	}
	return total
}

// ByClass returns the number of events of a kind for each class that occurred.
// Ask for [AttemptFailed] to count every failure, and for [OperationFailed] to
// count those that reached the caller.
func (c *Counters) ByClass(kind EventKind) map[Class]int64 {
	counts := map[Class]int64{}
	for key, counter := range c.all() {
		if key.kind == kind {
			counts[key.class] = counter.Load()
		}
	}
	return counts
}

func (c *Counters) all() map[counterKey]*atomic.Int64 {
	if counts := c.counts.Load(); counts != nil {
		return *counts
	}
	return nil
}

func (c *Counters) add(key counterKey) *atomic.Int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	grown := map[counterKey]*atomic.Int64{key: new(atomic.Int64)}
	maps.Copy(grown, c.all()) // keeps a counter that another goroutine has just added
	c.counts.Store(&grown)
	return grown[key]
}
