package storetest_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/idempotency/storetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// leased is a store with leases, which is right unless it is given a bug.
type leased struct {
	bug     string
	mu      sync.Mutex
	records map[idempotency.ID]*row
}

type row struct {
	idempotency.Record
	lapses, expires time.Time
}

func (s *leased) id(id idempotency.ID) idempotency.ID {
	switch s.bug {
	case "ignores the operation":
		id.Operation = ""
	case "joins operation and key":
		return idempotency.ID{Key: id.Operation + ":" + id.Key}
	case "cuts long keys":
		id.Key = id.Key[:min(len(id.Key), 255)]
	}
	return id
}

// get returns the live row, if any, and its state as others see it.
func (s *leased) get(id idempotency.ID) (*row, idempotency.State) {
	r := s.records[s.id(id)]
	switch {
	case r == nil, !time.Now().Before(r.expires) && s.bug != "never expires":
		return nil, idempotency.Free
	case r.State != idempotency.Running, time.Now().Before(r.lapses), s.bug == "never lapses":
		return r, r.State
	case s.bug == "frees a lapsed key":
		return nil, idempotency.Free
	}
	return r, idempotency.Unknown
}

func (r *row) hold(ttl time.Duration) {
	r.lapses = time.Now().Add(r.Lease)
	r.expires = r.lapses.Add(ttl)
}

func (s *leased) Claim(_ context.Context, c idempotency.Claim) (idempotency.Record, error) {
	if s.bug == "is down" {
		return idempotency.Record{}, errors.New("down")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	r, state := s.get(c.ID)
	takeover := c.Takeover && (state == idempotency.Unknown || s.bug == "takes over anything") &&
		(r == nil || r.Fingerprint == c.Fingerprint || s.bug == "takes over another input")
	if r != nil && !takeover {
		if s.bug == "reads extend the TTL" && state == idempotency.Done {
			r.expires = time.Now().Add(c.TTL)
		}
		seen := r.Record
		seen.State = state
		return seen, nil
	}
	if s.bug == "reads and then writes" {
		s.mu.Unlock()
		time.Sleep(time.Millisecond)
		s.mu.Lock()
	}
	r = &row{Record: idempotency.Record{State: idempotency.Running, Owner: c.Owner, Fingerprint: c.Fingerprint, Lease: time.Second}}
	r.hold(c.TTL)
	s.records[s.id(c.ID)] = r
	return r.Record, nil
}

func (s *leased) Renew(_ context.Context, c idempotency.Claim) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, _ := s.get(c.ID)
	if r == nil || r.State != idempotency.Running || r.Owner != c.Owner && s.bug != "renews for anyone" {
		return idempotency.ErrClaimLost
	}
	if s.bug != "does not renew" {
		r.hold(c.TTL)
	}
	return nil
}

func (s *leased) Finish(_ context.Context, c idempotency.Claim, state idempotency.State, value string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch r, seen := s.get(c.ID); {
	case r == nil:
	case r.Owner != c.Owner && s.bug != "has no fence", seen == idempotency.Unknown && s.bug == "drops a late value":
		return idempotency.ErrClaimLost
	case r.State != idempotency.Running && s.bug != "overwrites":
	case state == idempotency.Free && s.bug != "keeps failures", state == idempotency.Unknown && s.bug == "forgets unknown outcomes":
		delete(s.records, s.id(c.ID))
	case s.bug == "counts the TTL from the claim":
		r.State, r.Value, r.expires = state, value, r.expires.Add(-r.Lease)
	case s.bug == "stores text":
		value = strings.ToValidUTF8(value, "?")
		fallthrough
	default:
		r.State, r.Value, r.expires = state, value, time.Now().Add(c.TTL)
	}
	return nil
}

func (s *leased) Release(_ context.Context, id idempotency.ID) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, state := s.get(id); state == idempotency.Running && s.bug != "releases a running key" {
		return idempotency.ErrRunning
	}
	if s.bug != "does not release" {
		delete(s.records, s.id(id))
	}
	return nil
}

func TestKitCatchesBrokenStores(t *testing.T) {
	for bug, check := range map[string]string{
		"":                              "",
		"is down":                       "claim",
		"takes over anything":           "claim",
		"reads and then writes":         "one winner",
		"stores text":                   "values",
		"ignores the operation":         "scope",
		"joins operation and key":       "scope",
		"cuts long keys":                "scope",
		"keeps failures":                "failure",
		"has no fence":                  "failure",
		"renews for anyone":             "failure",
		"overwrites":                    "finished records are final",
		"forgets unknown outcomes":      "unknown outcome",
		"takes over another input":      "unknown outcome",
		"releases a running key":        "release",
		"does not release":              "release",
		"never expires":                 "expiry of a value",
		"reads extend the TTL":          "expiry of a value",
		"counts the TTL from the claim": "expiry of a value",
		"does not renew":                "renewal",
		"never lapses":                  "dead owner",
		"frees a lapsed key":            "dead owner",
		"drops a late value":            "slow owner",
	} {
		synctest.Test(t, func(t *testing.T) {
			err := storetest.TestStore(t.Context(), &leased{bug: bug, records: map[idempotency.ID]*row{}})
			if (err == nil) != (bug == "") || err != nil && !strings.Contains("\n"+err.Error(), "\n"+check+": ") {
				t.Errorf("a store that %s: got %v, want a failure of %q", bug, err, check)
			}
		})
	}
}

func TestMemory(t *testing.T) {
	storetest.Run(t, func(t *testing.T) idempotency.Store {
		store, err := idempotency.NewMemory(idempotency.MemoryConfig{})
		if err != nil {
			t.Fatal(err)
		}
		return store
	})
}

func TestKitStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := storetest.TestStore(ctx, &leased{records: map[idempotency.ID]*row{}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func ExampleTestStore() {
	store, _ := idempotency.NewMemory(idempotency.MemoryConfig{}) // or a store of your own
	err := storetest.TestStore(context.Background(), store)
	fmt.Println(err)
	// Output: <nil>
}
