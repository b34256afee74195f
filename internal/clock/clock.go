// Package clock tells the time with one read of the system's clocks, where
// time.Now makes two.
package clock

import (
	"sync/atomic"
	"time"
)

// anchor caches a recent time.Now.
var anchor atomic.Pointer[time.Time]

// Now returns the current time. Its monotonic reading is exact. Its wall reading
// follows a step of the system's clock within a tenth of a second.
func Now() time.Time {
	if then := anchor.Load(); then != nil {
		if since := time.Since(*then); 0 <= since && since < 100*time.Millisecond {
			return then.Add(since)
		}
	}
	now := time.Now()
	anchor.Store(&now)
	return now
}
