package retry

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

// Backoff says how long to wait before each retry. It has no state. The zero
// value doubles from 100 ms to 10 s, with full jitter.
type Backoff struct {
	// Initial is the first wait. The default is 100 ms, or no wait at all if
	// Multiplier is 1.
	Initial time.Duration `json:"initial"`
	// Max is the longest wait. The default is 10 s, or Initial if that is longer.
	Max time.Duration `json:"max"`
	// Multiplier is the growth from one wait to the next. The default is 2.
	Multiplier float64 `json:"multiplier"`
	// NoJitter waits the whole time. By default a wait is drawn evenly from
	// zero to that time, so that clients do not come back together.
	NoJitter bool `json:"no_jitter"`
}

// Constant returns a backoff that always waits d.
func Constant(d time.Duration) Backoff {
	return Backoff{Initial: d, Multiplier: 1, NoJitter: true}
}

// Exponential returns a backoff that doubles from initial to limit, with full jitter.
func Exponential(initial, limit time.Duration) Backoff {
	return Backoff{Initial: initial, Max: limit}
}

// Delay returns the wait before a retry, counted from 1.
func (b Backoff) Delay(retry int) time.Duration {
	b = b.withDefaults()
	wait := b.Max
	if grown := float64(b.Initial) * math.Pow(b.Multiplier, float64(max(retry, 1)-1)); grown < float64(b.Max) {
		wait = time.Duration(grown)
	}
	if b.NoJitter || wait <= 0 {
		return max(wait, 0)
	}
	return rand.N(wait)
}

func (b Backoff) withDefaults() Backoff {
	if b.Initial == 0 && b.Multiplier != 1 {
		b.Initial = 100 * time.Millisecond
	}
	b.Max = cmp.Or(b.Max, max(b.Initial, 10*time.Second))
	b.Multiplier = cmp.Or(b.Multiplier, 2)
	return b
}

// String describes the backoff, with the defaults filled in.
func (b Backoff) String() string {
	b = b.withDefaults()
	text := fmt.Sprintf("%v growing %gx to %v", b.Initial, b.Multiplier, b.Max)
	if b.Multiplier == 1 {
		text = b.Initial.String()
	}
	if !b.NoJitter {
		text += " with jitter"
	}
	return text
}

func (b Backoff) appendMistakes(errs []error, field string) []error {
	if b.Initial < 0 {
		errs = append(errs, mistake(field+".Initial", b.Initial, notNegative))
	}
	if b.Max < 0 || b.Max > 0 && b.Max < b.Initial {
		errs = append(errs, mistake(field+".Max", b.Max, "it must not be negative or below Initial"))
	}
	if m := b.Multiplier; m != 0 && (!(m >= 1) || math.IsInf(m, 0)) {
		errs = append(errs, mistake(field+".Multiplier", m, "it must be finite and at least 1"))
	}
	return errs
}
