package validate

import (
	"slices"
	"strings"

	"github.com/surecall/surecall/report"
)

// Validator decides whether a value of type T is usable. It must be safe for
// concurrent use, leave the value unchanged and do no I/O.
type Validator[T any] interface {
	Name() string
	Validate(T) Result
}

// New returns a validator that fails with message when ok returns false.
func New[T any](name string, ok func(T) bool, message string) Validator[T] {
	requireName("New", name)
	require(ok != nil, "New", "the predicate is nil; pass a func that reports whether a value is usable")
	require(strings.TrimSpace(message) != "", "New", "the message is blank; say what is wrong with a value that fails")
	return &predicate[T]{ok: ok, failure: Failure(name, message)}
}

type predicate[T any] struct {
	ok      func(T) bool
	failure Result
}

func (p *predicate[T]) Name() string { return p.failure.name }

func (p *predicate[T]) Validate(v T) Result {
	if p.ok(v) {
		return Success(p.failure.name)
	}
	return p.failure
}

// Func returns a validator that fails with the message of check's error. That
// message is printed in reports, so it should not quote the value.
func Func[T any](name string, check func(T) error) Validator[T] {
	requireName("Func", name)
	require(check != nil, "Func", "the function is nil; pass a func that returns nil for a usable value")
	return &function[T]{name, func(v T) Result {
		if err := check(v); err != nil {
			return Failure(name, report.ErrorText(err))
		}
		return Success(name)
	}}
}

// Named returns v under another name, which all its results carry.
func Named[T any](name string, v Validator[T]) Validator[T] {
	requireName("Named", name)
	require(v != nil, "Named", "the validator is nil")
	return &function[T]{name, func(value T) Result {
		result := v.Validate(value)
		result.name = name
		return result
	}}
}

type function[T any] struct {
	name     string
	validate func(T) Result
}

func (f *function[T]) Name() string        { return f.name }
func (f *function[T]) Validate(v T) Result { return f.validate(v) }

// Policy is a validator made of others. The zero Policy rejects every value.
type Policy[T any] struct{ validators []Validator[T] }

// NewPolicy returns a policy of at least one validator.
func NewPolicy[T any](validators ...Validator[T]) Policy[T] {
	return policyOf("NewPolicy", validators)
}

func policyOf[T any](caller string, validators []Validator[T]) Policy[T] {
	require(len(validators) > 0, caller, "there is no validator; pass at least one")
	for _, v := range validators {
		require(v != nil, caller, "a validator is nil; leave it out, or check the error that came with it")
	}
	return Policy[T]{slices.Clone(validators)}
}

// Name returns the names of the policy's validators.
func (p Policy[T]) Name() string {
	names := make([]string, len(p.validators))
	for i, v := range p.validators {
		names[i] = v.Name()
	}
	return strings.Join(names, ", ")
}

// Validate runs the validators in order. It returns the first failure, or else
// the last success.
func (p Policy[T]) Validate(value T) (result Result) {
	for _, v := range p.validators {
		result = v.Validate(value)
		if result.name == "" {
			result.name = v.Name()
		}
		if !result.valid {
			break
		}
	}
	return result
}

func require(ok bool, caller, remedy string) {
	if !ok {
		panic("validate." + caller + ": " + remedy)
	}
}

func requireName(caller, name string) {
	require(strings.TrimSpace(name) != "", caller, `the name is blank; give one for reports, such as "total_not_negative"`)
}
