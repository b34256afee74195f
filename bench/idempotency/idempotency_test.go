// Package idempotency_test times replays and first executions. No peer offers
// idempotency; the nearest is failsafe-go's cache policy, which neither
// fingerprints the input, nor copies the value, nor joins concurrent calls.
package idempotency_test

import (
	"context"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/cachepolicy"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/idempotency"
)

type payment struct {
	ID, Currency string
	Cents        int
	Scan         []byte
}

type line struct {
	Name     string
	Quantity int
	Price    float64
}

type receipt struct {
	ID    string
	Cents int
	Lines []line
}

func executor(ttl time.Duration, lines int) *builder.Executor[payment, receipt] {
	return builder.New[receipt](charge(lines)).WithRetries(2).
		WithIdempotency(idempotency.Policy[payment]{Key: func(p payment) string { return p.ID }, TTL: ttl}).MustBuild()
}

func charge(lines int) func(context.Context, payment) (receipt, error) {
	return func(_ context.Context, p payment) (receipt, error) {
		r := receipt{ID: p.ID, Cents: p.Cents}
		for i := range lines {
			r.Lines = append(r.Lines, line{"item " + strconv.Itoa(i), i + 1, 2.5})
		}
		return r, nil
	}
}

// cache is the least that failsafe-go's policy needs: no expiry and no bound.
type cache struct {
	mu     sync.RWMutex
	values map[string]receipt
}

func (c *cache) Get(key string) (receipt, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	r, ok := c.values[key]
	return r, ok
}

func (c *cache) Set(key string, r receipt) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.values[key] = r
}

func BenchmarkReplay(b *testing.B) {
	for _, size := range []struct {
		name        string
		scan, lines int
	}{{"small", 0, 0}, {"input-1MB", 1 << 20, 0}, {"value-500-lines", 0, 500}} {
		ctx, in := b.Context(), payment{"order-2026-000417", "EUR", 1250, make([]byte, size.scan)}
		exec := executor(time.Hour, size.lines)
		peer := failsafe.With(cachepolicy.New[receipt](&cache{values: map[string]receipt{}}))
		type contender struct {
			name string
			call func() (receipt, error)
		}
		contenders := []contender{
			{"surecall", func() (receipt, error) { res, err := exec.Run(ctx, in); return res.Value, err }},
			{"surecall-do", func() (receipt, error) { return exec.Do(ctx, in) }},
			{"failsafe-go-cache", func() (receipt, error) {
				return peer.WithContext(cachepolicy.ContextWithCacheKey(ctx, in.ID)).Get(func() (receipt, error) { return charge(size.lines)(ctx, in) })
			}},
		}
		if size.name != "small" { // the peer does none of the work that grows
			contenders = contenders[:1]
		}
		for _, c := range contenders {
			call := func() {
				if r, err := c.call(); err != nil || r.Cents != in.Cents || len(r.Lines) != size.lines {
					b.Errorf("got %v, %v", r, err)
				}
			}
			call()
			b.Run(size.name+"/"+c.name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					call()
				}
			})
			if size.name == "small" {
				b.Run("small-parallel/"+c.name, func(b *testing.B) {
					b.ReportAllocs()
					b.RunParallel(func(pb *testing.PB) {
						for pb.Next() {
							call()
						}
					})
				})
			}
		}
	}
}

func executeNew(b *testing.B, ctx context.Context, exec *builder.Executor[payment, receipt], n int) {
	if r, err := exec.Do(ctx, payment{ID: strconv.Itoa(n), Cents: n}); err != nil || r.Cents != n {
		b.Fatalf("got %v, %v", r, err)
	}
}

// A caller that can be cancelled costs a goroutine.
func BenchmarkFirstExecution(b *testing.B) {
	for _, c := range []struct {
		name string
		ctx  context.Context
	}{{"background", context.Background()}, {"cancellable", b.Context()}} {
		b.Run(c.name+"/surecall", func(b *testing.B) {
			b.ReportAllocs()
			exec := executor(10*time.Millisecond, 0)
			for n := 0; b.Loop(); n++ {
				executeNew(b, c.ctx, exec, n)
			}
		})
	}
}

// BenchmarkExpiringKeys reports the live heap after the first and the last of
// ten million distinct keys, and fails if it has not stayed flat.
func BenchmarkExpiringKeys(b *testing.B) {
	b.Run("ten-million/surecall", func(b *testing.B) {
		for b.Loop() {
			exec := executor(10*time.Millisecond, 0)
			var heap []float64
			for n := 1; n <= 10_000_000; n++ {
				if executeNew(b, context.Background(), exec, n); n%1_000_000 == 0 {
					var stats runtime.MemStats
					runtime.GC()
					runtime.ReadMemStats(&stats)
					heap = append(heap, float64(stats.HeapAlloc)/(1<<20))
				}
			}
			runtime.KeepAlive(exec)
			b.ReportMetric(heap[0], "MiB-at-1M")
			b.ReportMetric(heap[9], "MiB-at-10M")
			if heap[9] > 2*heap[0]+4 {
				b.Errorf("the heap grew: %.1f MiB", heap)
			}
		}
	})
}
