// Package fallback tries other ways to get a value after the first has failed.
package fallback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/surecall/surecall/internal/flagged"
	"github.com/surecall/surecall/internal/nesting"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/timeout"
	"github.com/surecall/surecall/validate"
)

// Candidate is one other way to get the value.
type Candidate[In, T any] struct {
	Name string
	Call func(context.Context, In) (T, error)
	// Timeout bounds Call. In an executor, the default is the executor's.
	Timeout time.Duration
}

// Chain is a list of candidates, each tried at most once and in order.
type Chain[In, T any] struct {
	Candidates []Candidate[In, T]
	// On reports whether a failure, the operation's or a candidate's, goes on to
	// the next candidate. The default is [report.Class.FallsBack]. Nothing is
	// tried once the context has ended.
	On func(error) bool
}

// Validate reports every mistake in c.
func (c Chain[In, T]) Validate() error {
	var errs []error
	for i, candidate := range c.Candidates {
		check := func(ok bool, problem string) {
			if !ok {
				errs = append(errs, fmt.Errorf("fallback %d (%q): %s", i+1, candidate.Name, problem))
			}
		}
		check(strings.TrimSpace(candidate.Name) != "", "the name is blank; give one for reports")
		check(candidate.Call != nil, "the function is nil")
		check(candidate.Timeout >= 0, "Timeout must not be negative")
		for _, earlier := range c.Candidates[:i] {
			check(earlier.Name != candidate.Name, "an earlier fallback has this name")
		}
	}
	return errors.Join(errs...)
}

// Do calls primary, then the candidates, until one gives a value that passes
// the validators. A value flagged for review is passed on with its error.
func (c Chain[In, T]) Do(ctx context.Context, in In, primary func(context.Context, In) (T, error), validators ...validate.Validator[T]) (T, error) {
	var zero T
	if err := cmp.Or(c.Validate(), timeout.Interrupted(ctx, nil)); err != nil {
		return zero, err
	}
	try := func(candidate *Candidate[In, T]) (T, error) {
		value, err := candidate.Do(ctx, in)
		if !flagged.Usable(err) {
			return zero, nesting.Failure(ctx, err)
		}
		if len(validators) > 0 {
			if invalid := validate.NewPolicy(validators...).Validate(value).Err(); invalid != nil {
				return zero, invalid
			}
		}
		return value, err
	}
	value, err := try(&Candidate[In, T]{Call: primary})
	if flagged.Usable(err) {
		return value, err
	}
	return c.Recover(ctx, err, try)
}

// Do calls the candidate under its timeout.
func (c *Candidate[In, T]) Do(ctx context.Context, in In) (value T, err error) {
	if c.Timeout > 0 {
		value, err = c.timed(ctx, in)
	} else {
		value, err = c.Call(ctx, in)
	}
	if err != nil {
		err = flagged.Receive(value, err)
	}
	return value, err
}

func (c *Candidate[In, T]) timed(ctx context.Context, in In) (T, error) {
	return timeout.Do(ctx, c.Timeout, func(ctx context.Context) (T, error) { return c.Call(ctx, in) })
}

// Recover walks the chain after the failure cause, for callers that judge each
// candidate themselves with try. Without a value it returns cause if no
// candidate was tried, and a [*ChainError] otherwise.
func (c Chain[In, T]) Recover(ctx context.Context, cause error, try func(*Candidate[In, T]) (T, error)) (T, error) {
	var failures []Failure
	last := cause
	for i := 0; i < len(c.Candidates) && ctx.Err() == nil && c.accepts(last); i++ {
		value, err := try(&c.Candidates[i])
		if flagged.Usable(err) {
			return value, err
		}
		failures, last = append(failures, Failure{c.Candidates[i].Name, err}), err
	}
	var zero T
	if failures == nil {
		return zero, cause
	}
	return zero, &ChainError{Primary: cause, Failures: failures}
}

func (c Chain[In, T]) accepts(err error) bool {
	if c.On != nil {
		return c.On(err)
	}
	return report.ClassOf(err).FallsBack()
}
