package limit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/surecall/surecall/internal/deadline"
	"github.com/surecall/surecall/timeout"
)

// RateConfig describes a [Rate].
type RateConfig struct {
	// Name appears in errors and events.
	Name string `json:"name"`
	// Limit is how many units come free in each period. A unit is a call, or
	// whatever the calls' costs count, such as tokens. It is required.
	Limit int `json:"limit"`
	// Per is the period. The default is one second.
	Per time.Duration `json:"per"`
	// Burst is how many unused units are saved up, and so the most that one
	// call may cost. The default is Limit; 1 spaces calls evenly.
	Burst int `json:"burst"`
	// IgnoreCost counts every call as one unit, for a limit on requests that
	// stands beside a limit on tokens.
	IgnoreCost bool `json:"ignore_cost"`
	// MaxWait is the longest that a call waits. The default is one minute.
	MaxWait time.Duration `json:"max_wait"`
	// NoWait refuses at once a call that would have to wait.
	NoWait bool `json:"no_wait"`
}

// Validate reports every mistake in c, by field name.
func (c RateConfig) Validate() error {
	m := mistakes{subject: label("rate limit", c.Name)}
	m.check(c.Limit > 0, "Limit", c.Limit, positive)
	m.check(c.Per >= 0, "Per", c.Per, notNegative)
	m.check(c.Burst >= 0, "Burst", c.Burst, notNegative)
	m.checkWait(c.MaxWait, c.NoWait)
	return m.err()
}

// A Bucket is a token bucket that processes share. It is for authors of
// adapters; applications use one, such as adapters/redis.
type Bucket interface {
	// Reserve returns how long a call of this cost must wait under cfg, whose
	// defaults are filled in, and takes the units unless that is longer than
	// within. It also returns how many processes have lately used the bucket.
	// It must fail quickly while its store is out of reach.
	Reserve(ctx context.Context, cfg RateConfig, cost int, within time.Duration) (wait time.Duration, processes int, err error)
}

// Rate is a [Limiter] of units per period: a token bucket that starts full.
// Over any time it admits at most the burst plus that time's share of the
// limit. Calls are served in order of arrival, so a costly one is not starved.
type Rate struct {
	cfg    RateConfig
	local  *bucket
	shared Bucket
}

// NewRate returns a rate limit for this process, or the mistakes in cfg.
func NewRate(cfg RateConfig) (*Rate, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	cfg.Per = cmp.Or(cfg.Per, time.Second)
	cfg.Burst = cmp.Or(cfg.Burst, cfg.Limit)
	cfg.MaxWait = longestWait(cfg.MaxWait, cfg.NoWait)
	return &Rate{cfg: cfg, local: newBucket(cfg)}, nil
}

// NewSharedRate returns a rate limit that draws on a shared bucket. While the
// bucket fails, the process keeps to its own part of the rate and burst, going
// by the last count of processes, and its grants are Local.
func NewSharedRate(cfg RateConfig, shared Bucket) (*Rate, error) {
	if shared == nil {
		return nil, errors.Join(cfg.Validate(), errors.New("limit: the shared Bucket is nil"))
	}
	r, err := NewRate(cfg)
	if err == nil {
		r.shared = shared
	}
	return r, err
}

// Acquire takes cost units, waiting for them if need be. A wait that would
// pass MaxWait or the deadline is refused at once and takes nothing. If ctx
// ends first, the error matches ctx.Err.
func (r *Rate) Acquire(ctx context.Context, cost int) (Grant, error) {
	if err := timeout.Interrupted(ctx, nil); err != nil {
		return Grant{}, err
	}
	if r.cfg.IgnoreCost {
		cost = 1
	}
	if cost < 0 || cost > r.cfg.Burst {
		return Grant{}, &RejectedError{Name: r.cfg.Name, Reason: BadCost, cost: cost, burst: r.cfg.Burst}
	}
	within, why := r.cfg.MaxWait, PastMaxWait
	if end, ok := deadline.Of(ctx); ok {
		// A turn that comes at the deadline itself is no use.
		if left := max(time.Until(end)-1, 0); left < within {
			within, why = left, PastDeadline
		}
	}

	turn, local, err := r.reserve(ctx, cost, within)
	grant := Grant{Local: local}
	switch {
	case err != nil || turn.wait == 0:
		return grant, err
	case turn.wait > within:
		return grant, &RejectedError{Name: r.cfg.Name, Reason: why, Wait: turn.wait}
	}
	grant.Waited = await(ctx, turn.wait, nil)
	if err = timeout.Interrupted(ctx, nil); err != nil {
		r.local.giveBack(turn)
	}
	return grant, err
}

func (r *Rate) reserve(ctx context.Context, cost int, within time.Duration) (t turn, local bool, err error) {
	if r.shared != nil {
		wait, processes, err := r.shared.Reserve(ctx, r.cfg, cost, within)
		if err == nil {
			r.local.divide(processes)
			return turn{wait: wait}, false, nil
		}
		if err := timeout.Interrupted(ctx, nil); err != nil {
			return turn{}, false, err
		}
	}
	return r.local.reserve(cost, within), r.shared != nil, nil
}

// Name returns the configured name.
func (r *Rate) Name() string { return r.cfg.Name }

// Release does nothing: units come back with time.
func (r *Rate) Release() {}

// String describes the limit's settings, with the defaults filled in.
func (r *Rate) String() string {
	kind, unit := "rate limit", ""
	if r.shared != nil {
		kind = "shared rate limit"
	}
	if r.cfg.IgnoreCost {
		unit = " calls"
	}
	return fmt.Sprintf("%s of %d%s per %v, burst of %d, %s", label(kind, r.cfg.Name), r.cfg.Limit, unit, r.cfg.Per, r.cfg.Burst, describeWait(r.cfg.MaxWait))
}
