package idempotency

import (
	"cmp"
	"errors"

	"github.com/surecall/surecall/report"
)

// Match these errors with [errors.Is]. None of them quotes a key or a value.
var (
	// ErrEmptyKey means that [Policy.Key] returned "". Its class is request.
	ErrEmptyKey error = &keyError{text: "the key is empty", class: report.Request}

	// ErrMismatch means that the key is in use for another input. Its class is request.
	ErrMismatch error = &keyError{text: "the key was used with a different input", class: report.Request}

	// ErrReentry means that an execution asked for its own key, and would have
	// waited for itself. Its class is request.
	ErrReentry error = &keyError{text: "the operation re-entered its own key", class: report.Request}

	// ErrUnknownOutcome means that a call under the key may have taken effect.
	// For the callers of that execution it accompanies the failure, which keeps
	// its class; for later callers its class is rejected. An operation can wrap
	// it to say that its own outcome is unknown.
	ErrUnknownOutcome error = unknownOutcomeError{}

	// ErrUnavailable means that the store is down or full, or that its record
	// cannot be read, and the operation was not run. Its class is rejected.
	ErrUnavailable error = &keyError{text: "the store cannot serve the key", class: report.Rejected}

	// ErrRunning is the refusal to release a key whose execution is running.
	ErrRunning error = &keyError{text: "the key's execution is still running", class: report.Rejected}

	// ErrClaimLost is a store's refusal of a write by a former owner of the key.
	ErrClaimLost error = &keyError{text: "the key has passed to another owner", class: report.Rejected}
)

var (
	errHeld = &keyError{
		text:  "the outcome of a call under this key is unknown, so it is not run again until the key expires or is released (if a second call is harmless, set Policy.Repeatable)",
		class: report.Rejected, kind: ErrUnknownOutcome,
	}
	errPanicked        = errors.New("idempotency: the execution that this call joined panicked")
	errUnreadableInput = &keyError{text: "the input has no fingerprint", class: report.Request}
)

// unknownOutcomeError has no class, so that a failure that wraps it keeps its own.
type unknownOutcomeError struct{}

func (unknownOutcomeError) Error() string        { return "idempotency: the outcome is unknown" }
func (unknownOutcomeError) OutcomeUnknown() bool { return true }

// A keyError is one of the errors above, or an occurrence of one with its cause.
type keyError struct {
	text  string
	class report.Class
	kind  error
	cause error
}

// because returns an error that matches kind and wraps cause.
func because(kind error, detail string, cause error) *keyError {
	k := kind.(*keyError)
	return &keyError{text: k.text + ": " + detail, class: k.class, kind: cmp.Or(k.kind, kind), cause: cause}
}

func unavailable(cause error) error {
	return because(ErrUnavailable, report.ErrorText(cause), cause)
}

// held marks the failure of an execution whose key stays refused.
func held(cause error) error {
	e := because(errHeld, report.ErrorText(cause), cause)
	e.class = report.ClassOf(cause)
	return e
}

func (e *keyError) Error() string              { return "idempotency: " + e.text }
func (e *keyError) Is(target error) bool       { return target == e.kind }
func (e *keyError) Unwrap() error              { return e.cause }
func (e *keyError) FailureClass() report.Class { return e.class }
func (e *keyError) Permanent() bool            { return e.class == report.Request || e.OutcomeUnknown() }
func (e *keyError) OutcomeUnknown() bool {
	return e.kind == ErrUnknownOutcome || e.kind == ErrClaimLost
}
