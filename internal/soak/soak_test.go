package soak_test

import (
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/validate"
)

var (
	full = flag.Bool("full", false, "make a million calls from 1,000 goroutines")
	seed = flag.Uint64("seed", 1, "seed of the faults, keys and cancellations")
)

// patience is how long anything may take that should be quick.
const patience = time.Minute

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestSoak(t *testing.T) {
	// An open breaker diverts about two calls for each goroutine, so outages
	// must be rarer with more of them.
	calls, goroutines, outagePeriod, allowed := 4000, 30, 2000, 3*time.Minute
	if *full {
		calls, goroutines, outagePeriod, allowed = 1_000_000, 1000, 20_000, 25*time.Minute
	}
	ctx, cancel := context.WithTimeout(t.Context(), allowed)
	defer cancel()

	tally := &tally{counts: map[string]int64{}}
	primary, mirror := startServer(*seed, outagePeriod, tally), startServer(^*seed, 0, tally)
	defer primary.Close()
	defer mirror.Close()
	c, err := newClient(primary.URL, mirror.URL, min(goroutines/2, 64), tally)
	if err != nil {
		t.Fatal(err)
	}
	startGoroutines, startHeap, start := runtime.NumGoroutine(), liveHeap(), time.Now()

	var next atomic.Int64
	var callers sync.WaitGroup
	for range goroutines {
		callers.Go(func() {
			for n := int(next.Add(1)); n <= calls && ctx.Err() == nil; n = int(next.Add(1)) {
				c.call(ctx, n, 3*goroutines)
			}
		})
	}
	callers.Wait()
	t.Logf("%d calls from %d goroutines in %v\n%v", tally.count("call"), goroutines, time.Since(start).Round(time.Millisecond), tally)
	if ctx.Err() != nil {
		t.Fatalf("the calls did not finish in %v", allowed)
	}

	// The client, its idempotency store and the servers are all still alive here.
	open := func() leftovers {
		c.http.CloseIdleConnections()
		running, queued := c.places.Load()
		return leftovers{
			Goroutines: max(runtime.NumGoroutine()-startGoroutines, 0), Places: running + queued,
			ClientConns: c.conns.Load(), ServerConns: primary.open.Load() + mirror.open.Load(),
			RequestBodies: c.requestBodies.Load(), ResponseBodies: c.responseBodies.Load(),
		}
	}
	for end := time.Now().Add(patience / 4); open() != (leftovers{}) && time.Now().Before(end); {
		time.Sleep(10 * time.Millisecond) // real sockets close in their own time
	}
	if left := open(); left != (leftovers{}) {
		t.Errorf("left open: %+v", left)
	}
	// The executor still holds the keys of the last second. Without it, what
	// remains is the runtime's record of each goroutine that once ran.
	withKeys := liveHeap() - startHeap
	c.exec = nil
	without := liveHeap() - startHeap
	t.Logf("the heap grew by %d KiB with the executor and %d KiB without", withKeys>>10, without>>10)
	if withKeys > 20<<20 || without > 6<<20 {
		t.Error("the heap did not return to where it began")
	}

	if n := tally.count("violation"); n > 0 {
		t.Errorf("%d violations, first %q", n, tally.violations)
	}
	c.checkSums(t, int64(calls))
	c.checkEverythingFired(t)
}

type leftovers struct {
	Goroutines, Places                                      int
	ClientConns, ServerConns, RequestBodies, ResponseBodies int64
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // pools take two cycles to empty
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// call makes the nth call and judges what comes back. Some calls reuse one of
// the recent keys, to be joined or replayed.
func (c *client) call(ctx context.Context, n, recent int) {
	random := rand.New(rand.NewPCG(*seed, uint64(n)<<1|1<<63))
	id := n
	if random.IntN(7) == 0 {
		id = max(n-random.IntN(recent), 0)
	}
	if random.IntN(25) == 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		// From a microsecond to a second, so as to land in every stage.
		defer time.AfterFunc(time.Microsecond<<random.IntN(21), cancel).Stop()
	}

	q, flags, err := c.either(ctx, id, random.IntN(2) == 0)
	c.tally.add("call")
	if err != nil {
		class := report.ClassOf(err)
		c.tally.add("failed: " + string(class))
		if _, ok := err.(*builder.ExecutionError); !ok || q != (quote{}) || class == report.Review || class == report.Canceled && ctx.Err() == nil {
			c.tally.violation("ID %d gave %+v with the %s error %v", id, q, class, err)
		}
		return
	}
	c.tally.add("value")
	if !q.Mirror {
		c.tally.add("value from the primary")
	}
	if q.ID != id || q.Quantity <= 0 || q.Total != totalOf(id) {
		c.tally.violation("ID %d gave the bad value %+v", id, q)
	}
	var want []string
	if q.Estimated {
		want = append(want, "estimated")
	}
	if q.Rush {
		want = append(want, "rush")
	}
	for _, name := range flags {
		c.tally.add("flag: " + name)
	}
	if !slices.Equal(flags, want) {
		c.tally.violation("%+v has the flags %q", q, flags)
	}
}

// either calls Run or Do, and returns the names of the value's flags.
func (c *client) either(ctx context.Context, id int, run bool) (q quote, flags []string, err error) {
	if !run {
		q, err = c.exec.Do(ctx, id)
		review, ok := err.(*validate.ReviewError)
		if !ok {
			return q, nil, err
		}
		for _, flag := range review.Flags {
			flags = append(flags, flag.ValidatorName())
		}
		return q, flags, nil
	}
	res, err := c.exec.Run(ctx, id)
	for _, check := range res.Report.Checks() {
		if !check.Valid {
			flags = append(flags, check.Name)
		}
	}
	if err == nil && res.NeedsReview() != (flags != nil) || errors.Is(err, context.Canceled) && res.Report.Status != report.Failed {
		c.tally.violation("the status does not fit the flags %q or the error %v:\n%v", flags, err, res.Report)
	}
	if len(flags) > 0 && res.Report.Idempotency != report.Executed {
		c.tally.add("flag on a shared value")
	}
	return res.Value, flags, err
}
