package limit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// century stands for any wait too long to be worth working out.
const century = 100 * 365 * 24 * time.Hour

// longestWait resolves a config's MaxWait and NoWait. The default is a minute
// because providers set their quotas by the minute.
func longestWait(maxWait time.Duration, noWait bool) time.Duration {
	if noWait {
		return 0
	}
	return min(cmp.Or(maxWait, time.Minute), century-1)
}

func describeWait(maxWait time.Duration) string {
	if maxWait == 0 {
		return "no waiting"
	}
	return fmt.Sprintf("waits up to %v", maxWait)
}

// await waits until ready is closed (it may be nil), d passes or ctx ends, and
// returns how long that took.
func await(ctx context.Context, d time.Duration, ready <-chan struct{}) time.Duration {
	began := time.Now()
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-ready:
	case <-timer.C:
	case <-ctx.Done():
	}
	return time.Since(began)
}

// mistakes collects what is wrong with a config.
type mistakes struct {
	subject string
	errs    []error
}

const (
	positive    = "it must be positive"
	notNegative = "it must not be negative"
	neverWaits  = "it has no effect with NoWait"
)

func (m *mistakes) check(ok bool, field string, value any, rule string) {
	if !ok {
		m.errs = append(m.errs, fmt.Errorf("%s: %s is %v; %s", m.subject, field, value, rule))
	}
}

func (m *mistakes) checkWait(maxWait time.Duration, noWait bool) {
	m.check(maxWait >= 0, "MaxWait", maxWait, notNegative+"; set NoWait to refuse at once")
	m.check(maxWait <= 0 || !noWait, "MaxWait", maxWait, neverWaits)
}

func (m *mistakes) err() error { return errors.Join(m.errs...) }
