package redis_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/surecall/surecall/adapters/redis"
	"github.com/surecall/surecall/internal/redistest"
	"github.com/surecall/surecall/limit"
)

func newRate(t *testing.T, client goredis.UniversalClient, cfg limit.RateConfig, opts ...redis.ShareOption) *limit.Rate {
	t.Helper()
	cfg.Name = cmp.Or(cfg.Name, "api")
	rate, err := redis.NewRate(client, cfg, append([]redis.ShareOption{sharePatiently}, opts...)...)
	if err != nil {
		t.Fatal(err)
	}
	return rate
}

func rateGrant(t *testing.T, rate *limit.Rate, cost int) limit.Grant {
	t.Helper()
	grant, err := rate.Acquire(t.Context(), cost)
	if err != nil {
		t.Fatalf("cost %d: %v", cost, err)
	}
	return grant
}

func rateRefusal(t *testing.T, rate *limit.Rate, cost int) (wait time.Duration) {
	t.Helper()
	_, err := rate.Acquire(t.Context(), cost)
	rejected, ok := errors.AsType[*limit.RejectedError](err)
	if !ok {
		t.Fatalf("cost %d: %v, want a refusal", cost, err)
	}
	return rejected.Wait
}

func TestFourProcessesStayWithinOneRate(t *testing.T) {
	const perSecond, burst, each = 200, 20, 100
	if parent := redistest.AsChild(); parent != nil {
		rate := newRate(t, newClient(t, parent.Arg), limit.RateConfig{Limit: perSecond, Burst: burst})
		parent.Send("ready")
		parent.Receive()
		var wg sync.WaitGroup
		for range 10 {
			wg.Go(func() {
				for range each / 10 {
					if grant, err := rate.Acquire(t.Context(), 1); err != nil || grant.Local {
						t.Errorf("got %+v, %v", grant, err)
					}
					parent.Send(fmt.Sprint(time.Now().UnixNano()))
				}
			})
		}
		wg.Wait()
		return
	}

	children := spawnFleet(t, startShareServer(t).Addr)
	began := time.Now()
	for _, child := range children {
		child.Send("go")
	}
	var calls []time.Duration
	for _, child := range children {
		for range each {
			nanos, err := strconv.ParseInt(child.Receive(), 10, 64)
			if err != nil {
				t.Fatal(err)
			}
			calls = append(calls, time.Unix(0, nanos).Sub(began))
		}
		child.Wait()
	}
	// A slow machine only makes calls later, so this bound cannot flake.
	slices.Sort(calls)
	for i, at := range calls {
		if most := burst + perSecond*at.Seconds(); float64(i+1) > most {
			t.Fatalf("%d calls by %v; the limit allows %.1f", i+1, at, most)
		}
	}
}

func TestSharedRateCountsCostsAndRefusesWithoutTaking(t *testing.T) {
	client := startCluster(t)
	cfg := limit.RateConfig{Name: "a}{b", Limit: 100, Per: 100 * time.Hour}
	one, other := newRate(t, client, cfg), newRate(t, client, cfg)
	if rateGrant(t, one, 60).Local {
		t.Error("the grant is local")
	}
	if wait := rateRefusal(t, other, 42).Round(time.Hour); wait != 2*time.Hour {
		t.Errorf("two units are %v away", wait)
	}
	rateGrant(t, other, 40)
	rateRefusal(t, one, 1)
	cfg.Name = "another"
	rateGrant(t, newRate(t, client, cfg), 100)

	keys := client.Keys(t.Context(), "*").Val()
	for _, key := range keys {
		if ttl := client.PTTL(t.Context(), key).Val(); ttl <= 0 {
			t.Errorf("%s never expires", key)
		}
	}
	if len(keys) != 4 {
		t.Errorf("keys: %q", keys)
	}
}

func TestSharedRateReadsFormat1(t *testing.T) {
	client := newClient(t, startShareServer(t).Addr)
	loadShareFixture(t, client, "rate-v1.json") // dated ahead, as when the server's clock steps back
	if wait := rateRefusal(t, newRate(t, client, limit.RateConfig{Limit: 1, NoWait: true}), 1); wait != 2500*time.Millisecond {
		t.Errorf("wait %v, want 2.5s", wait)
	}
}

func TestSharedRateIsDividedWhileRedisIsDown(t *testing.T) {
	server := startShareServer(t)
	client := newClient(t, server.Addr)
	cfg := limit.RateConfig{Limit: 100, Per: 100 * time.Hour}
	var outages atomic.Int64
	rate := newRate(t, client, cfg, redis.OnOutage(func(error) { outages.Add(1) }))
	for range 3 {
		rateGrant(t, newRate(t, client, cfg), 1)
	}
	rateGrant(t, rate, 1)

	server.Stop()
	for range 25 {
		if !rateGrant(t, rate, 1).Local {
			t.Fatal("a grant without Redis is not local")
		}
	}
	rateRefusal(t, rate, 1)

	server.Restart()
	redistest.Eventually(t, "the limit to be shared again", func() bool {
		grant, err := rate.Acquire(t.Context(), 1)
		return err == nil && !grant.Local
	})
	if n := outages.Load(); n != 1 {
		t.Errorf("told of %d outages, want 1", n)
	}
}

func TestSharedRateStopsAskingARedisThatHangs(t *testing.T) {
	server := startShareServer(t)
	for _, deadline := range []time.Duration{time.Hour, 5 * time.Millisecond} {
		client := newStallingClient(t, server.Addr)
		rate := newRate(t, client, limit.RateConfig{Limit: 1e6}, redis.OutageAfter(100*time.Millisecond))
		granted := func(local bool) func() bool {
			return func() bool {
				ctx, cancel := context.WithTimeout(t.Context(), deadline)
				defer cancel()
				grant, err := rate.Acquire(ctx, 1)
				return err == nil && grant.Local == local
			}
		}
		redistest.Eventually(t, "a shared grant", granted(false))

		resume := client.stall(t)
		redistest.Eventually(t, "a local grant", granted(true))
		before := client.writes.Load()
		for range 10_000 { // a quarter of an hour, if each waited
			rateGrant(t, rate, 1)
		}
		if sent := client.writes.Load() - before; sent > 100 {
			t.Errorf("%d requests to a Redis that hangs", sent)
		}
		resume()
		redistest.Eventually(t, "a shared grant again", granted(false))
	}
}

// spawnFleet starts four children and waits until each says that it is ready.
func spawnFleet(t *testing.T, addr string) []*redistest.Child {
	children := make([]*redistest.Child, 4)
	for i := range children {
		children[i] = redistest.Spawn(t, addr)
	}
	for _, child := range children {
		child.Receive()
	}
	return children
}
