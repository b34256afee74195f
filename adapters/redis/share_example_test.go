package redis_test

import (
	"fmt"
	"log"
	"log/slog"
	"os"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/surecall/surecall/adapters/redis"
	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/limit"
)

func ExampleNewRate() {
	client := goredis.NewClient(&goredis.Options{Addr: os.Getenv("REDIS_ADDR")})
	defer client.Close()

	tokens, err := redis.NewRate(client,
		limit.RateConfig{Name: "provider-tokens", Limit: 2_000_000, Per: time.Minute},
		redis.OnOutage(func(err error) { slog.Warn("rate limit is local", "cause", err) }))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tokens) // give it to a builder with WithLimit
}

func ExampleShareBreaker() {
	client := goredis.NewClient(&goredis.Options{Addr: os.Getenv("REDIS_ADDR")})
	defer client.Close()

	b, err := breaker.New(breaker.Config{Name: "provider"})
	if err != nil {
		log.Fatal(err)
	}
	shared, err := redis.ShareBreaker(client, b)
	if err != nil {
		log.Fatal(err)
	}
	defer shared.Close()
	fmt.Println(b.State(), b.Local()) // give b to a builder with WithBreaker
}
