package breaker

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A Breaker guards calls to one service. Make one with [New]. It is safe for
// concurrent use.
type Breaker struct {
	// untimed is the ticket to give while Allow has nothing to decide or time.
	untimed atomic.Pointer[ticket]
	current atomic.Pointer[phase]
	local   atomic.Bool
	cfg     Config
	origin  time.Time

	mu   sync.Mutex // held to replace the phase, and for the fields marked so
	link *Link      // under mu
}

// A phase is one stay in one state. A permit leads to the phase that gave
// it, which is how a result from an earlier state is told apart.
type phase struct {
	breaker *Breaker
	state   State
	refusal *OpenError

	ticket ticket       // closed: shared by every call
	streak atomic.Int64 // closed: failures in a row
	rates  *rates       // closed, with a window

	probes []*ticket // half open, under mu: those that hold a place
	passed int       // half open, under mu
}

func (p *phase) forced() bool { return p.state == Open && p.refusal.RetryAt.IsZero() }

// refusing reports whether p is open and not yet due a probe.
func (p *phase) refusing() bool {
	return p.state == Open && (p.forced() || time.Until(p.refusal.RetryAt) > 0)
}

// New returns a closed breaker, or the mistakes in cfg.
func New(cfg Config) (*Breaker, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	b := &Breaker{cfg: cfg.withDefaults(), origin: time.Now()}
	b.enter(Closed, time.Time{})
	return b, nil
}

// Name returns the configured name.
func (b *Breaker) Name() string { return b.cfg.Name }

// Allow asks to make one call. It returns an [*OpenError], or a permit on
// which the caller reports how the call ended.
func (b *Breaker) Allow() (permit Permit, err error) {
	if permit.ticket = b.untimed.Load(); permit.ticket == nil {
		permit, err = b.admit()
	}
	return // naming the results would pass the inliner's budget
}

func (b *Breaker) admit() (permit Permit, err error) {
	p := b.current.Load()
	switch {
	case p.state == Closed:
		return Permit{&p.ticket, b.now()}, nil
	case p.refusing():
		return Permit{}, p.refusal
	}
	stale := false
	b.update(func() (change *Change) {
		if stale = b.current.Load() != p; stale {
			return nil
		}
		if p.state == Open {
			change = b.enter(HalfOpen, time.Time{})
		}
		permit, err = b.current.Load().probe(change)
		return change
	})
	if stale {
		return b.admit()
	}
	return permit, err
}

// probe gives out one of a half-open phase's places.
func (p *phase) probe(caused *Change) (Permit, error) {
	cfg, now := &p.breaker.cfg, p.breaker.now()
	// An overdue probe loses its place but not its say: were its result
	// dropped, a service slower than the recovery timeout could never recover.
	p.probes = slices.DeleteFunc(p.probes, func(t *ticket) bool { return now-t.issued >= cfg.RecoveryTimeout })
	if len(p.probes)+p.passed >= cfg.Probes {
		return Permit{}, p.refusal
	}
	t := &ticket{phase: p, caused: caused, issued: now}
	t.watched.Store(true)
	p.probes = append(p.probes, t)
	return Permit{t, now}, nil
}

// ForceOpen refuses every call until [Breaker.Reset].
func (b *Breaker) ForceOpen() {
	b.update(func() *Change { return b.decide(Verdict{State: Open, Manual: true}) })
}

// Reset closes the breaker and forgets its counts.
func (b *Breaker) Reset() {
	b.update(func() *Change { return b.decide(Verdict{State: Closed, Manual: true}) })
}

// State returns the current state. An open breaker whose recovery timeout has
// passed reads as half open, since its next call will be a probe.
func (b *Breaker) State() State { return b.current.Load().visibleState() }

func (p *phase) visibleState() State {
	if p.state == Open && !p.refusing() {
		return HalfOpen
	}
	return p.state
}

// Snapshot returns the current state and counts.
func (b *Breaker) Snapshot() Snapshot {
	b.mu.Lock()
	defer b.mu.Unlock()
	p := b.current.Load()
	s := Snapshot{Name: b.cfg.Name, State: p.visibleState(), Forced: p.forced(), ConsecutiveFailures: int(p.streak.Load())}
	if s.State == Open {
		s.RetryAt = p.refusal.RetryAt
	}
	if p.rates != nil {
		s.Calls, s.Failures, s.SlowCalls = p.rates.count(b.now())
	}
	return s
}

func (b *Breaker) now() time.Duration { return time.Since(b.origin) }

// update runs step under the lock and announces its change outside it.
func (b *Breaker) update(step func() *Change) *Change {
	b.mu.Lock()
	change := step()
	b.mu.Unlock()
	if change != nil && b.cfg.OnStateChange != nil {
		b.cfg.OnStateChange(*change)
	}
	return change
}

// trip opens the breaker for the recovery timeout.
func (b *Breaker) trip() *Change {
	return b.decide(Verdict{State: Open, Until: time.Now().Add(b.cfg.RecoveryTimeout)})
}

// decide acts on a verdict reached in this process, and passes it on.
func (b *Breaker) decide(v Verdict) *Change {
	if b.link != nil {
		b.link.post(v)
	}
	return b.enter(v.State, v.Until)
}

// enter starts a new phase. It returns nil if the state stays the same.
func (b *Breaker) enter(state State, until time.Time) *Change {
	p := &phase{breaker: b, state: state, refusal: &OpenError{Name: b.cfg.Name, RetryAt: until}}
	p.ticket.phase = p
	if state == Closed && b.cfg.windowed() {
		p.rates = newRates(&b.cfg)
		p.ticket.watched.Store(true)
	}

	b.untimed.Store(nil)
	previous := b.current.Swap(p)
	if state == Closed && b.cfg.SlowCall == 0 {
		b.untimed.Store(&p.ticket)
	}
	if previous == nil || previous.state == state {
		return nil
	}
	return &Change{Name: b.cfg.Name, From: previous.state, To: state}
}
