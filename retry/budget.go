package retry

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/surecall/surecall/internal/window"
)

// BudgetConfig describes a [Budget]. The zero value is a useful one.
type BudgetConfig struct {
	// Ratio is how many retries each call earns. The default, 0.1, lets
	// retries add a tenth to the load.
	Ratio float64 `json:"ratio"`
	// MinRetries is how many retries a window allows however few calls it
	// holds, so that a quiet service can still retry. The default is 10.
	MinRetries int `json:"min_retries"`
	// Window is how long calls and retries are remembered. The default is 10 s.
	Window time.Duration `json:"window"`
}

// Validate reports every mistake in c, by field name.
func (c BudgetConfig) Validate() error {
	var errs []error
	if !(c.Ratio >= 0) || math.IsInf(c.Ratio, 0) {
		errs = append(errs, fmt.Errorf("retry: budget Ratio is %v; it must be finite and not negative", c.Ratio))
	}
	if c.MinRetries < 0 {
		errs = append(errs, fmt.Errorf("retry: budget MinRetries is %d; it must not be negative", c.MinRetries))
	}
	if c.Window < 0 {
		errs = append(errs, fmt.Errorf("retry: budget Window is %v; it must not be negative", c.Window))
	}
	return errors.Join(errs...)
}

// A Budget caps retries at a share of recent calls, so that an outage does not
// multiply the load on the service that has it. Share one between all the
// executors that call a service. It is safe for concurrent use.
type Budget struct {
	cfg    BudgetConfig
	origin time.Time
	calls  *window.Counter

	mu      sync.Mutex // makes checking and spending one step
	retries *window.Counter
}

// NewBudget returns a budget, or the mistakes in cfg.
func NewBudget(cfg BudgetConfig) (*Budget, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	cfg.Ratio = cmp.Or(cfg.Ratio, 0.1)
	cfg.MinRetries = cmp.Or(cfg.MinRetries, 10)
	cfg.Window = cmp.Or(cfg.Window, 10*time.Second)
	return &Budget{cfg: cfg, origin: time.Now(), calls: window.New(cfg.Window), retries: window.New(cfg.Window)}, nil
}

// RecordCall counts one call. Call it for the first attempt only.
func (b *Budget) RecordCall() {
	b.calls.Add(time.Since(b.origin))
}

// AllowRetry reports whether the budget has room for a retry, and spends it if so.
func (b *Budget) AllowRetry() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Since(b.origin)
	next := b.retries.Count(now) + 1
	// Dividing keeps 29 retries for 100 calls at 0.29, which multiplying rounds away.
	if next > b.cfg.MinRetries && float64(next)/float64(b.calls.Count(now)) > b.cfg.Ratio {
		return false
	}
	b.retries.Add(now)
	return true
}

// String describes the budget's settings.
func (b *Budget) String() string {
	return fmt.Sprintf("retries up to %.4g%% of calls, at least %d, per %v", b.cfg.Ratio*100, b.cfg.MinRetries, b.cfg.Window)
}
