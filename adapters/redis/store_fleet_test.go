package redis_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/surecall/surecall/adapters/redis"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/internal/redistest"
)

const storeCallers, storeKeys = 250, 25

// storeReplica is a child process with default settings. Given a batch's name, its
// callers go for the batch's keys; each execution is written in the ledger, and
// ends once the batch's gate exists. It then reports what each caller got.
func storeReplica(t *testing.T, parent *redistest.Parent) {
	addr, dir, _ := strings.Cut(parent.Arg, " ")
	ledger, err := os.OpenFile(filepath.Join(dir, "ledger"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer ledger.Close()
	exec := builder.New[string](func(_ context.Context, key string) (string, error) {
		value := fmt.Sprint("pid", os.Getpid())
		_, err := fmt.Fprintln(ledger, key, value)
		batch, _, _ := strings.Cut(key, "/")
		redistest.Eventually(t, "the gate", func() bool {
			_, err := os.Stat(filepath.Join(dir, batch))
			return err == nil
		})
		return value, err
	}).Named("charge").WithRetries(2).WithIdempotency(idempotency.Policy[string]{
		Key: func(key string) string { return key }, TTL: time.Hour,
		Store: openStore(t, newClient(t, addr), redis.StoreConfig{}),
	}).MustBuild()

	for batch := parent.Receive(); batch != "exit"; batch = parent.Receive() {
		parent.Send("calling")
		var wg sync.WaitGroup
		for i := range storeCallers {
			wg.Go(func() {
				key := fmt.Sprint(batch, "/", i%storeKeys)
				value, err := exec.Do(t.Context(), key)
				switch {
				case errors.Is(err, idempotency.ErrUnknownOutcome):
					value = "unknown"
				case errors.Is(err, idempotency.ErrUnavailable):
					value = "unavailable"
				case err != nil:
					value = err.Error()
				}
				parent.Send(key + " " + value)
			})
		}
		wg.Wait()
	}
}

type storeFleet struct {
	t        *testing.T
	dir      string
	server   *redistest.Server
	replicas []*redistest.Child
}

// newStoreFleet starts Redis and four replicas. In a replica it returns nil.
func newStoreFleet(t *testing.T) *storeFleet {
	if parent := redistest.AsChild(); parent != nil {
		storeReplica(t, parent)
		return nil
	}
	t.Parallel()
	f := &storeFleet{t: t, dir: t.TempDir(), server: redistest.Start(t)}
	for range 4 {
		f.replicas = append(f.replicas, redistest.Spawn(t, f.server.Addr+" "+f.dir))
	}
	return f
}

func (f *storeFleet) call(batch string, replicas ...*redistest.Child) {
	for _, r := range replicas {
		r.Send(batch)
	}
	for _, r := range replicas {
		if line := r.Receive(); line != "calling" {
			f.t.Fatalf("a replica said %q", line)
		}
	}
}

func (f *storeFleet) open(batch string) {
	if err := os.WriteFile(filepath.Join(f.dir, batch), nil, 0o600); err != nil {
		f.t.Fatal(err)
	}
}

// executions returns the value of each key that has run, and fails on a second run.
func (f *storeFleet) executions() map[string]string {
	data, _ := os.ReadFile(filepath.Join(f.dir, "ledger"))
	values := map[string]string{}
	for line := range strings.Lines(string(data)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		if _, again := values[key]; again {
			f.t.Fatalf("%s ran twice", key)
		}
		values[key] = value
	}
	return values
}

func (f *storeFleet) awaitExecutions(n int) {
	redistest.Eventually(f.t, "the executions", func() bool { return len(f.executions()) == n })
}

// outcomes waits for every caller, and counts those who got their key's one
// value as "value".
func (f *storeFleet) outcomes() map[string]int {
	var lines []string
	for _, r := range f.replicas {
		for range storeCallers {
			lines = append(lines, r.Receive())
		}
	}
	values, counts := f.executions(), map[string]int{}
	for _, line := range lines {
		key, got, _ := strings.Cut(line, " ")
		if got == values[key] {
			got = "value"
		}
		counts[got]++
	}
	return counts
}

// want requires that every caller had one of the given outcomes.
func (f *storeFleet) want(allowed ...string) {
	f.t.Helper()
	counts, total := f.outcomes(), 0
	for _, outcome := range allowed {
		total += counts[outcome]
	}
	if total != len(f.replicas)*storeCallers {
		f.t.Errorf("outcomes are %v, want only %v", counts, allowed)
	}
}

// exit lets the replicas check for leaked goroutines and races.
func (f *storeFleet) exit() {
	for _, r := range f.replicas {
		r.Send("exit")
		r.Wait()
	}
}

func TestStoreFleetRunsEachOperationOnce(t *testing.T) {
	f := newStoreFleet(t)
	if f == nil {
		return
	}
	f.call("a", f.replicas...)
	f.awaitExecutions(storeKeys)
	f.open("a")
	f.want("value")
	f.call("a", f.replicas...)
	f.want("value")
	f.exit()
}

func TestStoreFleetWithTheOwnerKilled(t *testing.T) {
	f := newStoreFleet(t)
	if f == nil {
		return
	}
	owner := f.replicas[0]
	f.replicas = f.replicas[1:]
	f.call("a", owner)
	f.awaitExecutions(storeKeys)
	f.call("a", f.replicas...)
	owner.Kill()
	f.open("a")
	f.want("unknown")
	f.server.Restart()
	f.call("a", f.replicas...)
	f.want("unknown")
	f.exit()
}

func TestStoreFleetWithRedisRestarted(t *testing.T) {
	f := newStoreFleet(t)
	if f == nil {
		return
	}
	// While every key is running. A caller that Redis fails is refused.
	f.call("a", f.replicas...)
	f.awaitExecutions(storeKeys)
	f.server.Restart()
	f.open("a")
	f.want("value", "unavailable")

	// While keys are claimed and finished. A claim can be granted unheard.
	f.open("b")
	f.call("b", f.replicas...)
	f.server.Restart()
	f.want("value", "unavailable", "unknown")
	f.call("b", f.replicas...)
	f.want("value", "unavailable", "unknown")

	f.call("a", f.replicas...)
	f.want("value")
	f.exit()
}
