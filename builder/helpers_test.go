package builder_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/validate"
)

type operation = func(context.Context, string) (string, error)

var (
	errBoom  = errors.New("boom")
	nonEmpty = validate.New("non_empty", func(s string) bool { return s != "" }, "reply is empty")
	short    = validate.New("short", func(s string) bool { return len(s) < 5 }, "reply is long")
)

func gives(value string) operation {
	return func(context.Context, string) (string, error) { return value, nil }
}

func fails(err error) operation {
	return func(context.Context, string) (string, error) { return "junk", err }
}

func hangs(ctx context.Context, _ string) (string, error) {
	<-ctx.Done()
	return "", ctx.Err()
}

// after is deaf to its context.
func after(d time.Duration, op operation) operation {
	return func(ctx context.Context, in string) (string, error) {
		time.Sleep(d)
		return op(ctx, in)
	}
}

// inTurn repeats the last step for ever.
func inTurn(steps ...operation) operation {
	var calls atomic.Int64
	return func(ctx context.Context, in string) (string, error) {
		return steps[min(int(calls.Add(1)), len(steps))-1](ctx, in)
	}
}

func atOnce(retries int) retry.Policy {
	return retry.Policy{Retries: retries, Backoff: retry.Constant(0)}
}

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func same[V any](t *testing.T, what string, got, want V) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func classesOf(rep report.Report) (classes []report.Class) {
	for _, a := range rep.Attempts() {
		classes = append(classes, a.Class)
	}
	return classes
}

type sinkFunc func(report.Event)

func (f sinkFunc) Emit(_ context.Context, e report.Event) { f(e) }
