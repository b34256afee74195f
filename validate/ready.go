package validate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// NotBlank returns the validator "not_blank", which rejects a string of nothing
// but white space and invisible characters.
func NotBlank() Validator[string] {
	visible := func(r rune) bool {
		return !unicode.IsSpace(r) && !unicode.IsControl(r) && (r < utf8.RuneSelf || !unicode.Is(unicode.Cf, r))
	}
	return New("not_blank", func(s string) bool { return strings.ContainsFunc(s, visible) }, "must not be blank")
}

// Length returns the validator "length", which accepts a string of least to
// most Unicode code points.
func Length(least, most int) Validator[string] {
	require(0 <= least && least <= most, "Length", "the bounds must be in order and not negative")
	return New("length", func(s string) bool {
		n := utf8.RuneCountInString(s)
		return least <= n && n <= most
	}, fmt.Sprintf("must have %d to %d characters", least, most))
}

// Count returns the validator "count", which accepts a slice of least to most
// members.
func Count[E any](least, most int) Validator[[]E] {
	require(0 <= least && least <= most, "Count", "the bounds must be in order and not negative")
	return New("count", func(s []E) bool { return least <= len(s) && len(s) <= most },
		fmt.Sprintf("must have %d to %d members", least, most))
}

// Range returns the validator "range", which accepts least, most and what lies
// between them. It rejects NaN.
func Range[T cmp.Ordered](least, most T) Validator[T] {
	require(least <= most, "Range", "the bounds must be in order")
	return New("range", func(v T) bool { return least <= v && v <= most },
		fmt.Sprintf("must be from %v to %v", least, most))
}

// Pattern returns the validator "pattern", which accepts a string that matches
// the regular expression as a whole.
func Pattern(expr string) Validator[string] {
	re, err := regexp.Compile(expr)
	require(err == nil, "Pattern", fmt.Sprintf("%v; see package regexp/syntax", err))
	re.Longest() // so that a match of the whole string is found if there is one
	return New("pattern", func(s string) bool {
		at := re.FindStringIndex(s)
		return at != nil && at[0] == 0 && at[1] == len(s)
	}, "must match "+expr)
}

// OneOf returns the validator "one_of", which accepts only the given values.
func OneOf[T comparable](allowed ...T) Validator[T] {
	require(len(allowed) > 0, "OneOf", "there is no value; pass at least one")
	allowed = slices.Clone(allowed)
	return New("one_of", func(v T) bool { return slices.Contains(allowed, v) },
		fmt.Sprintf("must be one of %v", allowed))
}

// Unique returns the validator "unique", which rejects a slice that holds a
// member twice.
func Unique[E comparable]() Validator[[]E] {
	const name = "unique"
	return &function[[]E]{name, func(members []E) (result Result) {
		// An interface type counts as comparable, yet may hold a map or a slice.
		defer func() {
			if recover() != nil {
				result = Failure(name, "holds members that cannot be compared")
			}
		}()
		seen := make(map[E]int, len(members))
		for i, member := range members {
			if first, ok := seen[member]; ok {
				return Failure(name, "repeats "+index(first)).At(index(i))
			}
			seen[member] = i
		}
		return Success(name)
	}}
}
