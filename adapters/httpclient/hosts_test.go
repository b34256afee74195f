package httpclient_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
)

// byName fails every host whose name starts with "down", and dials none.
var byName = roundTripFunc(func(req *http.Request) (*http.Response, error) {
	if strings.HasPrefix(strings.ToLower(req.URL.Host), "down") {
		return &http.Response{StatusCode: http.StatusServiceUnavailable, Body: track("down")}, nil
	}
	return &http.Response{StatusCode: http.StatusOK}, nil
})

func TestEachHostHasItsOwnBreaker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rt := newTransport(t, byName, builder.Preset{Retry: twoRetries, Breaker: &breaker.Config{FailureThreshold: 2}})
		if got := get(t, rt, "https://down.invalid/"); got.body != "down" {
			t.Errorf("a retry that the breaker refused should leave the last response, got %+v", got)
		}
		for address, refused := range map[string]bool{
			"https://down.invalid/other": true, "https://DOWN.invalid:443": true,
			"https://down.invalid:8443": false, "http://down.invalid": false, "https://up.invalid": false,
		} {
			open, ok := errors.AsType[*breaker.OpenError](send(t, rt, newRequest(t, "POST", address, nil)).err)
			if ok != refused || ok && open.Name != "down.invalid" {
				t.Errorf("%s: refusal %v, want %t", address, open, refused)
			}
		}
		time.Sleep(30 * time.Second)
		if got := get(t, rt, "https://down.invalid/"); got.status != 503 {
			t.Errorf("no probe was sent: %+v", got)
		}
	})
}

func TestTheTableIsBoundedAndKeepsWhatMatters(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rt := newTransport(t, byName, builder.Preset{Breaker: &breaker.Config{FailureThreshold: 2}})
		isOpen := func(host string) bool { return report.ClassOf(get(t, rt, "http://"+host).err) == report.CircuitOpen }
		for _, host := range []string{"down-open.invalid", "down-open.invalid", "down-idle.invalid"} {
			isOpen(host)
		}
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				for i := range 3000 {
					isOpen(fmt.Sprintf("up-%d.invalid", i))
				}
			})
		}
		wg.Wait()
		if !isOpen("down-open.invalid") {
			t.Error("healthy hosts pushed out an open breaker")
		}
		isOpen("down-idle.invalid") // its second failure, had the first been kept
		if isOpen("down-idle.invalid") {
			t.Error("an idle host was never forgotten")
		}

		for i := range 2 * 1100 {
			isOpen(fmt.Sprintf("down-%d.invalid", i/2))
		}
		open := 0
		for i := range 1100 {
			if isOpen(fmt.Sprintf("down-%d.invalid", i)) {
				open++
			}
		}
		if open < 900 || open > 1024 {
			t.Errorf("%d of 1,100 open breakers were kept, want most and at most 1,024", open)
		}
	})
}

func TestConfiguredLimitsArePerHostAndGivenOnesShared(t *testing.T) {
	cfg := limit.RateConfig{Limit: 1, Per: time.Hour, NoWait: true}
	shared, _ := limit.NewRate(cfg)
	for _, c := range []struct {
		preset    builder.Preset
		otherHost report.Class
	}{
		{builder.Preset{RateLimit: &cfg}, ""},
		{builder.Preset{Limiters: []limit.Limiter{shared}}, report.Rejected},
	} {
		rt := newTransport(t, byName, c.preset)
		first := get(t, rt, "http://a.invalid")
		again, other := send(t, rt, newRequest(t, "POST", "http://a.invalid", nil)), get(t, rt, "http://b.invalid")
		if first.err != nil || report.ClassOf(again.err) != report.Rejected || report.ClassOf(other.err) != c.otherHost {
			t.Errorf("first %v; again %v; other host %v", first.err, again.err, other.err)
		}
	}
}

func TestABusyHostKeepsItsConcurrencyLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rt := newTransport(t, script(step{status: 200, after: time.Hour}, step{status: 200}),
			builder.Preset{ConcurrencyLimit: &limit.ConcurrencyConfig{Max: 1, NoWait: true}})
		var wg sync.WaitGroup
		defer wg.Wait()
		wg.Go(func() { get(t, rt, address) })
		synctest.Wait()
		for i := range 2100 {
			get(t, rt, fmt.Sprintf("http://%d.invalid", i))
		}
		if got := get(t, rt, address); report.ClassOf(got.err) != report.Rejected {
			t.Errorf("got %+v", got)
		}
	})
}

func TestEachHostHasItsOwnRetryBudget(t *testing.T) {
	base := script(step{status: 503})
	rt := newTransport(t, base, builder.Preset{Retry: twoRetries, RetryBudget: &retry.BudgetConfig{MinRetries: 1, Window: time.Hour}})
	for _, address := range []string{"http://a.invalid", "http://a.invalid", "http://b.invalid"} {
		get(t, rt, address)
	}
	base.wantCalls(t, 2+1+2)
}
