package report

import (
	"slices"
	"time"
)

// StopReason says why an execution made no further retry.
type StopReason string

// The reasons to stop retrying.
const (
	StopExhausted      StopReason = "retries_exhausted" // none were left, or none were allowed
	StopNotRetryable   StopReason = "not_retryable"     // the class or the policy's predicate said no
	StopPermanent      StopReason = "permanent"         // the error said that a retry cannot help
	StopMaxWait        StopReason = "max_wait"          // the provider's delay was too long
	StopDeadline       StopReason = "deadline"          // too little time was left
	StopBudget         StopReason = "budget"            // the retry budget was spent
	StopCanceled       StopReason = "canceled"          // the caller gave up
	StopUnknownOutcome StopReason = "unknown_outcome"   // the call may have taken effect
)

// Idempotency says where the result of an execution with an idempotency key
// came from.
type Idempotency string

// The sources of a result.
const (
	Executed Idempotency = "executed" // this call ran the operation
	Joined   Idempotency = "joined"   // it waited for another call with the same key
	Replayed Idempotency = "replayed" // it got a stored result
)

// Report describes one execution.
type Report struct {
	Operation   string
	Status      Status
	StartedAt   time.Time
	Duration    time.Duration
	Class       Class       // the final cause's; "" unless the execution failed
	StopReason  StopReason  // "" if the operation itself gave the value
	Idempotency Idempotency // "" without an idempotency policy

	// Reports are returned by value, and most hold one plain success, which is
	// kept inline in little room. Any other attempts are entries.
	count   int
	only    success
	entries []entry
	checks  []Verdict
}

// SetChecks sets the outcomes of the checks. It is for executors: the report
// keeps the slice and never changes it.
func (r *Report) SetChecks(checks []Verdict) { r.checks = checks }

// Attempts returns a copy of the attempts, in the order of their numbers.
func (r Report) Attempts() []Attempt {
	if r.count == 0 {
		return nil
	}
	attempts := make([]Attempt, r.count)
	for i := range attempts {
		attempts[i] = r.attempt(i)
	}
	return attempts
}

// AttemptCount returns the number of attempts, with hedges and fallbacks.
func (r Report) AttemptCount() int { return r.count }

// RetryCount returns the number of retries, without hedges and fallbacks.
func (r Report) RetryCount() int {
	retries := 0
	for i := 1; i < r.count; i++ {
		if a := r.attempt(i); a.Fallback == "" && !a.Hedge {
			retries++
		}
	}
	return retries
}

// Accepted returns the attempt that gave the value, if one did.
func (r Report) Accepted() (Attempt, bool) {
	for i := range r.count {
		if a := r.attempt(i); a.Status == Succeeded {
			return a, true
		}
	}
	return Attempt{}, false
}

// Validation returns the last validation that ran: that of the accepted value,
// if there is one. The boolean is false if no validator ran.
func (r Report) Validation() (Verdict, bool) {
	var last Verdict
	for i := range r.count {
		a := r.attempt(i)
		if a.Validation.Name != "" {
			last = a.Validation
		}
		if a.Status == Succeeded {
			break
		}
	}
	return last, last.Name != ""
}

// Checks returns the flags that came with the value, then each of the
// executor's checks with its outcome.
func (r Report) Checks() []Verdict { return slices.Clone(r.checks) }

// Usage returns the tokens that all attempts used.
func (r Report) Usage() Usage {
	var total Usage
	for i := range r.count {
		total = total.Add(r.attempt(i).Usage())
	}
	return total
}
