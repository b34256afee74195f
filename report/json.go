package report

import (
	"encoding/json"
	"time"
)

type metadataJSON struct {
	Performed bool    `json:"validation_performed"`
	Valid     *bool   `json:"validation_valid"`
	Name      *string `json:"validation_validator_name"`
	Reason    *string `json:"validation_reason"`
}

func metadataOf(v Verdict) metadataJSON {
	if v.Name == "" {
		return metadataJSON{}
	}
	return metadataJSON{Performed: true, Valid: &v.Valid, Name: &v.Name, Reason: orNull(v.Reason)}
}

func orNull[S ~string](s S) *S {
	if s == "" {
		return nil
	}
	return &s
}

// MarshalJSON implements [json.Marshaler].
func (r Report) MarshalJSON() ([]byte, error) {
	validation, _ := r.Validation()
	return json.Marshal(struct {
		Operation    string       `json:"operation_name"`
		Status       Status       `json:"status"`
		StartedAt    time.Time    `json:"started_at"`
		Duration     float64      `json:"duration_seconds"`
		AttemptCount int          `json:"attempt_count"`
		RetryCount   int          `json:"retry_count"`
		Class        *Class       `json:"failure_class"`
		StopReason   StopReason   `json:"stop_reason,omitempty"`
		Idempotency  Idempotency  `json:"idempotency,omitempty"`
		Usage        Usage        `json:"usage,omitzero"`
		Checks       []Verdict    `json:"checks,omitempty"`
		Attempts     []Attempt    `json:"attempts"`
		Metadata     metadataJSON `json:"metadata"`
	}{
		r.Operation, r.Status, r.StartedAt, r.Duration.Seconds(), r.count, r.RetryCount(),
		orNull(r.Class), r.StopReason, r.Idempotency, r.Usage(), r.checks,
		append([]Attempt{}, r.Attempts()...), metadataOf(validation),
	})
}

// MarshalJSON implements [json.Marshaler]. The raw reply is left out.
func (a Attempt) MarshalJSON() ([]byte, error) {
	var seconds *float64
	if !a.Unmeasured {
		seconds = new(a.Duration.Seconds())
	}
	return json.Marshal(struct {
		Number     int          `json:"attempt_number"`
		Status     Status       `json:"status"`
		StartedAt  time.Time    `json:"started_at"`
		Duration   *float64     `json:"duration_seconds"`
		Class      *Class       `json:"failure_class"`
		Error      *string      `json:"error"`
		Fallback   *string      `json:"fallback_candidate_name"`
		Hedge      bool         `json:"hedge,omitempty"`
		LimitWait  float64      `json:"limit_wait_seconds,omitempty"`
		LocalState bool         `json:"local_state,omitempty"`
		Usage      Usage        `json:"usage,omitzero"`
		Calls      []ModelCall  `json:"model_calls,omitempty"`
		Metadata   metadataJSON `json:"metadata"`
	}{
		a.Number, a.Status, a.StartedAt, seconds, orNull(a.Class), orNull(ErrorText(a.Err)), orNull(a.Fallback),
		a.Hedge, a.LimitWait.Seconds(), a.LocalState, a.Usage(), a.Calls, metadataOf(a.Validation),
	})
}

// MarshalJSON implements [json.Marshaler], with the names that [Event.LogValue] uses.
func (e Event) MarshalJSON() ([]byte, error) {
	members := map[string]any{"event": e.Kind, "time": e.Time}
	for _, attr := range e.attrs() {
		members[attr.Key] = attr.Value.Any()
	}
	return json.Marshal(members)
}
