package breaker

import (
	"sync/atomic"
	"time"

	"github.com/surecall/surecall/internal/window"
)

// rates applies the failure-rate and slow-call rules to a sliding window.
type rates struct {
	cfg                   *Config
	calls, failures, slow *window.Counter
	// cleanFrom is when the latest failed or slow call leaves the window. From
	// then on a success cannot meet a rule, so it skips the counters' locks.
	cleanFrom atomic.Int64
}

func newRates(cfg *Config) *rates {
	return &rates{cfg: cfg, calls: window.New(cfg.Window), failures: window.New(cfg.Window), slow: window.New(cfg.Window)}
}

// add counts one call and reports whether a rule is met.
func (r *rates) add(now time.Duration, failure, slow bool) bool {
	r.calls.Add(now)
	if failure {
		r.failures.Add(now)
	}
	if slow {
		r.slow.Add(now)
	}
	if failure || slow {
		r.cleanFrom.Store(int64(now + r.cfg.Window))
	} else if int64(now) >= r.cleanFrom.Load() {
		return false
	}
	calls, failures, slowCalls := r.count(now)
	reaches := func(n int, rate float64) bool { return rate > 0 && float64(n)/float64(calls) >= rate }
	return calls >= r.cfg.MinCalls && (reaches(failures, r.cfg.FailureRate) || reaches(slowCalls, r.cfg.SlowCallRate))
}

// count reads calls last, so that concurrent adds cannot inflate a rate.
func (r *rates) count(now time.Duration) (calls, failures, slow int) {
	failures, slow = r.failures.Count(now), r.slow.Count(now)
	return r.calls.Count(now), failures, slow
}
