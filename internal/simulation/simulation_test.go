package simulation_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/retry"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A request carries what the service will do with it, drawn ahead of time so
// that the order in which goroutines run changes nothing.
type request struct {
	takes [3]time.Duration // by attempt
	fails [3]bool
	sent  atomic.Int64

	latency time.Duration
	failed  bool
}

var errDown = errors.New("service unavailable")

func service(ctx context.Context, r *request) (struct{}, error) {
	attempt := r.sent.Add(1) - 1
	select {
	case <-time.After(r.takes[attempt]):
	case <-ctx.Done():
		return struct{}{}, ctx.Err()
	}
	if r.fails[attempt] {
		return struct{}{}, errDown
	}
	return struct{}{}, nil
}

type chain = builder.Builder[*request, struct{}]

// A model draws one attempt at a request that arrives at the given time.
type model func(rng *rand.Rand, at time.Duration) (takes time.Duration, fails bool)

// between uses integers alone, so that every platform draws the same.
func between(rng *rand.Rand, low, high time.Duration) time.Duration {
	return low + time.Duration(rng.Int64N(int64(high-low)))
}

// simulate offers 100 requests a second, at random gaps, to four executors, and
// returns those that arrived from warmUp on.
func simulate(t *testing.T, seed uint64, warmUp, length time.Duration, draw model, configure func(chain) chain) (measured []*request) {
	synctest.Test(t, func(t *testing.T) {
		base := configure(builder.New[struct{}](service))
		var executors [4]*builder.Executor[*request, struct{}]
		for i := range executors {
			executors[i] = base.MustBuild()
		}
		rng := rand.New(rand.NewPCG(seed, 0))
		var wg sync.WaitGroup
		for began := time.Now(); time.Since(began) < warmUp+length; time.Sleep(between(rng, 1, 20*time.Millisecond)) {
			r, exec := new(request), executors[rng.IntN(len(executors))]
			for i := range r.takes {
				r.takes[i], r.fails[i] = draw(rng, time.Since(began))
			}
			if time.Since(began) >= warmUp {
				measured = append(measured, r)
			}
			wg.Go(func() {
				arrived := time.Now()
				_, err := exec.Do(t.Context(), r)
				r.latency, r.failed = time.Since(arrived), err != nil
			})
		}
		wg.Wait()
	})
	return measured
}

// totals returns the calls made for each request, and how many requests failed.
func totals(requests []*request) (load float64, failed int) {
	for _, r := range requests {
		load += float64(r.sent.Load())
		if r.failed {
			failed++
		}
	}
	return load / float64(len(requests)), failed
}

func percentile(requests []*request, p int) time.Duration {
	latencies := make([]time.Duration, len(requests))
	for i, r := range requests {
		latencies[i] = r.latency
	}
	slices.Sort(latencies)
	return latencies[len(latencies)*p/100]
}

func documented(t *testing.T, format string, args ...any) {
	t.Helper()
	page, err := os.ReadFile("../../docs/performance.md")
	if err != nil {
		t.Fatal(err)
	}
	row := fmt.Sprintf(format, args...)
	t.Log(row)
	if !strings.Contains(string(page), row) {
		t.Error("docs/performance.md lacks this row")
	}
}

func retrying(backoff retry.Backoff, budgeted bool) func(chain) chain {
	return func(b chain) chain {
		policy := retry.Policy{Retries: 2, Backoff: backoff}
		if budgeted {
			policy.Budget, _ = retry.NewBudget(retry.BudgetConfig{})
		}
		return b.WithRetry(policy)
	}
}

const healthy = 20 * time.Second

// failing is a service that fails the given share of calls once it stops being healthy.
func failing(percent int) model {
	return func(rng *rand.Rand, at time.Duration) (time.Duration, bool) {
		return between(rng, 10*time.Millisecond, 30*time.Millisecond), rng.IntN(100) < percent && at >= healthy
	}
}

func TestBudgetHoldsDownLoadInAnOutage(t *testing.T) {
	constant := retry.Constant(100 * time.Millisecond) // jitter has no seed
	for _, percent := range []int{100, 5} {
		run := func(budgeted bool, label string) (float64, int) {
			requests := simulate(t, 1, healthy, time.Minute, failing(percent), retrying(constant, budgeted))
			load, failed := totals(requests)
			documented(t, "| %d%% | %s | %.2f | %d of %d |", percent, label, load, failed, len(requests))
			return load, failed
		}
		free, failedFree := run(false, "none")
		held, failedHeld := run(true, "default")
		if percent == 100 && (free != 3 || held > 1.2) {
			t.Errorf("load is %.2fx with the budget and %.2fx without", held, free)
		}
		if percent == 5 && failedHeld != failedFree {
			t.Errorf("the budget lost %d requests to passing faults", failedHeld-failedFree)
		}
	}
}

func TestBudgetHoldsWithDefaultBackoffAndAShortOutage(t *testing.T) {
	var defaultBackoff retry.Backoff
	for seed := range uint64(3) {
		if load, _ := totals(simulate(t, seed, healthy, 10*time.Second, failing(100), retrying(defaultBackoff, true))); load > 1.2 {
			t.Errorf("seed %d: load is %.2fx", seed, load)
		}
	}
}

func TestHedgingCutsTheTail(t *testing.T) {
	slowTail := func(rng *rand.Rand, _ time.Duration) (time.Duration, bool) {
		if rng.IntN(100) < 5 {
			return between(rng, time.Second, 3*time.Second), false
		}
		return between(rng, 80*time.Millisecond, 120*time.Millisecond), false
	}
	run := func(label string, configure func(chain) chain) (p99 time.Duration, load float64) {
		requests := simulate(t, 1, 0, 100*time.Second, slowTail, configure)
		load, failed := totals(requests)
		if failed > 0 {
			t.Errorf("%d requests failed", failed)
		}
		p99 = percentile(requests, 99)
		documented(t, "| %s | %d ms | %d ms | %.3f |", label, percentile(requests, 50).Milliseconds(), p99.Milliseconds(), load)
		return p99, load
	}
	plain, _ := run("none", func(b chain) chain { return b })
	hedged, load := run("after 150 ms", func(b chain) chain { return b.WithHedge(hedge.Policy{Delay: 150 * time.Millisecond}) })
	if hedged > plain/2 || load >= 1.1 {
		t.Errorf("p99 went from %v to %v for %.3fx the calls", plain, hedged, load)
	}
}
