package breaker

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/surecall/surecall/internal/deadline"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/timeout"
)

// A Permit allows one call. End it with exactly one of Success, Failure and
// Neutral. The methods of the zero Permit do nothing.
type Permit struct {
	ticket *ticket
	began  time.Duration // set if the breaker times calls
}

// A ticket is what a permit stands for: a closed phase, or one probe.
type ticket struct {
	// watched is set when a success is news, which it is not to a closed
	// breaker with no window and no failure to forget.
	watched atomic.Bool
	phase   *phase

	// The rest is for probes.
	caused *Change
	issued time.Duration
	ended  bool // under the breaker's lock
}

type outcome int

const (
	neutral outcome = iota
	succeeded
	failed
)

// Change returns the change of state that taking this permit caused, from open
// to half open, or nil.
func (p Permit) Change() *Change {
	if p.ticket == nil {
		return nil
	}
	return p.ticket.caused
}

// Excluding returns the permit with time that the call spent on our
// side, as in a limit's queue, taken off its duration. It matters only to
// [Config.SlowCall].
func (p Permit) Excluding(waited time.Duration) Permit {
	p.began += waited
	return p
}

// Success records that the call succeeded. It returns the change of state that
// this caused, or nil.
func (p Permit) Success() *Change {
	if p.ticket != nil && p.ticket.watched.Load() {
		return p.end(succeeded)
	}
	return nil
}

// Failure records that the call returned err, which counts or is neutral as
// the [Config] says; a nil error is a success. It returns the change of state
// that this caused, or nil.
func (p Permit) Failure(err error) (change *Change) {
	if p.ticket == nil || err == nil {
		return p.Success()
	}
	result := neutral
	defer func() { change = p.end(result) }() // also if the predicate panics
	if p.ticket.phase.breaker.cfg.counts(err) {
		result = failed
	}
	return nil
}

// Neutral records that the call said nothing about the service. If it was a
// probe, the next call takes its place.
func (p Permit) Neutral() {
	if p.ticket != nil {
		p.end(neutral)
	}
}

func (p Permit) end(result outcome) *Change {
	ph := p.ticket.phase
	b := ph.breaker
	var now time.Duration
	if b.cfg.windowed() {
		now = b.now()
	}
	slow := b.cfg.SlowCall > 0 && now-p.began >= b.cfg.SlowCall
	if ph.state == Closed && (result == neutral || !ph.tally(now, result == failed, slow)) {
		return nil
	}
	return b.update(func() *Change {
		switch {
		case b.current.Load() != ph:
			return nil
		case ph.state == Closed:
			return b.trip()
		}
		return ph.endProbe(p.ticket, result, slow)
	})
}

// tally counts a result in a closed phase and reports whether a rule is met.
func (p *phase) tally(now time.Duration, failure, slow bool) bool {
	met := p.rates != nil && p.rates.add(now, failure, slow)
	// In these orders, no interleaving leaves a streak that is not watched.
	if failure {
		streak, threshold := p.streak.Add(1), int64(p.breaker.cfg.FailureThreshold)
		p.ticket.watched.Store(true)
		return met || (threshold > 0 && streak >= threshold)
	}
	if p.rates == nil {
		p.ticket.watched.Store(false)
	}
	if p.streak.Load() != 0 {
		p.streak.Store(0)
	}
	return met
}

func (p *phase) endProbe(t *ticket, result outcome, slow bool) *Change {
	if t.ended {
		return nil
	}
	t.ended = true
	p.probes = slices.DeleteFunc(p.probes, func(out *ticket) bool { return out == t })
	if result == neutral {
		return nil
	}
	if result == failed || slow {
		return p.breaker.trip()
	}
	if p.passed++; p.passed < p.breaker.cfg.Probes {
		return nil
	}
	return p.breaker.decide(Verdict{State: Closed})
}

// Do makes one call through b and returns what the call returned, or an
// [*OpenError] without calling. A panic is neutral, and so is any error once
// the caller has given up, which includes a deadline of the caller's own.
func Do[T any](ctx context.Context, b *Breaker, call func(context.Context) (T, error)) (T, error) {
	permit, err := b.Allow()
	if err != nil {
		var zero T
		return zero, err
	}
	defer func() { permit.Neutral() }()
	value, err := call(ctx)
	if err != nil {
		deadline.Settle(ctx)
	}
	if err == nil || report.ClassOf(timeout.Interrupted(ctx, nil)) != report.Canceled {
		ending := permit
		permit = Permit{}
		ending.Failure(err)
	}
	return value, err
}
