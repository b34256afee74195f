package breaker

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/surecall/surecall/report"
)

// Config describes a [Breaker]. The zero value opens after five failures in a
// row and sends one probe after 30 s. Where several rules are set, any of them
// opens the breaker.
type Config struct {
	// Name appears in errors and events.
	Name string `json:"name"`

	// FailureThreshold is how many failures in a row open the breaker. The
	// default is 5, unless FailureRate is set, which then replaces this rule.
	FailureThreshold int `json:"failure_threshold"`
	// FailureRate opens the breaker when this share of the calls in the window,
	// from 0 to 1, have failed. Zero leaves the rule off.
	FailureRate float64 `json:"failure_rate"`
	// SlowCall is the duration from which a call is slow, whether or not it
	// succeeds. Zero leaves the rule off.
	SlowCall time.Duration `json:"slow_call"`
	// SlowCallRate opens the breaker when this share of the calls in the window
	// were slow. It needs SlowCall. The default is 0.5.
	SlowCallRate float64 `json:"slow_call_rate"`
	// Window is how far back the two rates look. The default is one minute.
	Window time.Duration `json:"window"`
	// MinCalls is how many calls the window must hold before a rate can open
	// the breaker. The default is 10.
	MinCalls int `json:"min_calls"`

	// RecoveryTimeout is how long the breaker stays open, and how long a probe
	// may be out before another call takes its place. The default is 30 s.
	RecoveryTimeout time.Duration `json:"recovery_timeout"`
	// Probes is how many calls are let through after the recovery timeout. All
	// must succeed to close the breaker. The default is 1.
	Probes int `json:"probes"`

	// RecordFailureOn reports whether an error counts as a failure; one that
	// does not is neutral. The default is [report.Class.CountsAgainstBreaker].
	RecordFailureOn func(error) bool `json:"-"`
	// Ignore lists classes that are neutral whatever RecordFailureOn says.
	Ignore []report.Class `json:"ignore"`

	// OnStateChange is told of every change, on the goroutine that caused it
	// and outside the breaker's lock, so calls to it may overlap.
	OnStateChange func(Change) `json:"-"`
}

// Validate reports every mistake in c, by field name.
func (c Config) Validate() error {
	var errs []error
	check := func(ok bool, field string, value any, rule string) {
		if !ok {
			errs = append(errs, fmt.Errorf("%s: %s is %v; %s", label(c.Name), field, value, rule))
		}
	}
	const (
		notNegative = "it must not be negative"
		share       = "it must be a share from 0 to 1, such as 0.5 for half"
		needsRate   = "it has no effect without FailureRate or SlowCall"
	)
	check(c.FailureThreshold >= 0, "FailureThreshold", c.FailureThreshold, notNegative)
	check(c.FailureRate >= 0 && c.FailureRate <= 1, "FailureRate", c.FailureRate, share)
	check(c.SlowCall >= 0, "SlowCall", c.SlowCall, notNegative)
	check(c.SlowCallRate >= 0 && c.SlowCallRate <= 1, "SlowCallRate", c.SlowCallRate, share)
	check(c.SlowCallRate == 0 || c.SlowCall != 0, "SlowCallRate", c.SlowCallRate, "set SlowCall to say what is slow")
	check(c.Window >= 0, "Window", c.Window, notNegative)
	check(c.Window <= 0 || c.windowed(), "Window", c.Window, needsRate)
	check(c.MinCalls >= 0, "MinCalls", c.MinCalls, notNegative)
	check(c.MinCalls <= 0 || c.windowed(), "MinCalls", c.MinCalls, needsRate)
	check(c.RecoveryTimeout >= 0, "RecoveryTimeout", c.RecoveryTimeout, notNegative)
	check(c.Probes >= 0, "Probes", c.Probes, notNegative)
	for i, class := range c.Ignore {
		check(slices.Contains(report.Classes(), class), fmt.Sprintf("Ignore[%d]", i), fmt.Sprintf("%q", class), "it is not a failure class")
	}
	return errors.Join(errs...)
}

func (c Config) withDefaults() Config {
	if c.FailureRate == 0 {
		c.FailureThreshold = cmp.Or(c.FailureThreshold, 5)
	}
	if c.SlowCall > 0 {
		c.SlowCallRate = cmp.Or(c.SlowCallRate, 0.5)
	}
	c.Window = cmp.Or(c.Window, time.Minute)
	c.MinCalls = cmp.Or(c.MinCalls, 10)
	c.RecoveryTimeout = cmp.Or(c.RecoveryTimeout, 30*time.Second)
	c.Probes = cmp.Or(c.Probes, 1)
	c.Ignore = slices.Clone(c.Ignore)
	return c
}

func (c *Config) windowed() bool { return c.FailureRate != 0 || c.SlowCall != 0 }

// counts reports whether err is a failure of the service.
func (c *Config) counts(err error) bool {
	class := report.ClassOf(err)
	switch {
	case slices.Contains(c.Ignore, class):
		return false
	case c.RecordFailureOn != nil:
		return c.RecordFailureOn(err)
	}
	return class.CountsAgainstBreaker()
}

// String describes the breaker's settings, with the defaults filled in.
func (b *Breaker) String() string {
	c := &b.cfg
	var rules []string
	if c.FailureThreshold > 0 {
		rules = append(rules, fmt.Sprintf("%d consecutive failure(s)", c.FailureThreshold))
	}
	if c.FailureRate > 0 {
		rules = append(rules, fmt.Sprintf("%.4g%% failures", c.FailureRate*100))
	}
	if c.SlowCall > 0 {
		rules = append(rules, fmt.Sprintf("%.4g%% calls of %v or longer", c.SlowCallRate*100, c.SlowCall))
	}
	s := label(c.Name) + " opens on " + strings.Join(rules, " or ")
	if c.windowed() {
		s += fmt.Sprintf(" among at least %d calls in %v", c.MinCalls, c.Window)
	}
	s += fmt.Sprintf(", %d probe(s) after %v", c.Probes, c.RecoveryTimeout)
	if c.RecordFailureOn != nil {
		s += ", own failure predicate"
	}
	if len(c.Ignore) > 0 {
		s += fmt.Sprintf(", ignores %v", c.Ignore)
	}
	return s
}

func label(name string) string {
	if name == "" {
		return "breaker"
	}
	return fmt.Sprintf("breaker %q", name)
}
