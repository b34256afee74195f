package breaker

import (
	"fmt"
	"time"
)

// A Verdict is a decision to open or close, which breakers that guard the same
// service in different processes tell each other. Counts are never shared.
type Verdict struct {
	State State // Open or Closed
	// Until is when an open breaker may probe; zero means forced open.
	Until time.Time
	// Manual is set if ForceOpen or Reset is behind the verdict. No other
	// verdict should replace one that forced the breakers open.
	Manual bool
}

// A Link ties a breaker to state kept outside the process. It is for authors
// of adapters; applications use one, such as adapters/redis. The adapter calls
// Sync from a goroutine of its own, so calls never wait for the store.
type Link struct {
	breaker *Breaker
	pending chan struct{}
	unsent  *Verdict // under the breaker's lock
}

// Link returns a new link to b. A breaker has at most one at a time.
func (b *Breaker) Link() (*Link, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.link != nil {
		return nil, fmt.Errorf("%s is already shared", label(b.cfg.Name))
	}
	b.link = &Link{breaker: b, pending: make(chan struct{}, 1)}
	if p := b.current.Load(); p.refusing() {
		b.link.post(Verdict{State: Open, Until: p.refusal.RetryAt, Manual: p.forced()})
	}
	return b.link, nil
}

// Local reports whether b is shared but cut off from the others, and so goes
// by what this process alone has seen.
func (b *Breaker) Local() bool { return b.local.Load() }

func (l *Link) post(v Verdict) {
	// A Reset that was never sent must still lift the others' forced state.
	v.Manual = v.Manual || (l.unsent != nil && l.unsent.Manual)
	l.unsent = &v
	select {
	case l.pending <- struct{}{}:
	default:
	}
}

// Pending receives a value when the breaker has a new verdict for Sync to send.
func (l *Link) Pending() <-chan struct{} { return l.pending }

// Sync runs one exchange with the store and returns its error. The exchange
// gets this process's latest unsent verdict, or nil, and returns a verdict
// from elsewhere that the breaker should adopt, or nil. After an error the
// breaker is Local and its verdict stays unsent. Calls must not overlap.
func (l *Link) Sync(exchange func(ours *Verdict) (theirs *Verdict, err error)) error {
	b := l.breaker
	b.mu.Lock()
	ours := l.unsent
	b.mu.Unlock()

	theirs, err := exchange(ours)

	b.update(func() *Change {
		if b.link != l {
			return nil
		}
		b.local.Store(err != nil)
		if err != nil || l.unsent != ours { // a newer verdict of ours goes first
			return nil
		}
		l.unsent = nil
		return b.adopt(theirs)
	})
	return err
}

func (b *Breaker) adopt(v *Verdict) *Change {
	if v == nil {
		return nil
	}
	over := v.State == Closed || (!v.Until.IsZero() && time.Until(v.Until) <= 0)
	if over && b.current.Load().state == Closed {
		return nil // keep the counts
	}
	return b.enter(v.State, v.Until)
}

// Close ends the link. The breaker keeps its state and goes on alone.
func (l *Link) Close() {
	b := l.breaker
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.link == l {
		b.link = nil
		b.local.Store(false)
	}
}
