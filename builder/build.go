package builder

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/fallback"
	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/validate"
)

// Build returns the executor, or an error that names every mistake in the chain.
func (b Builder[In, T]) Build() (*Executor[In, T], error) {
	var m mistakes
	e := b.settle(&m)
	b.check(e, &m)
	m.add("WithIdempotency", b.buildIdempotency(e))
	if len(m) > 0 {
		return nil, fmt.Errorf("builder: cannot build %s:\n%w", e.name, errors.Join(m...))
	}
	e.prepare(b.rules.Validators)
	return e, nil
}

// MustBuild is like Build, but panics on a mistake.
func (b Builder[In, T]) MustBuild() *Executor[In, T] {
	e, err := b.Build()
	if err != nil {
		panic(err)
	}
	return e
}

// settle lays the chain's settings over the preset's.
func (b *Builder[In, T]) settle(m *mistakes) *Executor[In, T] {
	p := &b.preset
	e := &Executor[In, T]{
		observers:    observers{name: or(b.name, "operation"), sinks: distinct(slices.Concat(p.Sinks, b.sinks))},
		preset:       p.Name,
		primary:      fallback.Candidate[In, T]{Call: b.call, Timeout: or(b.timeout, p.Timeout)},
		totalTimeout: or(b.totalTimeout, p.TotalTimeout),
		retry:        or(b.retry, p.Retry),
		breaker:      or(b.breaker, nil),
		limiters:     or(b.limiters, nil),
		hedge:        cmp.Or(b.hedge, p.Hedge),
		cost:         b.cost,
		discard:      b.discard,
		evidence:     b.rules.Evidence,
		checks:       b.rules.Checks,
		chain:        b.chain,
		hooks:        b.hooks,
	}
	e.retry.Retries = or(b.retries, e.retry.Retries)
	if b.retry == nil && or(b.retries, 1) == 0 {
		e.retry.Classes = nil // or the preset's rules would retry all the same
	}
	if err := p.Validate(); err != nil {
		m.add("WithPreset", err)
		return e
	}
	// The preset is valid, so none of these can fail.
	if e.retry.Budget == nil && p.RetryBudget != nil {
		e.retry.Budget, _ = retry.NewBudget(*p.RetryBudget)
	}
	if b.breaker == nil && p.Breaker != nil {
		cfg := *p.Breaker
		cfg.Name = cmp.Or(cfg.Name, e.name)
		e.breaker, _ = breaker.New(cfg)
	}
	if b.limiters == nil {
		e.limiters = p.newLimiters()
	}
	return e
}

func (b *Builder[In, T]) check(e *Executor[In, T], m *mistakes) {
	m.unless(b.call != nil, "New", "the operation is nil")
	m.unless(strings.TrimSpace(e.name) != "", "Named", "the name is blank")
	m.unless(or(b.retries, 0) >= 0, "WithRetries", "the number must not be negative")
	m.add("WithRetry", or(b.retry, retry.Policy{}).Validate())
	m.unless(or(b.timeout, 1) > 0, "WithTimeout", "the timeout must be positive")
	m.unless(or(b.totalTimeout, 1) > 0, "WithTotalTimeout", "the timeout must be positive")
	m.unless(b.breaker == nil || *b.breaker != nil, "WithBreaker", "the breaker is nil")
	m.unless(!slices.ContainsFunc(or(b.limiters, nil), isNil[limit.Limiter]), "WithLimit", "a limiter is nil")
	m.unless(b.cost == nil || len(e.limiters) > 0, "WithCost", "there is no limit to charge; add WithLimit")
	if b.hedge != nil {
		m.add("WithHedge", b.hedge.Validate())
	}
	checkValidators(m, "WithValidation", b.rules.Validators)
	checkValidators(m, "WithChecks", b.rules.Checks)
	for _, evidence := range b.rules.Evidence {
		m.unless(evidence.Name() != "", "WithEvidence", "evidence is the zero value; make it with validate.NewEvidence")
	}
	m.add("WithFallback", b.chain.Validate())
	m.unless(!slices.ContainsFunc(b.sinks, isNil[report.Sink]), "WithEvents", "a sink is nil")
	for _, hook := range b.hooks {
		m.unless(hook != nil, "WithFailureHook", "the hook is nil")
	}
}

func checkValidators[T any](m *mistakes, method string, validators []validate.Validator[T]) {
	for i, v := range validators {
		m.unless(!isNil(v) && strings.TrimSpace(v.Name()) != "", method, fmt.Sprintf("validator %d is nil or has no name", i+1))
	}
}

// prepare works out, once, what every execution would otherwise work out again.
func (e *Executor[In, T]) prepare(validators []validate.Validator[T]) {
	if e.validates = len(validators) > 0; e.validates {
		e.policy = validate.NewPolicy(validators...)
	}
	for _, check := range e.checks {
		e.passedChecks = append(e.passedChecks, report.Verdict{Name: check.Name(), Valid: true})
	}
	e.chain.On, e.chain.Candidates = e.fallsBack(e.chain.On), slices.Clone(e.chain.Candidates)
	for i := range e.chain.Candidates {
		c := &e.chain.Candidates[i]
		c.Timeout = cmp.Or(c.Timeout, e.primary.Timeout)
	}
	if e.totalTimeout > 0 && e.primary.Timeout > 0 && len(e.chain.Candidates) > 0 {
		e.lastStart = e.totalTimeout - e.primary.Timeout - e.chain.Candidates[0].Timeout
		e.reserves = e.lastStart >= 0
	}
	e.evidenceRetry = evidencePolicy(e.retry)
	listens := len(e.sinks) > 0 || len(e.hooks) > 0 || e.discard != nil
	timed := e.primary.Timeout > 0 || e.totalTimeout > 0 || e.hedge != nil ||
		len(e.limiters) > 0 || len(e.evidence) > 0 || e.idempotency != nil
	e.quiet = !listens && !timed
}

// distinct keeps one of a sink that both the preset and the chain gave, which
// would count everything twice.
func distinct(sinks []report.Sink) (kept []report.Sink) {
	for _, sink := range sinks {
		if reflect.ValueOf(sink).Kind() != reflect.Pointer || !slices.Contains(kept, sink) {
			kept = append(kept, sink)
		}
	}
	return kept
}

type mistakes []error

func (m *mistakes) add(setting string, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			m.add(setting, err)
		}
	} else if err != nil {
		*m = append(*m, fmt.Errorf("%s: %w", setting, err))
	}
}

func (m *mistakes) unless(ok bool, setting, problem string) {
	if !ok {
		m.add(setting, errors.New(problem))
	}
}

func or[V any](set *V, otherwise V) V {
	if set != nil {
		return *set
	}
	return otherwise
}

// isNil also sees the nil pointer that a failed constructor leaves in an interface.
func isNil[I any](value I) bool {
	v := reflect.ValueOf(value)
	return !v.IsValid() || (v.Kind() == reflect.Pointer || v.Kind() == reflect.Func) && v.IsNil()
}
