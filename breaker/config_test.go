package breaker_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/report"
)

func TestConfigNamesEveryMistake(t *testing.T) {
	for fields, cfg := range map[string]breaker.Config{
		"FailureThreshold SlowCall Window MinCalls RecoveryTimeout Probes": {
			FailureThreshold: -1, SlowCall: -1, Window: -1, MinCalls: -1, RecoveryTimeout: -1, Probes: -1,
		},
		"FailureRate SlowCallRate": {FailureRate: 50, SlowCall: 1, SlowCallRate: math.NaN()},
		"SlowCallRate":             {SlowCallRate: 0.5},
		"Window MinCalls":          {Window: time.Second, MinCalls: 5},
		"Ignore[1]":                {Ignore: []report.Class{report.Parse, "prase"}},
	} {
		_, err := breaker.New(cfg)
		if err == nil {
			t.Fatalf("no error for %s", fields)
		}
		var named []string
		for line := range strings.Lines(err.Error()) {
			named = append(named, strings.Fields(line)[1])
		}
		if got := strings.Join(named, " "); got != fields {
			t.Errorf("named %s, want %s:\n%v", got, fields, err)
		}
	}
}

func TestStringShowsEverySetting(t *testing.T) {
	ignore := []report.Class{report.Parse}
	b := newBreaker(t, breaker.Config{
		Name: "api", FailureThreshold: 3, FailureRate: 0.29, SlowCall: time.Second,
		RecordFailureOn: func(error) bool { return true }, Ignore: ignore,
	})
	ignore[0] = report.Timeout // the breaker has its own copy
	const want = `breaker "api" opens on 3 consecutive failure(s) or 29% failures or 50% calls of 1s or longer` +
		` among at least 10 calls in 1m0s, 1 probe(s) after 30s, own failure predicate, ignores [parse]`
	if got := b.String(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
