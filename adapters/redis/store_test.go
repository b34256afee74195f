package redis_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	goredis "github.com/redis/go-redis/v9"

	"github.com/surecall/surecall/adapters/redis"
	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/idempotency/storetest"
	"github.com/surecall/surecall/internal/redistest"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/validate"
)

func openStore(t *testing.T, client goredis.UniversalClient, c redis.StoreConfig) *redis.Store {
	t.Helper()
	store, err := redis.NewStore(client, c)
	if err != nil {
		t.Fatal(err)
	}
	return store
}

// storeGroup returns a group whose inputs are their own keys.
func storeGroup(t *testing.T, client goredis.UniversalClient, c redis.StoreConfig) *idempotency.Group[string, string] {
	t.Helper()
	g, err := idempotency.New[string]("charge", idempotency.Policy[string]{
		Key: func(key string) string { return key }, TTL: time.Hour, Store: openStore(t, client, c)})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// storeCall requires that a call under the key "k" gives "ok" from source.
func storeCall(t *testing.T, g *idempotency.Group[string, string], source report.Idempotency, during func()) idempotency.Result[string] {
	t.Helper()
	res, err := g.Do(context.Background(), "k", func(context.Context, string) (string, error) {
		if during != nil {
			during()
		}
		return "ok", nil
	})
	if res.Value != "ok" || res.Source != source || err != nil {
		t.Errorf("got %+v, %v; want a value that was %s", res, err, source)
	}
	return res
}

func storeRefuses(t *testing.T, g *idempotency.Group[string, string], want string) {
	t.Helper()
	_, err := g.Do(t.Context(), "k", func(context.Context, string) (string, error) {
		t.Error("the operation ran")
		return "", nil
	})
	if !errors.Is(err, idempotency.ErrUnavailable) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a refusal that says %q", err, want)
	}
}

func TestStoreConforms(t *testing.T) {
	t.Parallel()
	config := redis.StoreConfig{Lease: 2 * time.Second, Timeout: 20 * time.Second}
	single := newClient(t, redistest.Start(t, "--appendonly", "no").Addr)
	errs := make(chan error, 2)
	for _, client := range []goredis.UniversalClient{single, startCluster(t)} {
		store := openStore(t, client, config)
		go func() { errs <- storetest.TestStore(t.Context(), store) }()
	}
	if err := errors.Join(<-errs, <-errs); err != nil {
		t.Error(err)
	}
	for _, key := range single.Keys(t.Context(), "*").Val() {
		if single.PTTL(t.Context(), key).Val() == -1 || strings.Count(key, "{") != 1 || len(key) > 120 {
			t.Errorf("%q has no expiry, or is not a digest under one hash tag", key)
		}
	}
}

func TestStoreConfig(t *testing.T) {
	client := newClient(t, "unused")
	for _, c := range []redis.StoreConfig{{Lease: -1}, {Timeout: -1}} {
		if _, err := redis.NewStore(client, c); err == nil {
			t.Errorf("%+v was accepted", c)
		}
	}
	if _, err := redis.NewStore(nil, redis.StoreConfig{}); err == nil {
		t.Error("a nil client was accepted")
	}
}

func TestStoreOutage(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	g := storeGroup(t, newClient(t, server.Addr), redis.StoreConfig{})
	if res := storeCall(t, g, report.Executed, server.Stop); !errors.Is(res.Unrecorded, idempotency.ErrUnavailable) {
		t.Errorf("Unrecorded = %v", res.Unrecorded)
	}
	storeRefuses(t, g, "redis: ")
	if err := g.Release(t.Context(), "k"); !errors.Is(err, idempotency.ErrUnavailable) {
		t.Errorf("Release: %v", err)
	}
}

func TestStoreRefusesWhenRedisIsSilentOrFull(t *testing.T) {
	client := newClient(t, redistest.Start(t).Addr)
	g := storeGroup(t, client, redis.StoreConfig{})
	storeCall(t, g, report.Executed, nil)
	client.ConfigSet(t.Context(), "maxmemory", "1")
	storeCall(t, g, report.Replayed, nil)
	if err := g.Release(t.Context(), "k"); err != nil {
		t.Error(err)
	}
	storeRefuses(t, g, "OOM")

	// The client by itself would wait for the whole pause.
	patient := goredis.NewClient(&goredis.Options{Addr: client.Options().Addr, ReadTimeout: -1})
	defer patient.Close()
	client.ClientPause(t.Context(), time.Hour)
	storeRefuses(t, storeGroup(t, patient, redis.StoreConfig{Timeout: 50 * time.Millisecond}), "redis: ")
}

func TestStoreRestoresALostRecord(t *testing.T) {
	client := newClient(t, redistest.Start(t).Addr)
	g := storeGroup(t, client, redis.StoreConfig{Lease: 200 * time.Millisecond})
	storeCall(t, g, report.Executed, func() {
		client.FlushAll(t.Context())
		redistest.Eventually(t, "a renewal", func() bool { return client.DBSize(t.Context()).Val() == 1 })
		client.FlushAll(t.Context())
	})
	storeCall(t, g, report.Replayed, nil)
}

func TestStoreLeavesOtherVersionsAlone(t *testing.T) {
	client := newClient(t, redistest.Start(t).Addr)
	g := storeGroup(t, client, redis.StoreConfig{})
	storeCall(t, g, report.Executed, nil)
	client.HSet(t.Context(), client.RandomKey(t.Context()).Val(), "version", 2)
	storeRefuses(t, g, "format version")
	if err := g.Release(t.Context(), "k"); err == nil || client.DBSize(t.Context()).Val() != 1 {
		t.Errorf("Release: %v", err)
	}
}

// The fixture pins the key's name, the fingerprint, the hash and the value's encoding.
func TestStoreReadsVersion1(t *testing.T) {
	type payment struct {
		ID    string
		Cents int
		Tags  map[string]bool
	}
	type receipt struct {
		Total float64
		At    time.Time
		Lines []string
	}
	want := receipt{12.5, time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), []string{"tea"}}
	flag := validate.Failure("plausible", "too dear").At("Total")
	client := newClient(t, redistest.Start(t).Addr)
	g, err := idempotency.New[receipt]("billing/charge", idempotency.Policy[payment]{
		Key: func(p payment) string { return p.ID }, TTL: time.Hour, Store: openStore(t, client, redis.StoreConfig{})})
	if err != nil {
		t.Fatal(err)
	}
	var fixture map[string]map[string][]byte
	data, err := os.ReadFile("testdata/idempotency-v1.json")
	if err := errors.Join(err, json.Unmarshal(data, &fixture)); err != nil {
		t.Fatal(err)
	}
	for key, fields := range fixture {
		for field, value := range fields {
			client.HSet(t.Context(), key, field, value)
		}
	}
	res, err := g.Do(t.Context(), payment{"order-7", 1250, map[string]bool{"a": true, "b": false}}, func(context.Context, payment) (receipt, error) {
		return receipt{}, errors.New("the record was not found")
	})
	if diff := cmp.Diff(want, res.Value); diff != "" || fmt.Sprint(err) != "value needs review: "+flag.String() {
		t.Errorf("%v\n%s", err, diff)
	}
}
