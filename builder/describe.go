package builder

import (
	"fmt"
	"strings"
)

// String describes what the executor does, one policy to a line, from the
// outermost to the innermost.
func (e *Executor[In, T]) String() string {
	var b strings.Builder
	b.WriteString(e.name)
	if e.preset != "" {
		fmt.Fprintf(&b, " (preset %s)", e.preset)
	}
	line := func(on bool, policy string, setting any) {
		if on {
			fmt.Fprintf(&b, "\n  %-14s %v", policy, setting)
		}
	}
	line(e.idempotency != nil, "idempotency", e.idempotency)
	line(e.totalTimeout > 0, "total timeout", e.totalTimeout)
	line(e.retry.Retries > 0 || len(e.retry.Classes) > 0, "retry", e.retry)
	line(e.hedge != nil, "hedge", e.hedge)
	line(e.breaker != nil, "breaker", e.breaker)
	for _, limiter := range e.limiters {
		line(true, "limit", limiter)
	}
	line(e.primary.Timeout > 0, "timeout", e.primary.Timeout)
	line(e.validates, "validation", e.policy.Name())
	for _, evidence := range e.evidence {
		line(true, "evidence", evidence.Name())
	}
	for _, c := range e.chain.Candidates {
		line(c.Timeout == 0, "fallback", c.Name)
		line(c.Timeout > 0, "fallback", fmt.Sprintf("%s, timeout %v", c.Name, c.Timeout))
	}
	for _, check := range e.checks {
		line(true, "check", check.Name())
	}
	line(len(e.sinks) > 0, "sinks", len(e.sinks))
	line(len(e.hooks) > 0, "failure hooks", len(e.hooks))
	return b.String()
}
