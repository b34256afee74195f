package soak_test

import (
	"testing"

	"github.com/surecall/surecall/report"
)

// checkSums compares the library's counters with each other and with the tally.
func (c *client) checkSums(t *testing.T, calls int64) {
	equal := func(what string, got, want int64) {
		if got != want {
			t.Errorf("%s: %d, want %d", what, got, want)
		}
	}
	outer, inner := c.outer.Count, c.inner.Count
	equal("calls made", c.tally.count("call"), calls)
	equal("operations started", outer(report.OperationStarted), calls)
	equal("operations that succeeded", outer(report.OperationSucceeded), c.tally.count("value"))
	for _, class := range report.Classes() {
		equal("operations that failed with "+string(class), c.outer.ByClass(report.OperationFailed)[class], c.tally.count("failed: "+string(class)))
		if class != report.Canceled && class != report.Review { // hooks skip a hedge's losers, and also get flags
			equal("hook calls for "+string(class), c.tally.count("hook: "+string(class)), c.outer.ByClass(report.AttemptFailed)[class])
		}
	}
	equal("fallbacks ended", outer(report.FallbackSucceeded)+outer(report.FallbackFailed), outer(report.FallbackStarted))
	equal("round trips started", inner(report.OperationStarted), c.tally.count("operation ran"))
	for name, count := range map[string]func(report.EventKind) int64{"executor": outer, "transport": inner} {
		equal(name+"'s operations ended", count(report.OperationSucceeded)+count(report.OperationFailed), count(report.OperationStarted))
		equal(name+"'s attempts ended", count(report.AttemptSucceeded)+count(report.AttemptFailed), count(report.AttemptStarted))
		causes := count(report.OperationStarted) + count(report.RetryScheduled) + count(report.HedgeStarted) + count(report.FallbackStarted)
		if attempts := count(report.AttemptStarted); attempts > causes {
			t.Errorf("the %s made %d attempts, and had cause for %d", name, attempts, causes)
		}
	}
}

// checkEverythingFired keeps the run from passing because little happened in it.
func (c *client) checkEverythingFired(t *testing.T) {
	happened := []string{
		"failed: canceled", "flag: rush", "flag: estimated", "flag on a shared value", "discarded value",
		"hook: provider", "hook: rate_limited", "hook: request", "hook: parse", "hook: validation", "hook: semantic", "hook: unverified",
		timedOut("transport", headerTimeout), timedOut("quote", callTimeout), timedOut("quote", totalTimeout),
	}
	for _, o := range odds {
		happened = append(happened, string(o.fault))
	}
	for _, what := range happened {
		if c.tally.count(what) == 0 {
			t.Errorf("never happened: %s", what)
		}
	}

	both := []report.EventKind{
		report.RetryScheduled, report.RetryBudgetSpent, report.HedgeStarted, report.RateLimitDetected,
		report.RateLimitExceeded, report.BreakerStateChanged, report.BreakerRejected,
	}
	for _, kind := range append(both, report.LimitWaited, report.LimitRejected, report.FallbackSucceeded, report.IdempotencyJoined, report.IdempotencyReplayed) {
		t.Logf("%-30s executor %7d, transport %7d", kind, c.outer.Count(kind), c.inner.Count(kind))
		if c.outer.Count(kind) == 0 {
			t.Errorf("the executor never emitted %s", kind)
		}
	}
	for _, kind := range both {
		if c.inner.Count(kind) == 0 {
			t.Errorf("the transport never emitted %s", kind)
		}
	}

	calls, values, direct := c.tally.count("call"), c.tally.count("value"), c.tally.count("value from the primary")
	if values < calls*8/10 || direct < calls/2 {
		t.Errorf("of %d calls, only %d gave a value, %d of them from the primary", calls, values, direct)
	}
}
