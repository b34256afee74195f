package idempotency_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/report"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type order struct {
	Key    string
	Amount int
}

type (
	policy = idempotency.Policy[order]
	group  = idempotency.Group[order, string]
)

var (
	one         = order{"key-1", 1}
	errDeclined = errors.New("declined")
)

func newGroup[T any](t *testing.T, p policy) *idempotency.Group[order, T] {
	t.Helper()
	p.Key = func(o order) string { return o.Key }
	if p.TTL == 0 {
		p.TTL = time.Hour
	}
	g, err := idempotency.New[T]("charge", p)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func newMemory(t *testing.T, c idempotency.MemoryConfig) *idempotency.Memory {
	t.Helper()
	m, err := idempotency.NewMemory(c)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// A service takes its time, then answers "ok" or fails with err.
type service struct {
	takes time.Duration
	err   error
	calls atomic.Int32
}

func (s *service) call(ctx context.Context, _ order) (string, error) {
	s.calls.Add(1)
	select {
	case <-time.After(s.takes):
		return "ok", s.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (s *service) wantCalls(t *testing.T, want int32) {
	t.Helper()
	if got := s.calls.Load(); got != want {
		t.Errorf("the service was called %d times, want %d", got, want)
	}
}

type outcome struct {
	idempotency.Result[string]
	err      error
	panicked any
	took     time.Duration
}

// start makes a call that gives up after patience, if that is not zero, and lets
// it run until it blocks.
func start(g *group, patience time.Duration, in order, fn func(context.Context, order) (string, error)) <-chan outcome {
	done := make(chan outcome, 1)
	go func() {
		ctx, began := context.Background(), time.Now()
		if patience > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, patience)
			defer cancel()
		}
		var o outcome
		defer func() {
			o.panicked, o.took = recover(), time.Since(began)
			done <- o
		}()
		o.Result, o.err = g.Do(ctx, in, fn)
	}()
	synctest.Wait()
	return done
}

func (o outcome) want(t *testing.T, source report.Idempotency, err error) outcome {
	t.Helper()
	value := ""
	if err == nil {
		value = "ok"
	}
	if o.Value != value || o.Source != source || !errors.Is(o.err, err) || o.panicked != nil {
		t.Errorf("got %q, %q, %v (panic %v); want %q, %q, %v", o.Value, o.Source, o.err, o.panicked, value, source, err)
	}
	return o
}

func bubble(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}
