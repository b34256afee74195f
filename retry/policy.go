package retry

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/surecall/surecall/report"
)

// Policy says which failures are retried, how often and after what wait. The
// zero value makes no retry.
type Policy struct {
	// Retries is how many calls may follow the first.
	Retries int `json:"retries"`
	// Backoff gives the waits. A provider's delay lengthens a wait.
	Backoff Backoff `json:"backoff"`
	// RetryOn reports whether a failure is worth a retry. The default is
	// [Retryable]. A permanent error or a canceled call is never retried.
	RetryOn func(error) bool `json:"-"`
	// Classes gives a class of failure its own retries, apart from Retries, and
	// so can turn retrying on or off for that class.
	Classes map[report.Class]Rule `json:"classes"`
	// MaxWait is the longest provider delay that is waited for. A longer one
	// ends the retries at once. The default is 60 s.
	MaxWait time.Duration `json:"max_wait"`
	// Budget, if set, must have room for each retry.
	Budget *Budget `json:"-"`
}

// Rule holds the retries for one class of failure.
type Rule struct {
	// Retries is how many failures of this class are retried.
	Retries int `json:"retries"`
	// Backoff gives the waits. The default is the policy's.
	Backoff Backoff `json:"backoff"`
}

const notNegative = "it must not be negative"

func mistake(field string, value any, rule string) error {
	return fmt.Errorf("retry: %s is %v; %s", field, value, rule)
}

// Validate reports every mistake in p, by field name.
func (p Policy) Validate() error { return errors.Join(p.mistakes()...) }

func (p *Policy) mistakes() (errs []error) {
	if p.Retries < 0 {
		errs = append(errs, mistake("Retries", p.Retries, notNegative))
	}
	errs = p.Backoff.appendMistakes(errs, "Backoff")
	if p.MaxWait < 0 {
		errs = append(errs, mistake("MaxWait", p.MaxWait, notNegative))
	}
	for class, rule := range p.rules {
		field := fmt.Sprintf("Classes[%s]", class)
		switch {
		case !slices.Contains(report.Classes(), class) || class == report.Canceled:
			errs = append(errs, mistake(field, "set", "that is not a class that can be retried"))
		case rule.Retries < 0:
			errs = append(errs, mistake(field+".Retries", rule.Retries, notNegative))
		case rule.Retries == 0 && rule.Backoff != Backoff{}:
			errs = append(errs, mistake(field+".Retries", 0, "set it, or the rule's Backoff has no effect"))
		}
		errs = rule.Backoff.appendMistakes(errs, field+".Backoff")
	}
	return errs
}

// String describes the policy, with the defaults filled in.
func (p Policy) String() string {
	parts := []string{fmt.Sprintf("up to %d after %v", p.Retries, p.Backoff)}
	for class, rule := range p.rules {
		text := fmt.Sprintf("%s up to %d", class, rule.Retries)
		if rule.Backoff != (Backoff{}) {
			text += fmt.Sprintf(" after %v", rule.Backoff)
		}
		parts = append(parts, text)
	}
	if p.RetryOn != nil {
		parts = append(parts, "own predicate")
	}
	parts = append(parts, fmt.Sprintf("provider delays up to %v", p.maxWait()))
	if p.Budget != nil {
		parts = append(parts, "budget: "+p.Budget.String())
	}
	return strings.Join(parts, "; ")
}

func (p *Policy) maxWait() time.Duration { return cmp.Or(p.MaxWait, time.Minute) }

// rules yields the rules in a fixed order.
func (p *Policy) rules(yield func(report.Class, Rule) bool) {
	if len(p.Classes) == 0 {
		return
	}
	for _, class := range slices.Sorted(maps.Keys(p.Classes)) {
		if !yield(class, p.Classes[class]) {
			return
		}
	}
}
