package window_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/surecall/surecall/internal/window"
)

func TestCountLiesBetweenNineTenthsAndTheWholePeriod(t *testing.T) {
	const period = time.Second
	for seed := range uint64(50) {
		rng := rand.New(rand.NewPCG(seed, 0))
		c := window.New(period)
		var now time.Duration
		var events []time.Duration
		since := func(d time.Duration) (n int) {
			for _, at := range events {
				if now-at < d {
					n++
				}
			}
			return n
		}
		for range 300 {
			gaps := []time.Duration{1, period / 20, period / 3, 3 * period}
			now += time.Duration(rng.Int64N(int64(gaps[rng.IntN(10)%(2+2*rng.IntN(2))])))
			if rng.IntN(3) > 0 {
				c.Add(now)
				events = append(events, now)
			} else if got, least, most := c.Count(now), since(period*9/10), since(period); got < least || got > most {
				t.Fatalf("seed %d at %v: count %d, want %d to %d", seed, now, got, least, most)
			}
		}
	}
}
