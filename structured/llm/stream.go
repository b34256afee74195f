package llm

import (
	"context"
	"iter"

	"github.com/surecall/surecall/internal/flagged"
	"github.com/surecall/surecall/internal/live"
	"github.com/surecall/surecall/internal/unwind"
	"github.com/surecall/surecall/structured/parse"
)

// UpdateKind says what an [Update] holds.
type UpdateKind string

// The kinds of update.
const (
	// Partial is a preview of the value, which nothing has validated.
	Partial UpdateKind = "partial"
	// Restart says to discard the partial values so far, because a retry, a
	// hedge or a fallback has taken over.
	Restart UpdateKind = "restart"
	// Done is the last update. It comes with the run's result and its error.
	Done UpdateKind = "done"
)

// Update is one step of a [Stream]. T is the function's output, and R is what
// the run returns.
type Update[T, R any] struct {
	Kind    UpdateKind
	Partial parse.Partial[T] // if Kind is Partial
	Result  R                // if Kind is Done
}

// Stream calls run(ctx, in) and yields fn's value as the model writes it. run is
// an executor's Run or Do, or any function that calls fn, so retries, fallbacks
// and validation apply as usual. The last update is [Done], and only it can come
// with an error. Each loop over the iterator makes a new run.
//
// Only calls of fn are shown, and none that evidence or a fixup makes. Of hedged
// calls, the first to write is followed.
//
// The run has a goroutine of its own, so a slow loop uses none of its time.
// Leaving the loop cancels the run, which closes its connection, and waits for
// it to return. A panic in the run continues in the loop's goroutine.
func Stream[T, R, In, FnIn any](ctx context.Context, fn *Function[FnIn, T], run func(context.Context, In) (R, error), in In) iter.Seq2[Update[T, R], error] {
	return func(yield func(Update[T, R], error) bool) {
		r := &relay{function: fn, wake: make(chan struct{}, 1)}
		runCtx, cancel := context.WithCancel(live.Watch(ctx, r))
		defer cancel()
		var result R
		var err error
		wait := spawn(func() {
			usable := false
			defer func() { r.finish(usable) }()
			result, err = run(runCtx, in)
			usable = flagged.Usable(err)
		})
		stayed := func() bool {
			defer wait()
			defer cancel()
			return show(ctx, fn, r, yield)
		}()
		if stayed {
			yield(Update[T, R]{Kind: Done, Result: result}, err)
		}
	}
}

// show yields updates until the run is over, or false if the loop was left.
func show[T, R, In any](ctx context.Context, fn *Function[In, T], r *relay, yield func(Update[T, R], error) bool) bool {
	g, parser, began := &gate{protocol: fn.protocol}, fn.parser.Stream(), false
	for step := r.next(); !step.stop; step = r.next() {
		if step.restart {
			if began && !yield(Update[T, R]{Kind: Restart}, nil) {
				return false
			}
			g, parser, began = &gate{protocol: fn.protocol}, fn.parser.Stream(), false
		}
		for _, piece := range step.pieces {
			// Once the caller has given up, a backlog is of no use to it.
			if piece = g.pass(piece); piece == "" || ctx.Err() != nil {
				continue
			}
			if partial, changed := parser.Feed(piece); changed {
				if began = true; !yield(Update[T, R]{Kind: Partial, Partial: partial}, nil) {
					return false
				}
			}
		}
	}
	return true
}

// spawn runs work on a new goroutine. wait returns, panics or exits as work did.
func spawn(work func()) (wait func()) {
	done := make(chan struct{})
	var panics unwind.Carrier
	go func() {
		defer close(done)
		panics.Run(work)
	}()
	return func() {
		<-done
		panics.Resume()
	}
}
