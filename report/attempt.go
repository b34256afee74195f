package report

import "time"

// Status says how an execution or an attempt ended.
type Status string

// The statuses.
const (
	Succeeded   Status = "succeeded"
	NeedsReview Status = "needs_review" // executions only: there is a value, but it is flagged
	Failed      Status = "failed"
	Discarded   Status = "discarded" // attempts only: it succeeded after a hedge had won
)

// Verdict is the outcome of a validator or a check.
type Verdict struct {
	Name   string `json:"name"`
	Valid  bool   `json:"valid"`
	Reason string `json:"reason,omitempty"` // set if and only if Valid is false
}

// Attempt is one try of the operation or of a fallback. A try that a breaker
// or a limit turned away is an attempt too.
type Attempt struct {
	Number    int // from 1, over the whole execution
	Status    Status
	StartedAt time.Time
	Duration  time.Duration
	Class     Class // "" unless the attempt failed
	Err       error
	Fallback  string // the candidate's name; "" for the operation itself

	// Validation is the last validator that ran. Its Name is "" if none did.
	Validation Verdict
	// Calls lists the requests to models, in order.
	Calls []ModelCall
	// LimitWait is the part of Duration spent waiting for limits.
	LimitWait time.Duration

	// Hedge marks an attempt that started while an earlier one was running.
	Hedge bool
	// LocalState marks an attempt for which a shared breaker or limit could
	// not reach its store and decided from what this process knows.
	LocalState bool
	// Unmeasured marks the first attempt of an executor's Do when nothing was
	// listening. Its Duration and Calls are unknown, and StartedAt is its end.
	Unmeasured bool

	reply *string // a pointer, so that no fmt verb prints the text
}

// RawReply returns the model's last reply in this attempt, or "".
func (a Attempt) RawReply() string {
	if a.reply != nil {
		return *a.reply
	}
	return RawReplyOf(a.Err)
}

// SetRawReply keeps a model's reply for [Attempt.RawReply]. It is for executors.
func (a *Attempt) SetRawReply(reply string) { a.reply = &reply }

// Usage returns the tokens that the attempt used.
func (a Attempt) Usage() Usage {
	var total Usage
	for _, call := range a.Calls {
		total = total.Add(call.Usage)
	}
	return total
}

// Failure is what a failure hook is told of a failed or flagged attempt. Unlike
// a report it holds the user's data, so take care where it is written.
type Failure[In, T any] struct {
	Operation string
	Attempt   int    // the attempt's number
	Fallback  string // the candidate's name; "" for the operation itself
	Input     In
	Value     T // the value that was rejected or flagged, if HasValue
	HasValue  bool
	RawReply  string // the model's reply, if there was one
	Class     Class  // Review for a flagged value
	Err       error
}
