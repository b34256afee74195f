// Package window counts events over a sliding period in constant memory.
package window

import (
	"math"
	"sync"
	"sync/atomic"
	"time"
)

// steps is how many parts the period is cut into. An event is counted for
// between nine tenths of the period and all of it.
const steps = 10

// Counter counts the events of the last period. It is safe for concurrent
// use. Times are offsets from any origin that the caller keeps fixed;
// counters with the same origin and period forget at the same moments.
type Counter struct {
	total atomic.Int64 // events ever added
	_     [56]byte     // every Add writes total but only reads end
	end   atomic.Int64 // when the current step ends
	step  time.Duration

	mu     sync.Mutex
	starts [steps]int64 // total at the start of each live step
	oldest int
}

// New returns a counter over the given period.
func New(period time.Duration) *Counter {
	c := &Counter{step: max(period/steps, 1)}
	c.end.Store(math.MinInt64)
	return c
}

// Add counts one event. It takes a lock only once in each step.
func (c *Counter) Add(now time.Duration) {
	if int64(now) >= c.end.Load() {
		c.Count(now)
	}
	c.total.Add(1)
}

// Count forgets the events that are too old and returns how many are left.
func (c *Counter) Count(now time.Duration) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	total, end := c.total.Load(), time.Duration(c.end.Load())
	for i := 0; i < steps && end <= now; i++ {
		c.starts[c.oldest] = total
		c.oldest = (c.oldest + 1) % steps
		end += c.step
	}
	if end <= now { // idle for a whole period
		end = now.Truncate(c.step) + c.step
	}
	c.end.Store(int64(end))
	return int(total - c.starts[c.oldest])
}
