package breaker_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/breaker"
)

func link(t *testing.T, b *breaker.Breaker) *breaker.Link {
	t.Helper()
	l, err := b.Link()
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// exchange checks what l sends, and answers with theirs or err.
func exchange(t *testing.T, l *breaker.Link, want, theirs *breaker.Verdict, err error) {
	t.Helper()
	got := l.Sync(func(ours *breaker.Verdict) (*breaker.Verdict, error) {
		if diff := cmp.Diff(want, ours); diff != "" {
			t.Error(diff)
		}
		return theirs, err
	})
	if !errors.Is(got, err) {
		t.Errorf("Sync returned %v, want %v", got, err)
	}
}

func openFor(d time.Duration) *breaker.Verdict {
	return &breaker.Verdict{State: breaker.Open, Until: time.Now().Add(d)}
}

func TestLinkKeepsAVerdictUntilItIsSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBreaker(t, breaker.Config{})
		l := link(t, b)
		play(t, b, "fffff")
		<-l.Pending()
		exchange(t, l, openFor(30*time.Second), nil, errDown)
		if !b.Local() {
			t.Error("not local after a failed exchange")
		}
		exchange(t, l, openFor(30*time.Second), nil, nil)
		if b.Local() {
			t.Error("local after a good exchange")
		}
		exchange(t, l, nil, nil, nil)
		play(t, b, "...s")
		exchange(t, l, &breaker.Verdict{State: breaker.Closed}, nil, nil)

		b.Reset()
		play(t, b, "fffff")
		overriding := openFor(30 * time.Second)
		overriding.Manual = true
		exchange(t, l, overriding, nil, nil)
	})
}

func TestLinkAdoptsWithoutEchoing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBreaker(t, breaker.Config{})
		l := link(t, b)
		exchange(t, l, nil, openFor(10*time.Second), nil)
		play(t, b, "x.")
		wantState(t, b, breaker.HalfOpen)
		exchange(t, l, nil, &breaker.Verdict{State: breaker.Closed}, nil)

		play(t, b, "ffff")
		exchange(t, l, nil, &breaker.Verdict{State: breaker.Closed}, nil)
		exchange(t, l, nil, openFor(0), nil)
		if got := b.Snapshot(); got.State != breaker.Closed || got.ConsecutiveFailures != 4 {
			t.Errorf("verdicts that change nothing left %+v", got)
		}
	})
}

func TestVerdictMadeDuringAnExchangeWins(t *testing.T) {
	b := newBreaker(t, breaker.Config{})
	l := link(t, b)
	_ = l.Sync(func(*breaker.Verdict) (*breaker.Verdict, error) {
		b.ForceOpen()
		return &breaker.Verdict{State: breaker.Closed}, nil
	})
	wantState(t, b, breaker.Open)
	exchange(t, l, &breaker.Verdict{State: breaker.Open, Manual: true}, nil, nil)
}

func TestOneLinkAtATime(t *testing.T) {
	b := newBreaker(t, breaker.Config{})
	first := link(t, b)
	if _, err := b.Link(); err == nil {
		t.Error("a second link was made")
	}
	exchange(t, first, nil, nil, errDown)
	first.Close()
	exchange(t, first, nil, openFor(time.Hour), nil)
	if b.Local() || b.State() != breaker.Closed {
		t.Error("a closed link still acts on the breaker")
	}

	b.ForceOpen()
	second := link(t, b)
	first.Close()
	exchange(t, second, &breaker.Verdict{State: breaker.Open, Manual: true}, &breaker.Verdict{State: breaker.Closed}, nil)
	wantState(t, b, breaker.Closed)
}
