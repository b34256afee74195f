package idempotency_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/report"
)

func TestGroup(t *testing.T) {
	bubble(t, "executes, joins, replays and expires", func(t *testing.T) {
		g, s := newGroup[string](t, policy{}), &service{takes: 2 * time.Hour}
		first, second := start(g, 0, one, s.call), start(g, 0, one, s.call)
		(<-first).want(t, report.Executed, nil)
		(<-second).want(t, report.Joined, nil)
		time.Sleep(time.Hour - 1)
		(<-start(g, 0, one, s.call)).want(t, report.Replayed, nil)
		s.wantCalls(t, 1)
		time.Sleep(time.Nanosecond)
		(<-start(g, 0, order{one.Key, 2}, s.call)).want(t, report.Executed, nil)
	})
	bubble(t, "a failure is shared but not stored", func(t *testing.T) {
		g, s := newGroup[string](t, policy{}), &service{takes: time.Second, err: errDeclined}
		first, second := start(g, 0, one, s.call), start(g, 0, one, s.call)
		(<-first).want(t, report.Executed, errDeclined)
		(<-second).want(t, report.Joined, errDeclined)
		s.err = nil
		(<-start(g, 0, one, s.call)).want(t, report.Executed, nil)
		s.wantCalls(t, 2)
	})
	bubble(t, "another input is refused, running or done", func(t *testing.T) {
		g, s := newGroup[string](t, policy{}), &service{takes: time.Second}
		first := start(g, 0, one, s.call)
		(<-start(g, 0, order{one.Key, 2}, s.call)).want(t, "", idempotency.ErrMismatch)
		(<-first).want(t, report.Executed, nil)
		o := (<-start(g, 0, order{one.Key, 2}, s.call)).want(t, "", idempotency.ErrMismatch)
		if report.ClassOf(o.err) != report.Request || !report.IsPermanent(o.err) || strings.Contains(o.err.Error(), one.Key) {
			t.Errorf("%v has class %s", o.err, report.ClassOf(o.err))
		}
		s.wantCalls(t, 1)
	})
	bubble(t, "a nil fingerprint accepts any input", func(t *testing.T) {
		g, s := newGroup[string](t, policy{Fingerprint: func(order) ([]byte, error) { return nil, nil }}), &service{}
		(<-start(g, 0, one, s.call)).want(t, report.Executed, nil)
		(<-start(g, 0, order{one.Key, 2}, s.call)).want(t, report.Replayed, nil)
	})
	bubble(t, "nothing runs without a key or a fingerprint", func(t *testing.T) {
		g, s := newGroup[string](t, policy{Fingerprint: func(order) ([]byte, error) { return nil, errDeclined }}), &service{}
		(<-start(g, 0, order{}, s.call)).want(t, "", idempotency.ErrEmptyKey)
		(<-start(g, 0, one, s.call)).want(t, "", errDeclined)
		s.wantCalls(t, 0)
	})
	bubble(t, "groups that share a store wait for each other, within their operation", func(t *testing.T) {
		p, s := policy{Store: newMemory(t, idempotency.MemoryConfig{})}, &service{takes: time.Minute}
		first := start(newGroup[string](t, p), 0, one, s.call)
		(<-start(newGroup[string](t, p), time.Second, one, s.call)).want(t, report.Joined, context.DeadlineExceeded)
		(<-start(newGroup[string](t, p), 0, one, s.call)).want(t, report.Joined, nil)
		(<-first).want(t, report.Executed, nil)
		refund, _ := idempotency.New[string]("refund", policy{Key: func(o order) string { return o.Key }, TTL: 1, Store: p.Store})
		(<-start(refund, 0, one, s.call)).want(t, report.Executed, nil)
	})
	bubble(t, "release", func(t *testing.T) {
		g, s := newGroup[string](t, policy{}), &service{takes: time.Second}
		first := start(g, 0, one, s.call)
		for key, want := range map[string]error{one.Key: idempotency.ErrRunning, "": idempotency.ErrEmptyKey, "new": nil} {
			if err := g.Release(t.Context(), key); err != want {
				t.Errorf("Release(%q) = %v, want %v", key, err, want)
			}
		}
		<-first
		if err := g.Release(t.Context(), one.Key); err != nil {
			t.Error(err)
		}
		(<-start(g, 0, one, s.call)).want(t, report.Executed, nil)
	})
}

func TestKeyAndReentry(t *testing.T) {
	p := policy{Store: newMemory(t, idempotency.MemoryConfig{})}
	g, twin, unrelated := newGroup[string](t, p), newGroup[string](t, p), newGroup[string](t, policy{})
	key := func(ctx context.Context, _ order) (string, error) { return idempotency.Key(ctx), nil }
	res, err := g.Do(t.Context(), one, func(ctx context.Context, in order) (string, error) {
		for name, call := range map[string]func() (idempotency.Result[string], error){
			"directly":           func() (idempotency.Result[string], error) { return g.Do(ctx, in, key) },
			"with another input": func() (idempotency.Result[string], error) { return g.Do(ctx, order{in.Key, 2}, key) },
			"through the store":  func() (idempotency.Result[string], error) { return twin.Do(ctx, in, key) },
			"through another key": func() (idempotency.Result[string], error) {
				return g.Do(ctx, order{Key: "between"}, func(ctx context.Context, _ order) (string, error) {
					return "", failure(g.Do(ctx, in, key))
				})
			},
		} {
			if err := failure(call()); !errors.Is(err, idempotency.ErrReentry) {
				t.Errorf("%s: %v", name, err)
			}
		}
		if err := failure(unrelated.Do(ctx, in, key)); err != nil {
			t.Errorf("the same key in another store: %v", err)
		}
		inner, err := g.Do(ctx, order{Key: "inner"}, key)
		return idempotency.Key(ctx) + " " + inner.Value, err
	})
	if res.Value != "key-1 inner" || err != nil || idempotency.Key(t.Context()) != "" {
		t.Errorf("got %q, %v", res.Value, err)
	}
}

func failure[T any](_ T, err error) error { return err }

func TestNewReportsEveryMistake(t *testing.T) {
	type secret struct{ pin int }
	_, err := idempotency.New[map[string]any]("", idempotency.Policy[[]secret]{
		Store: newMemory(t, idempotency.MemoryConfig{}),
		Codec: idempotency.Codec{Unmarshal: json.Unmarshal},
	})
	for _, want := range []string{"Policy.Key", "Policy.TTL", "needs both", "needs a name",
		"secret[].pin is unexported: change the type or set Policy.Fingerprint", "is of kind interface: change the type or set Policy.Codec"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v\nlacks %q", err, want)
		}
	}
	_, err = idempotency.New[map[string]any]("", idempotency.Policy[secret]{
		Key: func(secret) string { return "k" }, TTL: time.Hour,
		Fingerprint: func(s secret) ([]byte, error) { return json.Marshal(s.pin) },
		Codec:       idempotency.Codec{Marshal: json.Marshal, Unmarshal: json.Unmarshal},
	})
	if err != nil {
		t.Errorf("with replacements: %v", err)
	}
}
