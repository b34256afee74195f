package redis_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/surecall/surecall/adapters/redis"
	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/internal/redistest"
)

// A stall lets a claim take effect unheard, and lets no withdrawal through.
type stall struct{ on atomic.Bool }

func (*stall) DialHook(next goredis.DialHook) goredis.DialHook { return next }

func (*stall) ProcessPipelineHook(next goredis.ProcessPipelineHook) goredis.ProcessPipelineHook {
	return next
}

func (s *stall) ProcessHook(next goredis.ProcessHook) goredis.ProcessHook {
	return func(ctx context.Context, cmd goredis.Cmder) error {
		if !s.on.Load() {
			return next(ctx, cmd)
		}
		if _, claims := cmd.Args()[len(cmd.Args())-1].(bool); claims {
			_ = next(ctx, cmd)
		}
		return errors.New("stalled")
	}
}

func TestClaimsGrantedDuringAStallAreWithdrawnAfterIt(t *testing.T) {
	t.Parallel()
	client, outage := newClient(t, redistest.Start(t).Addr), new(stall)
	client.AddHook(outage)
	store := openStore(t, client, redis.StoreConfig{})
	claim := func(key, owner string) (idempotency.Record, error) {
		return store.Claim(t.Context(), idempotency.Claim{ID: idempotency.ID{Operation: "op", Key: key}, Owner: owner, TTL: time.Hour})
	}
	if _, err := claim("loads the script", "w"); err != nil {
		t.Fatal(err)
	}
	outage.on.Store(true)
	_, errA := claim("a", "unheard a")
	_, errB := claim("b", "unheard b")
	outage.on.Store(false)
	if keys := client.DBSize(t.Context()).Val(); errA == nil || errB == nil || keys != 3 {
		t.Fatalf("the stall gave %v and %v, and left %d keys", errA, errB, keys)
	}

	record, err := claim("a", "next")
	if keys := client.DBSize(t.Context()).Val(); record.Owner != "next" || keys != 2 {
		t.Errorf("got %+v, %v, with %d keys left; want a to be claimed and b to be gone", record, err, keys)
	}
}
