package validate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/timeout"
)

// Evidence compares a value with its input or with an outside source.
type Evidence[In, T any] struct {
	name    string
	timeout time.Duration
	verify  func(context.Context, In, T) error
}

// NewEvidence returns evidence with a timeout of 30 seconds. verify returns nil
// if the value is confirmed, [Contradicted] if it is wrong, and any other error
// if it could not tell.
func NewEvidence[In, T any](name string, verify func(ctx context.Context, in In, value T) error) Evidence[In, T] {
	requireName("NewEvidence", name)
	require(verify != nil, "NewEvidence", "the function is nil; pass a func that returns nil for a confirmed value")
	return Evidence[In, T]{name: name, timeout: 30 * time.Second, verify: verify}
}

// WithTimeout returns a copy of e that gives each try d.
func (e Evidence[In, T]) WithTimeout(d time.Duration) Evidence[In, T] {
	require(d > 0, "Evidence.WithTimeout", "the timeout must be positive")
	e.timeout = d
	return e
}

// Name returns the name given to [NewEvidence].
func (e Evidence[In, T]) Name() string { return e.name }

// Verify runs the evidence once. It returns nil, an [*EvidenceError], or the
// result of [timeout.Interrupted] if ctx ended before there was an answer.
func (e Evidence[In, T]) Verify(ctx context.Context, in In, value T) error {
	_, err := timeout.Do(ctx, e.timeout, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, e.verify(ctx, in, value)
	})
	if err == nil {
		return nil
	}
	// What a lookup's own evidence contradicts is the lookup's value, not this one.
	inner, nested := errors.AsType[*EvidenceError](err)
	if reason, ok := errors.AsType[contradictionError](err); ok && (!nested || err == inner) {
		return &EvidenceError{EvidenceName: e.name, Contradicted: true, Err: reason}
	}
	if stop := timeout.Interrupted(ctx, err); stop != nil {
		return stop
	}
	return &EvidenceError{EvidenceName: e.name, Err: err}
}

// Contradicted returns the error with which evidence says that a value is
// wrong. The reason is printed in reports, so it should not quote the value.
func Contradicted(reason string) error { return contradictionError(reason) }

type contradictionError string

func (c contradictionError) Error() string            { return string(c) }
func (contradictionError) FailureClass() report.Class { return report.Semantic }

// EvidenceError says that evidence did not confirm a value.
type EvidenceError struct {
	EvidenceName string
	Contradicted bool // false if the evidence could not be checked
	Err          error
}

func (e *EvidenceError) Error() string {
	outcome := "could not be checked"
	if e.Contradicted {
		outcome = "contradicts the value"
	}
	return fmt.Sprintf("evidence %s %s: %s", e.EvidenceName, outcome, report.ErrorText(e.Err))
}

// Unwrap returns the error that the evidence gave.
func (e *EvidenceError) Unwrap() error { return e.Err }

// FailureClass returns [report.Semantic] or [report.Unverified].
func (e *EvidenceError) FailureClass() report.Class {
	if e.Contradicted {
		return report.Semantic
	}
	return report.Unverified
}

// Bundle holds the rules for one type, so that a team can publish them as one
// value.
type Bundle[In, T any] struct {
	Validators []Validator[T]
	Checks     []Validator[T]
	Evidence   []Evidence[In, T]
}
