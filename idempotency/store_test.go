package idempotency_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/report"
)

var errDown = errors.New("down")

// remote is a store with a four-second lease, which can be slow or fail.
type remote struct {
	idempotency.Store
	latency  time.Duration
	err      atomic.Pointer[error]
	renewals atomic.Int32
}

func (r *remote) unless(do func() error) error {
	if err := r.err.Load(); err != nil {
		return *err
	}
	return do()
}

func (r *remote) Claim(ctx context.Context, c idempotency.Claim) (record idempotency.Record, err error) {
	time.Sleep(r.latency)
	err = r.unless(func() error {
		record, err = r.Store.Claim(ctx, c)
		return err
	})
	record.Lease = 4 * time.Second
	return record, err
}

func (r *remote) Renew(ctx context.Context, c idempotency.Claim) error {
	r.renewals.Add(1)
	return r.unless(func() error { return r.Store.Renew(ctx, c) })
}

func (r *remote) Finish(ctx context.Context, c idempotency.Claim, s idempotency.State, value string) error {
	return r.unless(func() error { return errors.Join(ctx.Err(), r.Store.Finish(ctx, c, s, value)) })
}

func (r *remote) Release(ctx context.Context, id idempotency.ID) error {
	return r.unless(func() error { return r.Store.Release(ctx, id) })
}

func TestFailingStore(t *testing.T) {
	with := func(name string, test func(*testing.T, *group, *remote, *service)) {
		bubble(t, name, func(t *testing.T) {
			store := &remote{Store: newMemory(t, idempotency.MemoryConfig{})}
			test(t, newGroup[string](t, policy{Store: store}), store, &service{takes: 9500 * time.Millisecond})
		})
	}
	with("refuses", func(t *testing.T, g *group, store *remote, s *service) {
		store.err.Store(&errDown)
		o := (<-start(g, 0, one, s.call)).want(t, "", idempotency.ErrUnavailable)
		if !errors.Is(o.err, errDown) || report.ClassOf(o.err) != report.Rejected || !errors.Is(g.Release(t.Context(), "k"), idempotency.ErrUnavailable) {
			t.Error(o.err)
		}
		s.wantCalls(t, 0)
	})
	with("does not cost a value already produced", func(t *testing.T, g *group, store *remote, s *service) {
		first := start(g, 0, one, s.call)
		store.err.Store(&errDown)
		second := start(g, 0, one, s.call)
		for source, o := range map[report.Idempotency]outcome{report.Executed: <-first, report.Joined: <-second} {
			if o.want(t, source, nil); !errors.Is(o.Unrecorded, errDown) || o.took != s.takes+3*time.Second {
				t.Errorf("Unrecorded = %v after %v", o.Unrecorded, o.took)
			}
		}
	})
	with("gets the value when it is back", func(t *testing.T, g *group, store *remote, s *service) {
		first := start(g, 0, one, s.call)
		store.err.Store(&errDown)
		time.Sleep(s.takes + time.Second)
		store.err.Store(nil)
		if o := (<-first).want(t, report.Executed, nil); o.Unrecorded != nil || store.renewals.Load() != 9 {
			t.Errorf("Unrecorded = %v after %d renewals", o.Unrecorded, store.renewals.Load())
		}
		(<-start(g, 0, one, s.call)).want(t, report.Replayed, nil)
	})
	with("stops an owner that it has replaced", func(t *testing.T, g *group, store *remote, s *service) {
		first := start(g, 0, one, s.call)
		store.err.Store(&idempotency.ErrClaimLost)
		if o := (<-first).want(t, report.Executed, idempotency.ErrClaimLost); o.took != time.Second {
			t.Errorf("stopped after %v", o.took)
		}
	})
	with("frees a claim that comes too late", func(t *testing.T, g *group, store *remote, s *service) {
		store.latency = time.Minute
		(<-start(g, time.Second, one, s.call)).want(t, "", context.DeadlineExceeded)
		s.wantCalls(t, 0)
		(<-start(g, 0, one, s.call)).want(t, report.Executed, nil)
	})
}

func TestMemoryRefusesWhenFull(t *testing.T) {
	for name, limits := range map[string]idempotency.MemoryConfig{"keys": {MaxKeys: 50}, "bytes": {MaxBytes: 50 * len("k001w.s\x02ok")}} {
		bubble(t, name, func(t *testing.T) {
			g, s := newGroup[string](t, policy{Store: newMemory(t, limits)}), &service{}
			all := func(prefix string, want report.Idempotency) {
				for i := range 50 {
					(<-start(g, 0, order{Key: fmt.Sprintf("%s%02d", prefix, i)}, s.call)).want(t, want, nil)
				}
			}
			all("k", report.Executed)
			if o := (<-start(g, 0, one, s.call)).want(t, "", idempotency.ErrUnavailable); !strings.Contains(fmt.Sprint(o.err), "MemoryConfig") {
				t.Errorf("no remedy in %v", o.err)
			}
			all("k", report.Replayed)
			time.Sleep(time.Hour)
			all("n", report.Executed)
		})
	}
	if _, err := idempotency.NewMemory(idempotency.MemoryConfig{MaxKeys: -1}); err == nil {
		t.Error("a negative limit was accepted")
	}
}

// The benchmarks do the same over ten million keys.
func TestMemoryIsFlatOverExpiringKeys(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGroup[string](t, policy{TTL: time.Second})
		echo := func(_ context.Context, in order) (string, error) { return in.Key, nil }
		heapAfter := func(from, to int) int {
			for i := from; i < to; i++ {
				if err := failure(g.Do(context.Background(), order{Key: fmt.Sprint(i)}, echo)); err != nil {
					t.Fatal(err)
				}
				if i%100 == 0 {
					time.Sleep(100 * time.Millisecond)
				}
			}
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			return int(stats.HeapAlloc)
		}
		if early, late := heapAfter(0, 5_000), heapAfter(5_000, 50_000); late-early > 1<<20 {
			t.Errorf("the heap grew from %d to %d bytes", early, late)
		}
		runtime.KeepAlive(g)
	})
}
