package breaker_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/report"
)

var errDown = errors.New("down")

func newBreaker(t *testing.T, cfg breaker.Config) *breaker.Breaker {
	t.Helper()
	b, err := breaker.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func allow(t *testing.T, b *breaker.Breaker) breaker.Permit {
	t.Helper()
	permit, err := b.Allow()
	if err != nil {
		t.Fatalf("Allow: %v", err)
	}
	return permit
}

func refuse(t *testing.T, b *breaker.Breaker) breaker.OpenError {
	t.Helper()
	_, err := b.Allow()
	open, ok := errors.AsType[*breaker.OpenError](err)
	if !ok || report.ClassOf(err) != report.CircuitOpen {
		t.Fatalf("Allow: %v, want a refusal", err)
	}
	return *open
}

func wantState(t *testing.T, b *breaker.Breaker, want breaker.State) {
	t.Helper()
	if got := b.State(); got != want {
		t.Fatalf("state is %s, want %s", got, want)
	}
}

// play acts out a script: s, f and n are a success, a failure and a neutral
// call; S and F take a second; x is a refused call; . lets ten seconds pass.
func play(t *testing.T, b *breaker.Breaker, script string) {
	t.Helper()
	for _, step := range script {
		switch step {
		case '.':
			time.Sleep(10 * time.Second)
			continue
		case 'x':
			refuse(t, b)
			continue
		}
		permit := allow(t, b)
		if step == 'S' || step == 'F' {
			time.Sleep(time.Second)
		}
		switch step {
		case 's', 'S':
			permit.Success()
		case 'f', 'F':
			permit.Failure(errDown)
		default:
			permit.Neutral()
		}
	}
}

func TestRules(t *testing.T) {
	type cfg = breaker.Config
	half := cfg{FailureRate: 0.5, MinCalls: 4}
	slow := cfg{SlowCall: time.Second, MinCalls: 4}
	for _, tt := range []struct {
		reason string
		cfg    cfg
		script string
		want   breaker.State
	}{
		{"four failures are not enough", cfg{}, "ffff", breaker.Closed},
		{"five are", cfg{}, "fffffx", breaker.Open},
		{"a success ends the streak", cfg{}, "ffffsffff", breaker.Closed},
		{"a neutral call does not", cfg{}, "ffffnf", breaker.Open},
		{"it stays open for 30 s", cfg{}, "fffff..x.", breaker.HalfOpen},
		{"a good probe closes it afresh", cfg{}, "fffff...sffff", breaker.Closed},
		{"a bad probe starts the wait again", cfg{}, "fffff...f..x", breaker.Open},
		{"a neutral probe frees its place", cfg{}, "fffff...nns", breaker.Closed},
		{"all probes must pass", cfg{Probes: 3}, "fffff...ss", breaker.HalfOpen},
		{"and then it closes", cfg{Probes: 3}, "fffff...sss", breaker.Closed},
		{"a rate needs enough calls", half, "fffnnn", breaker.Closed},
		{"a success can supply them", half, "fffs", breaker.Open},
		{"below the rate", half, "sssfsf", breaker.Closed},
		{"at the rate", half, "sssfff", breaker.Open},
		{"old failures leave the window", half, "fff......sssf", breaker.Closed},
		{"old successes too", half, "ssssssss......ffff", breaker.Open},
		{"a rate replaces the default streak", half, "ssssssssfffffff", breaker.Closed},
		{"but not one that is asked for", cfg{FailureRate: 0.9, FailureThreshold: 2}, "sssfsff", breaker.Open},
		{"closing empties the window", half, "ffff...sfff", breaker.Closed},
		{"few slow calls", slow, "sssS", breaker.Closed},
		{"slow calls count whatever their result", slow, "ssSF", breaker.Open},
		{"the slow rule keeps the streak", slow, "fffff", breaker.Open},
		{"a slow probe is a bad one", slow, "SSSS...S", breaker.Open},
	} {
		t.Run(tt.reason, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b := newBreaker(t, tt.cfg)
				play(t, b, tt.script)
				wantState(t, b, tt.want)
			})
		})
	}
}

func TestEachChangeGoesToItsCauseAndTheCallback(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var b *breaker.Breaker
		var told []*breaker.Change
		b = newBreaker(t, breaker.Config{Name: "api", FailureThreshold: 1, OnStateChange: func(c breaker.Change) {
			b.Snapshot() // would deadlock under the lock
			told = append(told, &c)
		}})
		first, second := allow(t, b), allow(t, b)
		caused := []*breaker.Change{first.Failure(errDown)}
		if first.Change() != nil || second.Failure(errDown) != nil {
			t.Error("a call that changed nothing claims a change")
		}
		play(t, b, "...")
		probe := allow(t, b)
		caused = append(caused, probe.Change(), probe.Success())
		b.Reset() // closed already

		want := []*breaker.Change{
			{Name: "api", From: breaker.Closed, To: breaker.Open},
			{Name: "api", From: breaker.Open, To: breaker.HalfOpen},
			{Name: "api", From: breaker.HalfOpen, To: breaker.Closed},
		}
		if diff := cmp.Diff(want, caused) + cmp.Diff(want, told); diff != "" {
			t.Error(diff)
		}
	})
}

func TestManualControlAndSnapshot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBreaker(t, breaker.Config{Name: "api", FailureThreshold: 3, SlowCall: time.Second})
		check := func(want breaker.Snapshot) {
			t.Helper()
			want.Name = b.Name()
			if diff := cmp.Diff(want, b.Snapshot()); diff != "" {
				t.Error(diff)
			}
		}
		play(t, b, "fSnff")
		check(breaker.Snapshot{State: breaker.Closed, ConsecutiveFailures: 2, Calls: 4, Failures: 3, SlowCalls: 1})
		play(t, b, "f")
		retryAt := time.Now().Add(30 * time.Second)
		check(breaker.Snapshot{State: breaker.Open, RetryAt: retryAt})
		if err := refuse(t, b); !err.RetryAt.Equal(retryAt) || err.Error() != `breaker "api" is open` {
			t.Errorf("refusal %q until %v", err, err.RetryAt)
		}
		b.ForceOpen()
		play(t, b, "..........x")
		check(breaker.Snapshot{State: breaker.Open, Forced: true})
		b.Reset()
		check(breaker.Snapshot{State: breaker.Closed})
	})
}

func TestSuccessAndRefusalDoNotAllocate(t *testing.T) {
	for _, cfg := range []breaker.Config{{}, {FailureRate: 0.5, SlowCall: time.Hour}} {
		b := newBreaker(t, cfg)
		call := func() {
			permit, _ := b.Allow()
			permit.Success()
		}
		closed := testing.AllocsPerRun(100, call)
		b.ForceOpen()
		if open := testing.AllocsPerRun(100, call); closed+open != 0 {
			t.Errorf("%v: %v allocations closed, %v open", b, closed, open)
		}
	}
}

func TestConcurrentCallsSeeEachChangeOnce(t *testing.T) {
	for _, cfg := range []breaker.Config{{FailureThreshold: 2}, {FailureRate: 0.5, MinCalls: 3, Probes: 2}} {
		t.Run(fmt.Sprint(cfg.FailureRate), func(t *testing.T) {
			var opened, closed, caused, told atomic.Int64
			cfg.RecoveryTimeout = 1
			cfg.OnStateChange = func(c breaker.Change) {
				told.Add(1)
				if c.From == breaker.Closed {
					opened.Add(1)
				} else if c.To == breaker.Closed {
					closed.Add(1)
				}
			}
			b := newBreaker(t, cfg)
			var wg sync.WaitGroup
			for seed := range uint64(8) {
				wg.Go(func() {
					rng := rand.New(rand.NewPCG(seed, 0))
					for range 3000 {
						permit, _ := b.Allow()
						for _, c := range []*breaker.Change{permit.Change(), permit.Failure([]error{nil, errDown}[rng.IntN(2)])} {
							if c != nil {
								caused.Add(1)
							}
						}
					}
				})
			}
			wg.Wait()
			if b.State() != breaker.Closed {
				closed.Add(1)
			}
			if opened.Load() == 0 || opened.Load() != closed.Load() || caused.Load() != told.Load() {
				t.Errorf("opened %d, closed %d; caused %d, told %d", opened.Load(), closed.Load(), caused.Load(), told.Load())
			}
		})
	}
}
