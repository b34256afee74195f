package builder

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/internal/config"
	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
)

// Preset is a named set of defaults for executors of any type. A zero or nil
// field leaves its policy off. From each config, every executor gets a budget,
// breaker or limit of its own; Retry.Budget, Limiters and Sinks are shared.
type Preset struct {
	Name             string                   `json:"name"`
	Retry            retry.Policy             `json:"retry"`
	RetryBudget      *retry.BudgetConfig      `json:"retry_budget"` // unless Retry.Budget is set
	Timeout          time.Duration            `json:"timeout"`
	TotalTimeout     time.Duration            `json:"total_timeout"`
	Breaker          *breaker.Config          `json:"breaker"`
	ConcurrencyLimit *limit.ConcurrencyConfig `json:"concurrency_limit"`
	RateLimit        *limit.RateConfig        `json:"rate_limit"`
	Hedge            *hedge.Policy            `json:"hedge"`
	Limiters         []limit.Limiter          `json:"-"`
	Sinks            []report.Sink            `json:"-"`
}

// Derive returns a copy of p with a new name and whatever change sets. Unlike an
// assignment, it shares no config with p.
func (p Preset) Derive(name string, change func(*Preset)) Preset {
	p = p.clone()
	p.Name = name
	if change != nil {
		change(&p)
	}
	return p
}

// Validate reports every mistake in p, by its path in a preset file.
func (p Preset) Validate() error {
	m := mistakes(config.Check(p))
	m.unless(p.Timeout >= 0, "timeout", "it must not be negative")
	m.unless(p.TotalTimeout >= 0, "total_timeout", "it must not be negative")
	m.unless(!slices.ContainsFunc(p.Limiters, isNil[limit.Limiter]), "Limiters", "a limiter is nil")
	m.unless(!slices.ContainsFunc(p.Sinks, isNil[report.Sink]), "Sinks", "a sink is nil")
	return errors.Join(m...)
}

// newLimiters makes the limits of a valid preset. A place comes before a rate,
// or calls that queued for a place would leave together, over the rate.
func (p *Preset) newLimiters() []limit.Limiter {
	var limiters []limit.Limiter
	if p.ConcurrencyLimit != nil {
		concurrency, _ := limit.NewConcurrency(*p.ConcurrencyLimit)
		limiters = append(limiters, concurrency)
	}
	if p.RateLimit != nil {
		rate, _ := limit.NewRate(*p.RateLimit)
		limiters = append(limiters, rate)
	}
	return append(limiters, p.Limiters...)
}

func (p Preset) clone() Preset {
	p.Retry = cloneRetry(p.Retry)
	p.RetryBudget, p.Hedge = copyOf(p.RetryBudget), copyOf(p.Hedge)
	p.RateLimit, p.ConcurrencyLimit = copyOf(p.RateLimit), copyOf(p.ConcurrencyLimit)
	if p.Breaker = copyOf(p.Breaker); p.Breaker != nil {
		p.Breaker.Ignore = slices.Clone(p.Breaker.Ignore)
	}
	p.Limiters, p.Sinks = slices.Clone(p.Limiters), slices.Clone(p.Sinks)
	return p
}

func cloneRetry(p retry.Policy) retry.Policy {
	p.Classes = maps.Clone(p.Classes)
	return p
}

func copyOf[V any](p *V) *V {
	if p == nil {
		return nil
	}
	return new(*p)
}
