package validate_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/validate"
)

type silent struct{}

func (silent) Name() string                    { return "silent" }
func (silent) Validate(string) validate.Result { return validate.Result{} }

func TestResults(t *testing.T) {
	never := validate.New("never", func(string) bool { panic("ran after a failure") }, "no")
	notNil := validate.New("not_nil", func(v any) bool { return v != nil }, "is nil")
	own := validate.Func("own", func(err error) error { return err })
	grid := validate.Field("rows", func(g [][]int) [][]int { return g }, validate.Each(validate.Each(validate.Range(0, 9))))
	for _, tc := range []struct {
		got  validate.Result
		want string
	}{
		{validate.Result{}, ": the validator gave no reason"},
		{validate.Failure("f", " ").At("").At("a"), "f: a: the validator gave no reason"},
		{validate.Success("s").At("a"), "s: valid"},
		{validate.Policy[int]{}.Validate(1), ": the validator gave no reason"},
		{validate.NewPolicy(validate.NotBlank(), never).Validate(""), "not_blank: must not be blank"},
		{validate.NewPolicy(validate.NotBlank(), validate.NewPolicy(validate.Length(1, 2))).Validate("a"), "length: valid"},
		{validate.NewPolicy[string](silent{}).Validate("a"), "silent: the validator gave no reason"},
		{validate.Named("mine", validate.NotBlank()).Validate(""), "mine: must not be blank"},
		{validate.For[error](notNil).Validate(nil), "not_nil: is nil"},
		{own.Validate(nil), "own: valid"},
		{own.Validate(errors.New("bad")), "own: bad"},
		{grid.Validate(nil), "range: valid"},
		{grid.Validate([][]int{{1}, {2, 10, 11}}), "range: rows[1][1]: must be from 0 to 9"},
		{validate.NotBlank().Validate(" \t\u00a0\u200b\ufeff\x00"), "not_blank: must not be blank"},
		{validate.Length(2, 2).Validate("小林"), "length: valid"},
		{validate.Length(2, 2).Validate("abc"), "length: must have 2 to 2 characters"},
		{validate.Count[int](1, 2).Validate(nil), "count: must have 1 to 2 members"},
		{validate.Range(0, math.Inf(1)).Validate(math.NaN()), "range: must be from 0 to +Inf"},
		{validate.Pattern(`a|ab`).Validate("ab"), "pattern: valid"},
		{validate.Pattern(`[A-Z]{3}`).Validate("USD\n"), "pattern: must match [A-Z]{3}"},
		{validate.Pattern(`[A-Z]{3}`).Validate("xUSD"), "pattern: must match [A-Z]{3}"},
		{validate.OneOf("a", "b").Validate("c"), "one_of: must be one of [a b]"},
		{validate.Unique[int]().Validate([]int{1, 2}), "unique: valid"},
		{validate.Unique[int]().Validate([]int{1, 2, 1}), "unique: [2]: repeats [0]"},
		{validate.Unique[any]().Validate([]any{[]int{}}), "unique: holds members that cannot be compared"},
	} {
		if got := tc.got.String(); got != tc.want {
			t.Errorf("got %q, want %q", got, tc.want)
		}
		valid := strings.HasSuffix(tc.want, ": valid")
		if tc.got.Valid() != valid || (tc.got.Err() == nil) != valid || (tc.got.Reason() == "") != valid {
			t.Errorf("%s: Valid, Err and Reason disagree", tc.want)
		}
	}
}

func TestErrors(t *testing.T) {
	failure := validate.Failure("positive", "is zero").At("quantity").At("[2]").At("items")
	want := &validate.FailedError{ValidatorName: "positive", Reason: "items[2].quantity: is zero", Path: "items[2].quantity"}
	if diff := cmp.Diff(error(want), failure.Err()); diff != "" {
		t.Error(diff)
	}
	for err, want := range map[error]string{
		failure.Err(): "validation: validator positive failed: items[2].quantity: is zero",
		&validate.ReviewError{Value: "secret", Flags: []validate.Result{failure}}: "review: value needs review: positive: items[2].quantity: is zero",
		&validate.ReviewError{}: "review: value needs review",
	} {
		if got := fmt.Sprintf("%s: %v", report.ClassOf(err), err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestConstructorsPanicWithTheRemedy(t *testing.T) {
	ok := func(int) bool { return true }
	for want, construct := range map[string]func(){
		"New: the name is blank":           func() { validate.New(" ", ok, "m") },
		"New: the message is blank":        func() { validate.New("n", ok, "") },
		"New: the predicate is nil":        func() { validate.New[int]("n", nil, "m") },
		"NewPolicy: there is no validator": func() { validate.NewPolicy[int]() },
		"Each: a validator is nil":         func() { validate.Each[int](nil) },
		"For: the validator is nil":        func() { validate.For[int](nil) },
		"Range: the bounds":                func() { validate.Range(math.NaN(), 1) },
		"Length: the bounds":               func() { validate.Length(2, 1) },
		"Pattern: error parsing":           func() { validate.Pattern("(") },
		"OneOf: there is no value":         func() { validate.OneOf[int]() },
		"NewEvidence: the function is nil": func() { validate.NewEvidence[int, int]("n", nil) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.HasPrefix(got, "validate."+want) {
					t.Errorf("got %q, want %q", got, want)
				}
			}()
			construct()
		}()
	}
}
