package breaker

import (
	"time"

	"github.com/surecall/surecall/report"
)

// State says whether a breaker lets calls through.
type State string

// The states of a breaker.
const (
	Closed   State = "closed"    // calls go through
	Open     State = "open"      // calls are refused
	HalfOpen State = "half_open" // only probes go through
)

// A Change is a move from one state to another.
type Change struct {
	Name     string // of the breaker
	From, To State
}

// A Snapshot is a breaker's state at one moment. Its counts are those of a
// closed breaker, and start from zero each time it closes.
type Snapshot struct {
	Name  string `json:"name"`
	State State  `json:"state"`
	// Forced is set from [Breaker.ForceOpen] until [Breaker.Reset].
	Forced bool `json:"forced"`
	// RetryAt is when an open breaker will admit a probe; zero if it is forced.
	RetryAt             time.Time `json:"retry_at,omitzero"`
	ConsecutiveFailures int       `json:"consecutive_failures"`
	// Calls, Failures and SlowCalls count the window, if a rate is configured.
	Calls     int `json:"calls"`
	Failures  int `json:"failures"`
	SlowCalls int `json:"slow_calls"`
}

// OpenError is the refusal of a breaker that is open, or half open with all
// its probes out. Calls refused in the same state share one; do not change it.
type OpenError struct {
	Name string
	// RetryAt is when the breaker admits a probe. It is zero when that is not
	// known, because the breaker was forced open or is already probing.
	RetryAt time.Time
}

// Error names the breaker.
func (e *OpenError) Error() string { return label(e.Name) + " is open" }

// FailureClass returns [report.CircuitOpen].
func (e *OpenError) FailureClass() report.Class { return report.CircuitOpen }
