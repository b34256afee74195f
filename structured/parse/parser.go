package parse

import (
	"context"
	"errors"
	"sync"

	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/internal/typemodel"
	"github.com/surecall/surecall/structured/shape"
	"github.com/surecall/surecall/validate"
)

// Parser reads replies as values of type T. It never changes and is safe for
// concurrent use. Make one with [New] and keep it: New does the work that
// makes parsing fast.
type Parser[T any] struct {
	shape    *shape.Shape
	plan     *plan
	settings *settings
	rules    []nodeRules
	idle     sync.Pool // of *worker[T]
}

// worker is the memory that one parse needs and the next can reuse.
type worker[T any] struct {
	finder
	value T
}

// maxPooled is the longest reply after which a worker is kept.
const maxPooled = 4 << 20

// Result is a reply's value, with an account of how it was obtained.
type Result[T any] struct {
	Value T
	// Repairs is empty for JSON that fits T exactly. The first 100 have exact
	// paths; later ones are listed once for each kind and field, as items[*].price.
	Repairs []Repair
	// Flags holds each failed check, and the cause of each removal.
	Flags   []validate.Result
	Removed []Removal
}

// NeedsReview reports whether a check failed or a member was removed.
func (r Result[T]) NeedsReview() bool { return len(r.Flags) > 0 }

// Removal is a member that [RemoveInvalid] took out of its list or map.
type Removal struct {
	Path  string // where it stood in the reply, such as items[2] or scores[*]
	Key   any    // its key, if it was in a map
	Value any
	Cause validate.Result
}

// New returns a parser for T. Its error lists every unsupported type and bad option.
func New[T any](opts ...Option) (*Parser[T], error) {
	s, badOptions := newSettings(opts)
	described, badType := shape.Of[T](opts...)
	if badType != nil {
		return nil, errors.Join(badOptions, badType)
	}
	p := &Parser[T]{shape: described, settings: s, plan: newPlan((*typemodel.Model)(described).Root())}
	p.plan.echo = newEcho(p.plan, described.OutputFormat())
	var badRules error
	p.rules, badRules = placeRules(p.plan, s.rules)
	if err := errors.Join(badOptions, badRules); err != nil {
		return nil, err
	}
	p.idle.New = func() any { return &worker[T]{finder: finder{decoder: newDecoder(p.plan, s)}} }
	return p, nil
}

// Shape returns the description of T that the parser follows.
func (p *Parser[T]) Shape() *shape.Shape { return p.shape }

// Parse finds the answer in text and returns its value. The error is an
// [*Error], or wraps a [*validate.FailedError] if an assertion failed.
func (p *Parser[T]) Parse(text string) (Result[T], error) { return p.parse(text, false) }

// ParseWhole is Parse for a reply that is known not to be cut off, as when the
// provider's finish reason is "stop". It also forgives a forgotten last bracket.
func (p *Parser[T]) ParseWhole(text string) (Result[T], error) { return p.parse(text, true) }

func (p *Parser[T]) parse(text string, whole bool) (res Result[T], err error) {
	if len(text) > p.settings.sizeLimit {
		// Counting lines up to the limit would only slow the refusal.
		return res, (&fault{kind: Limit, reason: "the reply is longer than the limit; see MaxBytes"}).in(text)
	}
	w := p.idle.Get().(*worker[T])
	if at := slot.Of(&w.value); !w.find(text, whole, at) {
		err = w.fault.in(text)
	} else if in := (inspector{rules: p.rules}); p.rules != nil && !in.inspect(p.plan.root, at) {
		err = &assertionError{in.failure, text}
	} else {
		res = Result[T]{w.value, publish(w.log.notes), in.flags, in.removed}
	}
	if len(text) <= maxPooled {
		var zero T
		w.value = zero
		w.release()
		p.idle.Put(w)
	}
	return res, err
}

// Do is Parse as a stage of a pipeline. A flagged value comes back beside a
// [*validate.ReviewError].
func (p *Parser[T]) Do(ctx context.Context, text string) (T, error) {
	if err := ctx.Err(); err != nil {
		var zero T
		return zero, err
	}
	res, err := p.Parse(text)
	if res.NeedsReview() {
		err = &validate.ReviewError{Value: res.Value, Flags: res.Flags}
	}
	return res.Value, err
}

// Name returns "parse". With Validate, it makes p a [validate.Validator] of text.
func (p *Parser[T]) Name() string { return "parse" }

// Validate accepts text that parses and passes its assertions, whose failures
// keep their own names. It ignores checks. Text that is valid only once a member
// is removed fails, since whoever validates goes on with the text as it is.
func (p *Parser[T]) Validate(text string) validate.Result {
	res, err := p.Parse(text)
	if failed, ok := errors.AsType[*assertionError](err); ok {
		return failed.result
	}
	switch {
	case err != nil:
		return validate.Failure(p.Name(), err.Error())
	case len(res.Removed) > 0:
		return res.Removed[0].Cause
	}
	return validate.Success(p.Name())
}

// assertionError adds the reply to a failed assertion.
type assertionError struct {
	result validate.Result
	raw    string
}

func (e *assertionError) Error() string    { return e.Unwrap().Error() }
func (e *assertionError) Unwrap() error    { return e.result.Err() }
func (e *assertionError) RawReply() string { return e.raw }
