package llm

import (
	"context"
	"slices"
	"sync"

	"github.com/surecall/surecall/internal/live"
)

// relay carries text from the calls of one function, on any goroutines, to the
// one consumer of a [Stream]. Writers never wait, so a slow consumer cannot use
// up an attempt's time; the client's limit on a reply bounds what is held.
type relay struct {
	function any
	wake     chan struct{}

	mu       sync.Mutex
	feeds    []*feed
	finished bool // the run has returned
	usable   bool // and gave a value
	current  *feed
}

// feed is the text of one call. A nil feed has no reader.
type feed struct {
	relay   *relay
	pieces  []string // not yet read
	ended   bool
	void    bool // its text is not, or may not be, that of the result
	raced   bool // it ran beside another call
	visited bool
}

func openFeed(ctx context.Context, function any) *feed {
	r, ok := live.From(ctx).(*relay)
	if !ok || r.function != function {
		return nil
	}
	f := &feed{relay: r}
	r.change(func() {
		for _, other := range r.feeds {
			if other.ended {
				other.void = true
			} else {
				other.raced, f.raced = true, true
			}
		}
		// An earlier call that wrote nothing is no successor to this one.
		r.feeds = append(slices.DeleteFunc(r.feeds, func(f *feed) bool { return f.ended && len(f.pieces) == 0 }), f)
	})
	return f
}

func (f *feed) write(text string) {
	if f != nil && text != "" {
		f.relay.change(func() { f.pieces = append(f.pieces, text) })
	}
}

func (f *feed) end(usable bool) {
	if f == nil {
		return
	}
	f.relay.change(func() {
		for _, other := range f.relay.feeds {
			// Of two hedges that both gave a value, we cannot tell which is kept.
			if usable && other.ended && !other.void {
				other.void, f.void = true, true
			}
		}
		f.ended, f.void = true, f.void || !usable
	})
}

// Rejected implements [live.Watcher]: a reply that was read well has failed
// validation or evidence.
func (r *relay) Rejected(context.Context) {
	r.change(func() {
		for _, f := range r.feeds {
			f.void = f.void || f.ended
		}
	})
}

func (r *relay) finish(usable bool) {
	r.change(func() { r.finished, r.usable = true, usable })
}

// change applies a writer's change. An idempotent execution can outlive the run
// that started it; what it writes then is dropped.
func (r *relay) change(apply func()) {
	r.mu.Lock()
	if !r.finished {
		apply()
	}
	r.mu.Unlock()
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// step is what the consumer does next: read pieces, start over, or stop.
type step struct {
	pieces        []string
	restart, stop bool
}

// next waits for the consumer's next step. The consumer follows one feed to its
// end, and leaves it only if it is void and something takes its place.
func (r *relay) next() step {
	for {
		r.mu.Lock()
		s, ok := r.poll()
		r.mu.Unlock()
		if ok {
			return s
		}
		<-r.wake
	}
}

func (r *relay) poll() (s step, ok bool) {
	waiting := func(f *feed) bool { return !f.visited && (!f.void || !f.raced) }
	if r.current == nil {
		if i := slices.IndexFunc(r.feeds, func(f *feed) bool { return waiting(f) && len(f.pieces) > 0 }); i >= 0 {
			r.current = r.feeds[i]
			r.current.visited = true
		}
	}
	switch f := r.current; {
	case f == nil:
	case len(f.pieces) > 0:
		s.pieces, f.pieces = f.pieces, nil
		return s, true
	case f.void && (r.usable || slices.ContainsFunc(r.feeds, waiting)):
		r.current = nil
		return step{restart: true}, true
	}
	return step{stop: true}, r.finished
}
