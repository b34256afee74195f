package redis_test

import (
	"context"
	"fmt"
	"log"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/surecall/surecall/adapters/redis"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/idempotency"
)

func ExampleNewStore() {
	charge := func(_ context.Context, orderID string) (string, error) { return "charged " + orderID, nil }

	client := goredis.NewClient(&goredis.Options{Addr: "redis.example:6379"})
	defer client.Close()
	store, err := redis.NewStore(client, redis.StoreConfig{})
	if err != nil {
		log.Fatal(err)
	}
	exec := builder.New[string](charge).
		Named("billing.charge").
		WithIdempotency(idempotency.Policy[string]{
			Key:   func(orderID string) string { return orderID },
			TTL:   24 * time.Hour,
			Store: store,
		}).
		MustBuild()

	fmt.Println(exec)
	// Output:
	// billing.charge
	//   idempotency    keys kept for 24h0m0s in *redis.Store
}
