// Package limit keeps calls within what a service will take: a [Rate] bounds
// calls or tokens per period, and a [Concurrency] bounds calls in flight.
//
// A call over the limit waits its turn, but never past its context's deadline
// or the limit's MaxWait; then it gets a [*RejectedError]. Give limits to a
// builder with WithLimit, or wrap a single call with [Do]. Executors that call
// the same service should share them.
package limit

import (
	"context"
	"fmt"
	"time"

	"github.com/surecall/surecall/report"
)

// A Limiter admits calls. It must be safe for concurrent use. If it has a method
// Name() string, events carry that name.
type Limiter interface {
	// Acquire waits until a call of the given cost may start. The Grant is
	// filled in with an error too.
	Acquire(ctx context.Context, cost int) (Grant, error)
	// Release ends a call. Call it once after each Acquire that succeeded.
	Release()
	// String describes the limit's settings.
	String() string
}

// A Grant says how an Acquire went.
type Grant struct {
	// Waited is how long the call waited for its turn.
	Waited time.Duration
	// Local is set if a shared limit could not be reached, so that this
	// process decided alone.
	Local bool
}

// Do makes one call under l and returns what the call returned, or Acquire's
// error without calling. The limit is released also if the call panics.
func Do[T any](ctx context.Context, l Limiter, cost int, call func(context.Context) (T, error)) (T, error) {
	if _, err := l.Acquire(ctx, cost); err != nil {
		var zero T
		return zero, err
	}
	defer l.Release()
	return call(ctx)
}

// Reason says why a limit refused a call.
type Reason string

// The reasons for a refusal.
const (
	PastMaxWait  Reason = "past_max_wait" // the wait is longer than MaxWait, or NoWait is set
	PastDeadline Reason = "past_deadline" // the wait would outlast the context
	QueueFull    Reason = "queue_full"    // too many calls are waiting already
	BadCost      Reason = "bad_cost"      // the cost is negative or above the burst; no wait helps
)

// RejectedError is a limit's refusal of a call.
type RejectedError struct {
	Name   string // of the limit
	Reason Reason
	// Wait is how long a rate limit would have had the call wait.
	Wait time.Duration

	cost, burst int
}

// Error names the limit and the reason.
func (e *RejectedError) Error() string {
	why := string(e.Reason)
	switch e.Reason {
	case PastMaxWait:
		why = "no room within the longest wait allowed"
	case PastDeadline:
		why = "no room before the deadline"
	case QueueFull:
		why = "the queue is full"
	case BadCost:
		why = fmt.Sprintf("cost %d can never pass; it must be from 0 to the Burst of %d", e.cost, e.burst)
	}
	if e.Wait > 0 {
		why += fmt.Sprintf(" (it takes %v)", e.Wait.Round(time.Microsecond))
	}
	return label("limit", e.Name) + " rejected the call: " + why
}

// FailureClass returns [report.Rejected].
func (e *RejectedError) FailureClass() report.Class { return report.Rejected }

// Permanent reports whether the same call would be refused at any later time.
func (e *RejectedError) Permanent() bool { return e.Reason == BadCost }

func label(kind, name string) string {
	if name == "" {
		return kind
	}
	return fmt.Sprintf("%s %q", kind, name)
}
