package builder

import (
	"context"
	"slices"
	"time"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/fallback"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/validate"
)

// Builder describes an executor. It is a value: each method returns a changed
// copy. Validators, checks, evidence, fallbacks, sinks and hooks accumulate; for
// the rest the last call wins.
type Builder[In, T any] struct {
	call   func(context.Context, In) (T, error)
	preset Preset

	// A nil pointer is a setting that the chain has left to the preset.
	name         *string
	retry        *retry.Policy
	retries      *int
	timeout      *time.Duration
	totalTimeout *time.Duration
	breaker      **breaker.Breaker
	limiters     *[]limit.Limiter
	hedge        *hedge.Policy

	cost        func(In) int
	discard     func(T)
	idempotency *idempotency.Policy[In]

	rules validate.Bundle[In, T]
	chain fallback.Chain[In, T]
	sinks []report.Sink
	hooks []func(context.Context, report.Failure[In, T])
}

// New starts a chain around the operation fn.
func New[T, In any](fn func(context.Context, In) (T, error)) Builder[In, T] {
	return Builder[In, T]{call: fn}
}

// Named sets the operation's name in reports, events and errors. The default
// is "operation".
func (b Builder[In, T]) Named(name string) Builder[In, T] {
	b.name = &name
	return b
}

// WithPreset takes from p whatever the chain does not set, before or after.
func (b Builder[In, T]) WithPreset(p Preset) Builder[In, T] {
	b.preset = p.clone()
	return b
}

// WithRetries allows n calls after the first, and leaves the rest of the retry
// policy as it is. Zero also turns off a preset's rules for single classes.
func (b Builder[In, T]) WithRetries(n int) Builder[In, T] {
	b.retries = &n
	return b
}

// WithRetry sets the whole retry policy.
func (b Builder[In, T]) WithRetry(p retry.Policy) Builder[In, T] {
	b.retry, b.retries = new(cloneRetry(p)), nil
	return b
}

// WithTimeout gives each call of the operation or a fallback a deadline.
func (b Builder[In, T]) WithTimeout(d time.Duration) Builder[In, T] {
	b.timeout = &d
	return b
}

// WithTotalTimeout gives the whole execution a deadline. No retry starts that
// would leave the first fallback less than one attempt's time: its timeout or,
// without one, the time of the slowest attempt so far.
func (b Builder[In, T]) WithTotalTimeout(d time.Duration) Builder[In, T] {
	b.totalTimeout = &d
	return b
}

// WithBreaker guards the operation, but not its fallbacks, with a circuit
// breaker that other executors may share.
func (b Builder[In, T]) WithBreaker(cb *breaker.Breaker) Builder[In, T] {
	b.breaker = &cb
	return b
}

// WithLimit makes each attempt at the operation, but not its fallbacks, pass
// the limiters in order. It replaces the limits of a preset or an earlier call.
func (b Builder[In, T]) WithLimit(limiters ...limit.Limiter) Builder[In, T] {
	b.limiters = new(slices.Clone(limiters))
	return b
}

// WithCost says what a call takes from a rate limit, such as its tokens. The
// default is 1.
func (b Builder[In, T]) WithCost(cost func(In) int) Builder[In, T] {
	b.cost = cost
	return b
}

// WithHedge starts another attempt when one is slow. The first valid value
// wins; the other attempts are canceled and waited for.
func (b Builder[In, T]) WithHedge(p hedge.Policy) Builder[In, T] {
	b.hedge = &p
	return b
}

// WithDiscard hands discard each value that the caller will not get, because it
// lost to a hedge or was rejected, so that it can be closed or undone.
func (b Builder[In, T]) WithDiscard(discard func(T)) Builder[In, T] {
	b.discard = discard
	return b
}

// WithValidation makes a value that fails a validator a failed attempt.
func (b Builder[In, T]) WithValidation(validators ...validate.Validator[T]) Builder[In, T] {
	return b.WithBundle(validate.Bundle[In, T]{Validators: validators})
}

// WithChecks flags for review a value that fails a check. All checks run.
func (b Builder[In, T]) WithChecks(checks ...validate.Validator[T]) Builder[In, T] {
	return b.WithBundle(validate.Bundle[In, T]{Checks: checks})
}

// WithEvidence compares each valid value with evidence. Evidence that cannot be
// checked is tried again under the retry policy, without calling the operation.
func (b Builder[In, T]) WithEvidence(evidence ...validate.Evidence[In, T]) Builder[In, T] {
	return b.WithBundle(validate.Bundle[In, T]{Evidence: evidence})
}

// WithBundle adds a bundle's validators, checks and evidence.
func (b Builder[In, T]) WithBundle(rules validate.Bundle[In, T]) Builder[In, T] {
	b.rules.Validators = slices.Concat(b.rules.Validators, rules.Validators)
	b.rules.Checks = slices.Concat(b.rules.Checks, rules.Checks)
	b.rules.Evidence = slices.Concat(b.rules.Evidence, rules.Evidence)
	return b
}

// WithFallback adds a candidate that is tried once when all before it have
// failed. Its value must pass the same validators and evidence.
func (b Builder[In, T]) WithFallback(name string, fn func(context.Context, In) (T, error)) Builder[In, T] {
	return b.WithFallbackChain(fallback.Chain[In, T]{Candidates: []fallback.Candidate[In, T]{{Name: name, Call: fn}}})
}

// WithFallbackChain adds the chain's candidates. Its filter, if it has one,
// becomes that of all fallbacks.
func (b Builder[In, T]) WithFallbackChain(chain fallback.Chain[In, T]) Builder[In, T] {
	b.chain.Candidates = slices.Concat(b.chain.Candidates, chain.Candidates)
	if chain.On != nil {
		b.chain.On = chain.On
	}
	return b
}

// WithEvents sends the executor's events to the sinks.
func (b Builder[In, T]) WithEvents(sinks ...report.Sink) Builder[In, T] {
	b.sinks = slices.Concat(b.sinks, sinks)
	return b
}

// WithFailureHook calls hook for each failed attempt, a hedge's losers aside,
// and for a flagged value. It must be safe for concurrent use. A panic in it is
// discarded.
func (b Builder[In, T]) WithFailureHook(hook func(context.Context, report.Failure[In, T])) Builder[In, T] {
	b.hooks = append(slices.Clip(b.hooks), hook)
	return b
}
