package hedge

import (
	"time"

	"github.com/surecall/surecall/report"
)

// A weight is how much a failure restrains another call.
type weight int

const (
	ours weight = iota // a refusal by a breaker or limit, which says nothing of the service
	ordinary
	delayed
	noRetry
	noFallback
)

type failure struct {
	err    error
	weight weight
	delay  time.Duration
}

func weigh(err error) failure {
	f := failure{err, ordinary, report.DelayOf(err)}
	switch class := report.ClassOf(err); {
	case class == report.CircuitOpen, class == report.Rejected:
		f.weight = ours
	case !class.FallsBack():
		f.weight = noFallback
	case !class.Retryable(), report.IsPermanent(err):
		f.weight = noRetry
	case f.delay > 0:
		f.weight = delayed
	}
	return f
}

// failures sums up the failed legs of a race.
type failures struct {
	heaviest failure
	last     time.Time     // when a leg last failed
	delay    time.Duration // what was left then of any provider delay
}

func (all *failures) add(f failure) {
	if f.weight >= all.heaviest.weight {
		all.heaviest = f
	}
	now := time.Now()
	all.last, all.delay = now, max(f.delay, all.delay-now.Sub(all.last))
}

// cause is the heaviest failure, with the delay that still holds.
func (all *failures) cause() error {
	if all.delay == all.heaviest.delay {
		return all.heaviest.err
	}
	return &delayError{all.heaviest.err, all.delay}
}

type delayError struct {
	error
	delay time.Duration
}

func (e *delayError) Unwrap() error             { return e.error }
func (e *delayError) RetryAfter() time.Duration { return e.delay }
