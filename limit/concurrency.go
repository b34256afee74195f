package limit

import (
	"cmp"
	"container/list"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/surecall/surecall/internal/deadline"
	"github.com/surecall/surecall/timeout"
)

// ConcurrencyConfig describes a [Concurrency].
type ConcurrencyConfig struct {
	// Name appears in errors and events.
	Name string `json:"name"`
	// Max is how many calls may run at once. It is required.
	Max int `json:"max"`
	// Queue is how many calls may wait. The default is 1,000.
	Queue int `json:"queue"`
	// MaxWait is the longest that a call waits. The default is one minute.
	MaxWait time.Duration `json:"max_wait"`
	// NoWait refuses at once a call that would have to wait.
	NoWait bool `json:"no_wait"`
}

// Validate reports every mistake in c, by field name.
func (c ConcurrencyConfig) Validate() error {
	m := mistakes{subject: label("concurrency limit", c.Name)}
	m.check(c.Max > 0, "Max", c.Max, positive)
	m.check(c.Queue >= 0, "Queue", c.Queue, notNegative)
	m.check(c.Queue <= 0 || !c.NoWait, "Queue", c.Queue, neverWaits)
	m.checkWait(c.MaxWait, c.NoWait)
	return m.err()
}

// Concurrency is a [Limiter] of calls in flight. Those over the limit wait in
// a bounded queue, first come first served. Every call takes one place,
// whatever its cost.
type Concurrency struct {
	// load is calls running plus calls queued. Up to cfg.Max nobody waits and it
	// moves without the lock; above that, only under it.
	load atomic.Int64
	_    [56]byte // keeps the settings off load's cache line
	cfg  ConcurrencyConfig

	mu    sync.Mutex
	queue list.List // of chan struct{}, closed when the waiter is given a place
}

// NewConcurrency returns a concurrency limit, or the mistakes in cfg.
func NewConcurrency(cfg ConcurrencyConfig) (*Concurrency, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	if !cfg.NoWait {
		cfg.Queue = cmp.Or(cfg.Queue, 1000)
	}
	cfg.MaxWait = longestWait(cfg.MaxWait, cfg.NoWait)
	return &Concurrency{cfg: cfg}, nil
}

// Acquire takes a place, waiting for one if need be. If ctx ends first, the
// error matches ctx.Err.
func (c *Concurrency) Acquire(ctx context.Context, _ int) (Grant, error) {
	if err := timeout.Interrupted(ctx, nil); err != nil {
		return Grant{}, err
	}
	for n := c.load.Load(); n < int64(c.cfg.Max); n = c.load.Load() {
		if c.load.CompareAndSwap(n, n+1) {
			return Grant{}, nil
		}
	}
	within, why := c.cfg.MaxWait, PastMaxWait
	if cutoff, ok := deadline.Cutoff(ctx); ok && !c.cfg.NoWait && time.Until(cutoff) < within {
		within, why = time.Until(cutoff), PastDeadline
	}
	if within <= 0 {
		return Grant{}, c.reject(why)
	}
	place, err := c.enqueue()
	if place == nil {
		return Grant{}, err
	}
	ready := place.Value.(chan struct{})
	grant := Grant{Waited: await(ctx, within, ready)}
	admitted := c.leave(place, ready)
	if err := timeout.Interrupted(ctx, nil); err != nil {
		if admitted {
			c.Release()
		}
		return grant, err
	}
	if !admitted {
		return grant, c.reject(why)
	}
	return grant, nil
}

// enqueue returns the caller's element of the queue. With neither that nor an
// error, a place came free and the caller holds it.
func (c *Concurrency) enqueue() (*list.Element, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.queue.Len() >= c.cfg.Queue {
		return nil, c.reject(QueueFull)
	}
	if c.load.Add(1) <= int64(c.cfg.Max) {
		return nil, nil
	}
	return c.queue.PushBack(make(chan struct{})), nil
}

// leave takes a waiter out of the queue, unless it was given a place.
func (c *Concurrency) leave(place *list.Element, ready <-chan struct{}) (admitted bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	select {
	case <-ready:
		return true
	default:
		c.queue.Remove(place)
		c.load.Add(-1)
		return false
	}
}

// Release gives the caller's place to the call that has waited longest. It
// panics if no place is held.
func (c *Concurrency) Release() {
	for n := c.load.Load(); n <= int64(c.cfg.Max); n = c.load.Load() {
		if n == 0 {
			panic("limit: Release without a successful Acquire")
		}
		if c.load.CompareAndSwap(n, n-1) {
			return
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.load.Add(-1)
	if next := c.queue.Front(); next != nil {
		close(c.queue.Remove(next).(chan struct{}))
	}
}

// Name returns the configured name.
func (c *Concurrency) Name() string { return c.cfg.Name }

// Load returns how many calls are running and how many are waiting.
func (c *Concurrency) Load() (running, queued int) {
	n := int(c.load.Load())
	return min(n, c.cfg.Max), max(n-c.cfg.Max, 0)
}

// String describes the limit's settings, with the defaults filled in.
func (c *Concurrency) String() string {
	return fmt.Sprintf("%s of %d, queue of %d, %s", label("concurrency limit", c.cfg.Name), c.cfg.Max, c.cfg.Queue, describeWait(c.cfg.MaxWait))
}

func (c *Concurrency) reject(why Reason) error { return &RejectedError{Name: c.cfg.Name, Reason: why} }
