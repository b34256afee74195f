package breaker_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
)

// Executors of different types share one breaker.
func Example() {
	generate := func(context.Context, string) (string, error) { return "", errors.New("connection refused") }
	embed := func(context.Context, string) ([]float32, error) { return []float32{1}, nil }

	b, err := breaker.New(breaker.Config{Name: "provider"})
	if err != nil {
		panic(err)
	}
	chat := builder.New[string](generate).WithBreaker(b).MustBuild()
	vectors := builder.New[[]float32](embed).WithBreaker(b).MustBuild()

	for range 5 {
		_, _ = chat.Do(context.Background(), "hello")
	}
	_, err = vectors.Do(context.Background(), "hello")
	fmt.Println(report.ClassOf(err))
	// Output: circuit_open
}

func ExampleNew() {
	b, err := breaker.New(breaker.Config{
		Name:        "provider",
		FailureRate: 0.5,
		SlowCall:    20 * time.Second,
		Ignore:      []report.Class{report.Parse},
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(b)
	// Output:
	// breaker "provider" opens on 50% failures or 50% calls of 20s or longer among at least 10 calls in 1m0s, 1 probe(s) after 30s, ignores [parse]
}

func ExampleDo() {
	ctx := context.Background()
	lookUp := func(context.Context) (string, error) { return "", errors.New("connection refused") }

	b, err := breaker.New(breaker.Config{Name: "geocoder", FailureThreshold: 2})
	if err != nil {
		panic(err)
	}
	for range 3 {
		_, err := breaker.Do(ctx, b, lookUp)
		fmt.Printf("%s: %v\n", report.ClassOf(err), err)
	}
	// Output:
	// provider: connection refused
	// provider: connection refused
	// circuit_open: breaker "geocoder" is open
}

func ExampleBreaker_Allow() {
	b, _ := breaker.New(breaker.Config{FailureThreshold: 1})
	send := func() error { return errors.New("connection refused") }

	permit, err := b.Allow()
	if err != nil {
		return // open
	}
	if change := permit.Failure(send()); change != nil { // a nil error is a success
		fmt.Println(change.From, "to", change.To)
	}
	// Output: closed to open
}

func ExampleBreaker_ForceOpen() {
	b, _ := breaker.New(breaker.Config{})
	b.ForceOpen()
	fmt.Println(b.State(), b.Snapshot().Forced)
	b.Reset()
	fmt.Println(b.State(), b.Snapshot().Forced)
	// Output:
	// open true
	// closed false
}
