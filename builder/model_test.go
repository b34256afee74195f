package builder_test

import (
	"fmt"
	"time"

	"github.com/surecall/surecall/report"
)

// An outcome is what one call of the operation or of a fallback does.
type outcome string

const (
	good         outcome = "good"
	invalid      outcome = "invalid"      // fails the validator
	suspicious   outcome = "suspicious"   // fails the check
	preflagged   outcome = "preflagged"   // comes with a ReviewError
	wrong        outcome = "wrong"        // is contradicted by the evidence
	unverifiable outcome = "unverifiable" // makes the evidence fail
	down         outcome = "down"
	gone         outcome = "gone" // permanent
	badKey       outcome = "bad key"
	declined     outcome = "declined"
	throttled    outcome = "throttled"
	throttledFar outcome = "throttled far" // for longer than MaxWait
	stalls       outcome = "stalls"        // for stallTime, or until its timeout
	abandoned    outcome = "abandoned"     // the caller cancels during the call
)

const (
	attemptTimeout = 100 * time.Millisecond
	stallTime      = time.Second
	throttleTime   = 200 * time.Millisecond
	recoveryTime   = 155 * time.Millisecond
)

type settings struct {
	Retries, ThrottleRetries, Threshold, Fallbacks int
	Backoff                                        time.Duration
	Timeout, Validation, Evidence, Check           bool
	RefusalFallsBack, Listen, UseDo                bool
}

// A trace is all that can be seen of one execution.
type trace struct {
	Calls, Attempts, Flags, Events []string
	Value                          string
	Class                          report.Class
	Stop                           report.StopReason
	Retries                        int
	Took                           time.Duration
}

// model is the executor as its documentation describes it, in the plainest code.
type model struct {
	settings
	next func() outcome

	now, openUntil time.Duration
	streak         int
	state          string

	trace
}

func (m *model) event(format string, args ...any) {
	m.Events = append(m.Events, fmt.Sprintf(format, args...))
}

func (m *model) run() trace {
	m.trace = trace{}
	start := m.now
	m.event("operation.started")
	got, class := m.primary()
	for i := 0; i < m.Fallbacks && m.fallsBack(class); i++ {
		name := fmt.Sprint("spare", i)
		m.event("fallback.started %s", name)
		if got, class = m.attempt(name); class == "" {
			m.event("fallback.succeeded %s", name)
		} else {
			m.event("fallback.failed %s", name)
		}
	}
	if m.Class, m.Took = class, m.now-start; class != "" {
		m.event("operation.failed")
		return m.trace
	}
	m.Value = string(got)
	if got == preflagged || got == suspicious && m.Check {
		m.Flags = []string{string(got)}
		m.event("check.failed")
	}
	m.event("operation.succeeded")
	return m.trace
}

func (m *model) fallsBack(class report.Class) bool {
	if class == report.Refusal {
		return m.RefusalFallsBack
	}
	return class != "" && class != report.Canceled && class != report.Unverified
}

func (m *model) primary() (outcome, report.Class) {
	left, throttleLeft := m.settings.Retries, m.ThrottleRetries
	for {
		got, class := m.attempt("")
		counter, wait := &left, m.Backoff
		if class == report.RateLimited {
			if wait = throttleTime; m.ThrottleRetries > 0 {
				counter = &throttleLeft
			}
		}
		switch {
		case class == "":
			return got, class
		case class == report.Canceled:
			m.Stop = report.StopCanceled
		case got == gone:
			m.Stop = report.StopPermanent
		case !transient(class):
			m.Stop = report.StopNotRetryable
		case *counter == 0:
			m.Stop = report.StopExhausted
		case got == throttledFar:
			m.Stop = report.StopMaxWait
			m.event("rate_limit.wait_exceeded")
		}
		if m.Stop != "" {
			return got, class
		}
		m.event("retry.scheduled")
		*counter--
		m.trace.Retries++
		m.now += wait
	}
}

func transient(class report.Class) bool {
	return class == report.Provider || class == report.RateLimited || class == report.Timeout || class == report.Validation
}

func (m *model) attempt(name string) (got outcome, class report.Class) {
	m.event("attempt.started %s", name)
	guarded := name == "" && m.Threshold > 0
	if guarded && m.state == "open" && m.now >= m.openUntil {
		m.move("half_open")
	}
	if guarded && m.state == "open" {
		m.event("circuit_breaker.rejected")
		class = report.CircuitOpen
	} else {
		got = m.next()
		m.Calls = append(m.Calls, name)
		class = m.judge(name, got)
	}
	switch {
	case guarded && class == "":
		m.streak = 0
		m.move("closed")
	case guarded && transient(class):
		if m.streak++; m.state == "half_open" || m.streak >= m.Threshold {
			m.openUntil = m.now + recoveryTime
			m.move("open")
		}
	}
	if class == "" {
		m.event("attempt.succeeded %s", name)
	} else {
		m.event("attempt.failed %s", name)
	}
	if class == report.RateLimited {
		m.event("rate_limit.detected %s", name)
	}
	m.Attempts = append(m.Attempts, name+":"+string(class))
	return got, class
}

func (m *model) move(state string) {
	if m.state != state {
		m.state = state
		m.event("circuit_breaker.state_changed %s", state)
	}
}

func (m *model) judge(name string, got outcome) report.Class {
	switch got {
	case down, gone:
		return report.Provider
	case badKey:
		return report.Request
	case declined:
		return report.Refusal
	case throttled, throttledFar:
		return report.RateLimited
	case abandoned:
		return report.Canceled
	case stalls:
		if m.Timeout {
			m.now += attemptTimeout
			return report.Timeout
		}
		m.now += stallTime
	}
	if m.Validation && got == invalid {
		m.event("validation.failed %s", name)
		return report.Validation
	} else if m.Validation {
		m.event("validation.succeeded %s", name)
	}
	switch {
	case m.Evidence && got == wrong:
		m.event("evidence.failed %s", name)
		return report.Semantic
	case m.Evidence && got == unverifiable:
		for range m.settings.Retries + 1 {
			m.event("evidence.failed %s", name)
		}
		m.now += time.Duration(m.settings.Retries) * m.Backoff
		return report.Unverified
	case m.Evidence:
		m.event("evidence.succeeded %s", name)
	}
	return ""
}
