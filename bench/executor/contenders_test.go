// Package executor_test times the executor beside other resilience libraries.
package executor_test

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
	resbreaker "github.com/eapache/go-resiliency/breaker"
	"github.com/eapache/go-resiliency/deadline"
	"github.com/eapache/go-resiliency/retrier"
	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/circuitbreaker"
	fsfallback "github.com/failsafe-go/failsafe-go/fallback"
	"github.com/failsafe-go/failsafe-go/retrypolicy"
	fstimeout "github.com/failsafe-go/failsafe-go/timeout"
	"github.com/sony/gobreaker/v2"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/validate"
)

// A script is the input of a call: how many more times the service will fail.
type script struct{ failures int }

type call = func(context.Context, *script) (string, error)

var (
	errDown    = errors.New("down")
	errInvalid = errors.New("invalid")
)

//go:noinline
func service(_ context.Context, s *script) (string, error) {
	if s.failures > 0 {
		s.failures--
		return "", errDown
	}
	return "fresh", nil
}

//go:noinline
func backup(context.Context, *script) (string, error) { return "spare", nil }

func usable(s string) bool { return s != "" }

// checked is the validation of the libraries that have none of their own.
func checked(ctx context.Context, s *script) (string, error) {
	value, err := service(ctx, s)
	if err == nil && !usable(value) {
		return "", errInvalid
	}
	return value, err
}

// A setup is fallback( retry( breaker( timeout( call ) > validation ))), with
// two retries at no delay. Each contender builds it in its own way.
type setup struct {
	timeout time.Duration
	open    bool
}

// threshold is so high that parallel failures never open a breaker.
const threshold = 1 << 20

func surecall(s setup) *builder.Executor[*script, string] {
	cb, _ := breaker.New(breaker.Config{FailureThreshold: threshold})
	if s.open {
		cb, _ = breaker.New(breaker.Config{FailureThreshold: 1, RecoveryTimeout: time.Hour})
		permit, _ := cb.Allow()
		permit.Failure(errDown)
	}
	b := builder.New[string](service).
		WithRetry(retry.Policy{Retries: 2, Backoff: retry.Constant(0)}).
		WithBreaker(cb).
		WithValidation(validate.New("usable", usable, "reply is empty")).
		WithFallback("backup", backup)
	if s.timeout > 0 {
		b = b.WithTimeout(s.timeout)
	}
	return b.MustBuild()
}

func surecallRun(s setup) call {
	exec := surecall(s)
	return func(ctx context.Context, in *script) (string, error) {
		res, err := exec.Run(ctx, in)
		return res.Value, err
	}
}

func surecallDo(s setup) call { return surecall(s).Do }

func failsafeExecutor(s setup) failsafe.Executor[string] {
	failed := func(value string, err error) bool { return err != nil || !usable(value) }
	cb := circuitbreaker.NewBuilder[string]().HandleIf(failed).WithFailureThreshold(64).WithDelay(time.Hour).Build()
	if s.open {
		cb.Open()
	}
	policies := []failsafe.Policy[string]{
		fsfallback.NewBuilderWithFunc(func(e failsafe.Execution[string]) (string, error) {
			return backup(e.Context(), nil)
		}).HandleIf(failed).Build(),
		retrypolicy.NewBuilder[string]().HandleIf(failed).AbortOnErrors(circuitbreaker.ErrOpen).WithMaxRetries(2).Build(),
		cb,
	}
	if s.timeout > 0 {
		policies = append(policies, fstimeout.New[string](s.timeout))
	}
	return failsafe.With(policies...)
}

// failsafeGoContext obeys the caller's context, as every other contender does.
func failsafeGoContext(s setup) call {
	exec := failsafeExecutor(s)
	return func(ctx context.Context, in *script) (string, error) {
		return exec.WithContext(ctx).GetWithExecution(func(e failsafe.Execution[string]) (string, error) { return service(e.Context(), in) })
	}
}

// failsafeGo is its cheapest form: the caller's context is not attached.
func failsafeGo(s setup) call {
	exec := failsafeExecutor(s)
	if s.timeout > 0 {
		return func(_ context.Context, in *script) (string, error) {
			return exec.GetWithExecution(func(e failsafe.Execution[string]) (string, error) { return service(e.Context(), in) })
		}
	}
	return func(ctx context.Context, in *script) (string, error) {
		return exec.Get(func() (string, error) { return service(ctx, in) })
	}
}

func backoffGobreaker(s setup) call {
	cb := gobreaker.NewCircuitBreaker[string](gobreaker.Settings{
		Timeout:     time.Hour,
		ReadyToTrip: func(c gobreaker.Counts) bool { return s.open || c.ConsecutiveFailures >= threshold },
	})
	if s.open {
		_, _ = cb.Execute(func() (string, error) { return "", errDown })
	}
	opts := []backoff.RetryOption{backoff.WithBackOff(&backoff.ZeroBackOff{}), backoff.WithMaxTries(3)}
	return func(ctx context.Context, in *script) (string, error) {
		value, err := backoff.Retry(ctx, func() (string, error) {
			value, err := cb.Execute(func() (string, error) {
				if s.timeout == 0 {
					return checked(ctx, in)
				}
				ctx, cancel := context.WithTimeout(ctx, s.timeout)
				defer cancel()
				return checked(ctx, in)
			})
			if err == gobreaker.ErrOpenState {
				err = backoff.Permanent(err)
			}
			return value, err
		}, opts...)
		if err != nil {
			return backup(ctx, in)
		}
		return value, nil
	}
}

func goResiliency(s setup) call {
	cb := resbreaker.New(1<<40, 1, time.Hour) // it counts failures in a row or not
	if s.open {
		cb = resbreaker.New(1, 1, time.Hour)
		_ = cb.Run(func() error { return errDown })
	}
	retries := retrier.New(retrier.ConstantBackoff(2, 0), retrier.BlacklistClassifier{resbreaker.ErrBreakerOpen})
	limit := deadline.New(s.timeout)
	return func(ctx context.Context, in *script) (string, error) {
		var value string
		err := retries.RunCtx(ctx, func(ctx context.Context) error {
			return cb.Run(func() (err error) {
				if s.timeout > 0 {
					value, err = underDeadline(ctx, limit, in)
				} else {
					value, err = checked(ctx, in)
				}
				return err
			})
		})
		if err != nil {
			return backup(ctx, in)
		}
		return value, nil
	}
}

func underDeadline(ctx context.Context, limit *deadline.Deadline, in *script) (value string, err error) {
	err = limit.Run(func(<-chan struct{}) (err error) {
		value, err = checked(ctx, in)
		return err
	})
	return value, err
}
