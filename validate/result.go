package validate

import (
	"fmt"
	"strings"

	"github.com/surecall/surecall/report"
)

// Result is a validator's answer. A failure always has a reason and a success
// never has one. The zero Result is a failure.
type Result struct {
	name  string
	fault *fault
	valid bool
}

type fault struct{ path, message string }

// Success returns the result of a validator that accepts the value.
func Success(name string) Result { return Result{name: name, valid: true} }

// Failure returns the result of a validator that rejects the value.
func Failure(name, reason string) Result {
	return Result{name: name, fault: &fault{message: reason}}
}

// Valid reports whether the value was accepted.
func (r Result) Valid() bool { return r.valid }

// ValidatorName returns the name of the validator that gave this result.
func (r Result) ValidatorName() string { return r.name }

// Reason says why the value was rejected, after the path if there is one.
// It is "" for a success.
func (r Result) Reason() string {
	if r.valid {
		return ""
	}
	message := "the validator gave no reason"
	if r.fault != nil && strings.TrimSpace(r.fault.message) != "" {
		message = r.fault.message
	}
	if path := r.Path(); path != "" {
		return path + ": " + message
	}
	return message
}

// Path returns the place of a failure inside the value, such as
// "items[2].quantity", or "" if it concerns the whole value.
func (r Result) Path() string {
	if r.fault == nil {
		return ""
	}
	return r.fault.path
}

// At returns a failure whose path starts with prefix, which is a field's name,
// an index in brackets or a longer path. A success is returned as it is.
func (r Result) At(prefix string) Result {
	if r.valid || prefix == "" {
		return r
	}
	var moved fault
	if r.fault != nil {
		moved = *r.fault
	}
	if moved.path != "" && moved.path[0] != '[' {
		prefix += "."
	}
	moved.path = prefix + moved.path
	r.fault = &moved
	return r
}

// Err returns nil for a success and a [*FailedError] for a failure.
func (r Result) Err() error {
	if r.valid {
		return nil
	}
	return &FailedError{ValidatorName: r.name, Reason: r.Reason(), Path: r.Path()}
}

// String returns the validator's name and its outcome.
func (r Result) String() string {
	if r.valid {
		return r.name + ": valid"
	}
	return r.name + ": " + r.Reason()
}

// FailedError says that a validator rejected a value.
type FailedError struct {
	ValidatorName string
	Reason        string // starts with Path, if there is one
	Path          string
}

func (e *FailedError) Error() string {
	return fmt.Sprintf("validator %s failed: %s", e.ValidatorName, e.Reason)
}

// FailureClass returns [report.Validation].
func (e *FailedError) FailureClass() report.Class { return report.Validation }
