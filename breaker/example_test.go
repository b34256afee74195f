package breaker_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/report"
)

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
