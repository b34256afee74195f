package validate

import "strconv"

// For lets a validator of any value serve as a validator of T.
func For[T any](v Validator[any]) Validator[T] {
	require(v != nil, "For", "the validator is nil; check the error that came with it")
	return &function[T]{v.Name(), func(value T) Result { return v.Validate(value) }}
}

// Field applies validators to the part of a value that get returns, and puts
// name in the path of a failure.
func Field[T, F any](name string, get func(T) F, validators ...Validator[F]) Validator[T] {
	requireName("Field", name)
	require(get != nil, "Field", "the getter is nil; pass a func that returns the field")
	policy := policyOf("Field", validators)
	return &function[T]{policy.Name(), func(value T) Result {
		return policy.Validate(get(value)).At(name)
	}}
}

// Each applies validators to every member of a slice, stops at the first
// failure and puts its index in the path. An empty slice is valid.
func Each[E any](validators ...Validator[E]) Validator[[]E] {
	policy := policyOf("Each", validators)
	name := policy.Name()
	return &function[[]E]{name, func(members []E) Result {
		result := Success(name)
		for i := range members {
			if result = policy.Validate(members[i]); !result.valid {
				return result.At(index(i))
			}
		}
		return result
	}}
}

func index(i int) string { return "[" + strconv.Itoa(i) + "]" }
