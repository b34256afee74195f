package limit

import (
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// A bucket is this process's token bucket.
type bucket struct {
	perSecond float64 // for all processes together
	fullBurst int
	origin    time.Time

	// rate.Limiter has its own lock, but cannot both refuse a long wait and say
	// how long it is in one step, and it counts time twice if its callers' clock
	// readings reach it out of order.
	mu        sync.Mutex
	tokens    *rate.Limiter
	latest    time.Duration
	processes int
	burst     int // this process's part of fullBurst
}

// A turn is a call's place in a bucket.
type turn struct {
	wait time.Duration
	held *rate.Reservation // if local units were taken ahead of time
}

func newBucket(cfg RateConfig) *bucket {
	perSecond := float64(cfg.Limit) / cfg.Per.Seconds()
	return &bucket{
		perSecond: perSecond, fullBurst: cfg.Burst, origin: time.Now(),
		tokens: rate.NewLimiter(rate.Limit(perSecond), cfg.Burst), processes: 1, burst: cfg.Burst,
	}
}

// lock takes the lock and returns a time that never goes back. It reads the
// monotonic clock alone, at half the cost of time.Now.
func (b *bucket) lock() time.Time {
	elapsed := time.Since(b.origin)
	b.mu.Lock()
	b.latest = max(b.latest, elapsed)
	return b.origin.Add(b.latest)
}

// reserve takes cost units unless the wait for them is longer than within.
func (b *bucket) reserve(cost int, within time.Duration) turn {
	now := b.lock()
	defer b.mu.Unlock()
	if b.tokens.AllowN(now, cost) {
		return turn{}
	}
	seconds := (float64(cost) - b.tokens.TokensAt(now)) / float64(b.tokens.Limit())
	if wait := time.Duration(min(seconds, century.Seconds()) * float64(time.Second)); wait > within {
		return turn{wait: wait}
	}
	if cost > b.burst { // allowed by the whole burst, so it must pass our part
		b.tokens.SetBurstAt(now, cost)
		defer b.tokens.SetBurstAt(now, b.burst)
	}
	held := b.tokens.ReserveN(now, cost)
	return turn{held.DelayFrom(now), held}
}

// giveBack returns the units of a call that stopped waiting, as far as later
// calls have not been scheduled on top of them.
func (b *bucket) giveBack(t turn) {
	if t.held != nil {
		now := b.lock()
		defer b.mu.Unlock()
		t.held.CancelAt(now)
	}
}

// divide sets the bucket to one process's part of the rate and burst.
func (b *bucket) divide(processes int) {
	now := b.lock()
	defer b.mu.Unlock()
	if processes < 1 || processes == b.processes {
		return
	}
	b.processes, b.burst = processes, max(b.fullBurst/processes, 1)
	b.tokens.SetLimitAt(now, rate.Limit(b.perSecond/float64(processes)))
	b.tokens.SetBurstAt(now, b.burst)
}
