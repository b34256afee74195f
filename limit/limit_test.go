package limit_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/timeout"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func within(t *testing.T, d time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), d)
	t.Cleanup(cancel)
	return ctx
}

// acquire checks that l admits a call after exactly the given wait.
func acquire(t *testing.T, l limit.Limiter, cost int, wait time.Duration) limit.Grant {
	t.Helper()
	began := time.Now()
	grant, err := l.Acquire(t.Context(), cost)
	if took := time.Since(began); err != nil || took != wait || grant.Waited != wait {
		t.Errorf("cost %d: %+v, %v after %v; want a grant after %v", cost, grant, err, took, wait)
	}
	return grant
}

// rejects checks that l refuses a call after exactly the given wait.
func rejects(ctx context.Context, t *testing.T, l limit.Limiter, cost int, why limit.Reason, wait time.Duration) (text string, permanent bool) {
	t.Helper()
	began := time.Now()
	_, err := l.Acquire(ctx, cost)
	rejected, ok := errors.AsType[*limit.RejectedError](err)
	if took := time.Since(began); !ok || rejected.Reason != why || took != wait || report.ClassOf(err) != report.Rejected {
		t.Fatalf("cost %d: %v after %v; want %s after %v", cost, err, took, why, wait)
	}
	return err.Error(), report.IsPermanent(err)
}

func TestEndedContextTakesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		for _, l := range []limit.Limiter{
			must(limit.NewRate(limit.RateConfig{Limit: 1})),
			must(limit.NewConcurrency(limit.ConcurrencyConfig{Max: 1})),
		} {
			if _, err := l.Acquire(ctx, 1); !errors.Is(err, context.Canceled) || report.ClassOf(err) != report.Canceled {
				t.Errorf("%v: %v", l, err)
			}
			acquire(t, l, 1, 0)
		}
	})
}

func TestOurOwnDeadlineInTheQueueIsATimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := must(limit.NewConcurrency(limit.ConcurrencyConfig{Max: 1}))
		acquire(t, l, 1, 0)
		_, _ = timeout.Do(t.Context(), time.Second, func(ctx context.Context) (int, error) {
			if _, err := l.Acquire(ctx, 1); report.ClassOf(err) != report.Timeout {
				t.Errorf("got %v", err)
			}
			return 0, nil
		})
	})
}

func TestDoReleasesOnPanic(t *testing.T) {
	l := must(limit.NewConcurrency(limit.ConcurrencyConfig{Max: 1}))
	defer func() {
		if running, _ := l.Load(); recover() != "boom" || running != 0 {
			t.Errorf("%d running after a panic", running)
		}
	}()
	_, _ = limit.Do(t.Context(), l, 1, func(context.Context) (int, error) { panic("boom") })
}

func TestConfigsNameEveryMistake(t *testing.T) {
	errOf := func(_ limit.Limiter, err error) error { return err }
	for fields, err := range map[string]error{
		"Limit Per Burst MaxWait": errOf(limit.NewRate(limit.RateConfig{Per: -1, Burst: -1, MaxWait: -1})),
		"MaxWait":                 errOf(limit.NewRate(limit.RateConfig{Limit: 1, MaxWait: 1, NoWait: true})),
		"Limit Bucket":            errOf(limit.NewSharedRate(limit.RateConfig{}, nil)),
		"Max Queue MaxWait":       errOf(limit.NewConcurrency(limit.ConcurrencyConfig{Queue: -1, MaxWait: -1})),
		"Queue":                   errOf(limit.NewConcurrency(limit.ConcurrencyConfig{Max: 1, Queue: 1, NoWait: true})),
	} {
		for field := range strings.FieldsSeq(fields) {
			if err == nil || !strings.Contains(err.Error(), " "+field+" is ") {
				t.Errorf("%v does not name %s", err, field)
			}
		}
	}
}
