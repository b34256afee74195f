package idempotency_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"time"

	"github.com/surecall/surecall/idempotency"
)

type Payment struct {
	ID    string
	Cents int
}

func ExampleNew() {
	charge := func(ctx context.Context, p Payment) (string, error) {
		return fmt.Sprintf("charged %d under %s", p.Cents, idempotency.Key(ctx)), nil
	}
	ctx := context.Background()

	group, err := idempotency.New[string]("charge", idempotency.Policy[Payment]{
		Key: func(p Payment) string { return p.ID },
		TTL: time.Hour,
	})
	if err != nil {
		log.Fatal(err)
	}
	for range 2 {
		res, err := group.Do(ctx, Payment{ID: "order-7", Cents: 1250}, charge)
		fmt.Println(res.Value, res.Source, err)
	}
	_, err = group.Do(ctx, Payment{ID: "order-7", Cents: 9900}, charge)
	fmt.Println(err)
	// Output:
	// charged 1250 under order-7 executed <nil>
	// charged 1250 under order-7 replayed <nil>
	// idempotency: the key was used with a different input
}

func ExampleGroup_Release() {
	ctx := context.Background()
	group, _ := idempotency.New[string]("charge", idempotency.Policy[string]{Key: func(id string) string { return id }, TTL: time.Hour})
	cutOff := func(context.Context, string) (string, error) { return "", io.ErrUnexpectedEOF }
	charge := func(context.Context, string) (string, error) { return "charged", nil }

	_, _ = group.Do(ctx, "order-7", cutOff)
	_, err := group.Do(ctx, "order-7", charge)
	fmt.Println(errors.Is(err, idempotency.ErrUnknownOutcome))

	// The service says that it has no such charge.
	_ = group.Release(ctx, "order-7")
	res, _ := group.Do(ctx, "order-7", charge)
	fmt.Println(res.Value)
	// Output:
	// true
	// charged
}

func ExampleIsUnknown() {
	ctx := context.Background()
	fmt.Println(idempotency.IsUnknown(ctx, errors.New("card declined")))
	fmt.Println(idempotency.IsUnknown(ctx, fmt.Errorf("reading the reply: %w", io.ErrUnexpectedEOF)))
	// Output:
	// false
	// true
}

func ExampleCodec() {
	policy := idempotency.Policy[map[string]any]{
		Key:         func(in map[string]any) string { id, _ := in["id"].(string); return id },
		TTL:         time.Hour,
		Fingerprint: func(in map[string]any) ([]byte, error) { return json.Marshal(in) },
		Codec:       idempotency.Codec{Marshal: json.Marshal, Unmarshal: json.Unmarshal},
	}
	_, err := idempotency.New[map[string]any]("lookup", policy)
	fmt.Println(err)
	// Output: <nil>
}

func ExampleNewMemory() {
	store, _ := idempotency.NewMemory(idempotency.MemoryConfig{MaxKeys: 1})
	group, _ := idempotency.New[int]("count", idempotency.Policy[string]{Key: func(s string) string { return s }, TTL: time.Hour, Store: store})
	count := func(_ context.Context, s string) (int, error) { return len(s), nil }
	for _, word := range []string{"one", "another", "one"} {
		res, err := group.Do(context.Background(), word, count)
		fmt.Println(res.Value, errors.Is(err, idempotency.ErrUnavailable))
	}
	// Output:
	// 3 false
	// 0 true
	// 3 false
}
