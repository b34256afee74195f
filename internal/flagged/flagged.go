// Package flagged tells a value that needs review from a failure.
package flagged

import (
	"fmt"
	"reflect"

	"github.com/surecall/surecall/validate"
)

// Usable reports whether a value comes with err: it is nil or exactly a
// [*validate.ReviewError].
func Usable(err error) bool {
	_, review := err.(*validate.ReviewError)
	return err == nil || review
}

// Receive vets a non-nil error that user code returned beside value. After
// the habitual "return zero, err" the flags would be pinned on a value that
// nobody produced, so that becomes a failure of class review.
func Receive[T any](value T, err error) error {
	review, ok := err.(*validate.ReviewError)
	switch {
	case !ok:
		return err
	case review == nil:
		review = new(validate.ReviewError)
	case isZero(value) && !standsFor(value, review.Value):
		return fmt.Errorf("a flagged value was dropped on its way: %w", err)
	}
	if len(review.Flags) == 0 {
		return &validate.ReviewError{Value: value, Flags: []validate.Result{validate.Failure("review", "flagged by the operation")}}
	}
	return &validate.ReviewError{Value: value, Flags: review.Flags}
}

// standsFor reports whether a zero can be the value that was flagged.
func standsFor(zero, flagged any) bool {
	return flagged == nil || isZero(flagged) && reflect.TypeOf(zero) == reflect.TypeOf(flagged)
}

func isZero(value any) bool { return value == nil || reflect.ValueOf(value).IsZero() }
