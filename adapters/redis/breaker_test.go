package redis_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/surecall/surecall/adapters/redis"
	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/internal/redistest"
)

func shareBreaker(t *testing.T, client goredis.UniversalClient, cfg breaker.Config, opts ...redis.ShareOption) (*breaker.Breaker, *redis.SharedBreaker) {
	t.Helper()
	cfg.Name, cfg.FailureThreshold = cmp.Or(cfg.Name, "api"), 1
	b, err := breaker.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	shared, err := redis.ShareBreaker(client, b, append([]redis.ShareOption{sharePatiently}, opts...)...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = shared.Close() })
	return b, shared
}

var errBreakerTest = errors.New("the service is down")

// breakerCall makes a call that ends with result, and reports whether b let it through.
func breakerCall(b *breaker.Breaker, result error) (called bool) {
	_, _ = breaker.Do(context.Background(), b, func(context.Context) (int, error) {
		called = true
		return 0, result
	})
	return called
}

func breakerReaches(t *testing.T, b *breaker.Breaker, state breaker.State, forced bool) {
	t.Helper()
	redistest.Eventually(t, fmt.Sprintf("state %s, forced %v", state, forced), func() bool {
		s := b.Snapshot()
		return s.State == state && s.Forced == forced
	})
}

func TestBreakerOpenedByOneProcessStopsThreeOthers(t *testing.T) {
	if parent := redistest.AsChild(); parent != nil {
		b, _ := shareBreaker(t, newClient(t, parent.Arg), breaker.Config{})
		parent.Send("ready")
		for order := parent.Receive(); order != "exit"; order = parent.Receive() {
			switch order {
			case "fail":
				breakerCall(b, errBreakerTest)
			case "call":
				redistest.Eventually(t, "a refusal", func() bool { return !breakerCall(b, nil) })
			case "reset":
				b.Reset()
			case "await reset":
				breakerReaches(t, b, breaker.Closed, false)
			}
			parent.Send("done")
		}
		return
	}

	children := spawnFleet(t, startShareServer(t).Addr)
	round := func(first, rest string) time.Duration {
		began := time.Now()
		for i, order := range []string{rest, rest, rest, first} {
			children[i].Send(order)
		}
		for _, child := range children {
			child.Receive()
		}
		return time.Since(began)
	}
	// A busy machine can hold up any one round, but not all of them.
	took := round("fail", "call")
	for tries := 1; took >= time.Second; tries++ {
		if tries == 5 {
			t.Fatalf("the others stopped after %v", took)
		}
		round("reset", "await reset")
		took = round("fail", "call")
	}
	t.Logf("the others stopped after %v", took)
	round("reset", "await reset")
	for _, child := range children {
		child.Send("exit")
		child.Wait()
	}
}

func TestOpeningLastsAsLongAsItsAuthorSaid(t *testing.T) {
	client := newClient(t, startShareServer(t).Addr)
	quick, _ := shareBreaker(t, client, breaker.Config{RecoveryTimeout: time.Nanosecond})
	patient, shared := shareBreaker(t, client, breaker.Config{RecoveryTimeout: time.Hour})
	breakerCall(patient, errBreakerTest)
	breakerReaches(t, quick, breaker.Open, false)
	if left := time.Until(quick.Snapshot().RetryAt).Round(time.Hour); left != time.Hour {
		t.Errorf("adopted an opening of %v", left)
	}
	patient.Reset()
	breakerReaches(t, quick, breaker.Closed, false)
	if err := errors.Join(shared.Close(), shared.Close()); err != nil {
		t.Error(err)
	}
}

func TestOneProbeClosesEveryBreaker(t *testing.T) {
	client := startCluster(t)
	cfg := breaker.Config{RecoveryTimeout: 600 * time.Millisecond}
	prober, _ := shareBreaker(t, client, cfg)
	idle, _ := shareBreaker(t, client, cfg)
	redistest.Eventually(t, "the idle breaker to open", func() bool {
		breakerCall(prober, errBreakerTest)
		return idle.State() != breaker.Closed
	})
	redistest.Eventually(t, "the idle breaker to close", func() bool {
		breakerCall(prober, nil)
		return idle.State() == breaker.Closed
	})
}

func TestForcedStateOutlastsTheProcessThatSetIt(t *testing.T) {
	client := newClient(t, startShareServer(t).Addr)
	for _, step := range []struct {
		act  func(*breaker.Breaker)
		want bool
	}{{(*breaker.Breaker).ForceOpen, true}, {(*breaker.Breaker).Reset, false}} {
		admin, shared := shareBreaker(t, client, breaker.Config{})
		step.act(admin)
		if err := shared.Close(); err != nil {
			t.Fatal(err)
		}
		newcomer, _ := shareBreaker(t, client, breaker.Config{})
		if got := newcomer.Snapshot().Forced; got != step.want {
			t.Errorf("a new process starts with forced %v", got)
		}
		if expires := client.PTTL(t.Context(), "surecall:breaker:{api}").Val() > 0; expires == step.want {
			t.Errorf("forced %v, expires %v", step.want, expires)
		}
		if _, err := redis.ShareBreaker(client, newcomer); err == nil {
			t.Error("a breaker was shared twice")
		}
	}
}

func TestCutOffBreakerGoesOnAloneAndDoesNotOverruleTheOthers(t *testing.T) {
	server := startShareServer(t)
	for name, forced := range map[string]bool{"opened": false, "forced": true} {
		client := newStallingClient(t, server.Addr)
		other, shared := shareBreaker(t, newClient(t, server.Addr), breaker.Config{Name: name, RecoveryTimeout: time.Hour})
		cutOff, _ := shareBreaker(t, client, breaker.Config{Name: name, RecoveryTimeout: 1}, redis.OutageAfter(100*time.Millisecond))

		resume := client.stall(t)
		redistest.Eventually(t, "the breaker to be local", cutOff.Local)
		if forced {
			other.ForceOpen()
		} else {
			breakerCall(other, errBreakerTest)
		}
		if err := shared.Close(); err != nil {
			t.Fatal(err)
		}
		breakerCall(cutOff, errBreakerTest)
		breakerReaches(t, cutOff, breaker.HalfOpen, false)
		breakerCall(cutOff, nil) // a verdict of closed, with old news behind it
		breakerReaches(t, cutOff, breaker.Closed, false)

		resume()
		breakerReaches(t, cutOff, breaker.Open, forced)
	}
}

func TestVerdictReachedWhileRedisIsDownIsSentLater(t *testing.T) {
	server := startShareServer(t)
	server.Stop()
	cfg, soon := breaker.Config{RecoveryTimeout: time.Hour}, redis.OutageAfter(200*time.Millisecond)
	one, _ := shareBreaker(t, newClient(t, server.Addr), cfg, soon)
	other, _ := shareBreaker(t, newClient(t, server.Addr), cfg, soon)
	if !breakerCall(one, errBreakerTest) || breakerCall(one, nil) || !breakerCall(other, nil) || !one.Local() {
		t.Fatal("the breakers do not work alone, or do not say so")
	}
	server.Restart()
	breakerReaches(t, other, breaker.Open, false)
	redistest.Eventually(t, "the breakers to be shared", func() bool { return !one.Local() && !other.Local() })
}

func TestSuccessMakesNoRoundTrip(t *testing.T) {
	client := newStallingClient(t, startShareServer(t).Addr)
	b, _ := shareBreaker(t, client, breaker.Config{})
	before, began := client.writes.Load(), time.Now()
	for range 100_000 {
		breakerCall(b, nil)
	}
	if sent, polls := client.writes.Load()-before, 2+5*time.Since(began).Seconds(); float64(sent) > polls {
		t.Errorf("%d requests, of which polling explains %.0f", sent, polls)
	}
}

func TestSharedBreakerReadsFormat1(t *testing.T) {
	client := newClient(t, startShareServer(t).Addr)
	loadShareFixture(t, client, "breaker-v1.json")
	for name, want := range map[string]breaker.State{"forced": breaker.Open, "open": breaker.Open, "lapsed": breaker.Closed, "closed": breaker.Closed} {
		b, _ := shareBreaker(t, client, breaker.Config{Name: name})
		if got := b.Snapshot(); got.State != want || got.Forced != (name == "forced") || b.Local() {
			t.Errorf("%s: %+v, local %v", name, got, b.Local())
		}
	}
}
