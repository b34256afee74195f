package clock_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/internal/clock"
)

func TestNowFollowsTheRealAndTheFakeClock(t *testing.T) {
	for range 3 {
		if before, now, after := time.Now(), clock.Now(), time.Now(); now.Before(before) || now.After(after) {
			t.Errorf("%v is not between %v and %v", now, before, after)
		}
		synctest.Test(t, func(t *testing.T) {
			for _, step := range []time.Duration{0, time.Millisecond, time.Hour} {
				time.Sleep(step)
				if now := clock.Now(); !now.Equal(time.Now()) {
					t.Errorf("got %v, want %v", now, time.Now())
				}
			}
		})
	}
}
