package retry

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/surecall/surecall/internal/deadline"
	"github.com/surecall/surecall/internal/nesting"
	"github.com/surecall/surecall/internal/nowait"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/timeout"
)

// Loop keeps count of the retries of one call. It is for code that drives its
// own loop, as an executor does; other code wants [Do].
type Loop struct {
	// Policy must be valid.
	Policy *Policy
	// NotAfter, if set, is the last moment at which a retry may start.
	NotAfter time.Time

	shared  int
	byClass map[report.Class]int
}

// Next takes a failure and returns the wait before the retry, or else the
// reason to stop.
func (l *Loop) Next(ctx context.Context, err error) (wait time.Duration, stop report.StopReason) {
	if ended := timeout.Interrupted(ctx, err); ended != nil {
		return 0, stopFor(ended)
	}
	p, class := l.Policy, report.ClassOf(err)
	rule, ruled := p.Classes[class]
	made := l.byClass[class]
	if !ruled {
		rule.Retries, made = p.Retries, l.shared
	}
	switch {
	case report.IsPermanent(err):
		return 0, report.StopPermanent
	case !p.wants(err, class, ruled):
		return 0, report.StopNotRetryable
	case made >= rule.Retries:
		return 0, report.StopExhausted
	}
	asked := report.DelayOf(err)
	wait = max(asked, cmp.Or(rule.Backoff, p.Backoff).Delay(made+1))
	switch {
	case asked > p.maxWait():
		return 0, report.StopMaxWait
	case l.tooLate(ctx, wait):
		return 0, report.StopDeadline
	case p.Budget != nil && !p.Budget.AllowRetry():
		return 0, report.StopBudget
	}
	l.count(class, ruled)
	return wait, ""
}

func (p *Policy) wants(err error, class report.Class, ruled bool) bool {
	if p.RetryOn != nil {
		return p.RetryOn(err)
	}
	return (ruled || class.Retryable()) && !nesting.Spent(err)
}

func (l *Loop) tooLate(ctx context.Context, wait time.Duration) bool {
	if end, ok := deadline.Of(ctx); ok && wait >= time.Until(end) {
		return true
	}
	return !l.NotAfter.IsZero() && wait > time.Until(l.NotAfter)
}

func (l *Loop) count(class report.Class, ruled bool) {
	if !ruled {
		l.shared++
		return
	}
	if l.byClass == nil {
		l.byClass = map[report.Class]int{}
	}
	l.byClass[class]++
}

// Wait waits for d. It returns "", or the reason to stop if ctx ends first.
func (l *Loop) Wait(ctx context.Context, d time.Duration) report.StopReason {
	if d > 0 && !nowait.Is(ctx) {
		timer := time.NewTimer(d)
		defer timer.Stop()
		select {
		case <-timer.C:
		case <-ctx.Done():
		}
	}
	if ended := timeout.Interrupted(ctx, nil); ended != nil {
		return stopFor(ended)
	}
	return ""
}

func stopFor(ended error) report.StopReason {
	if report.ClassOf(ended) == report.Timeout {
		return report.StopDeadline
	}
	return report.StopCanceled
}

// Do makes call until it succeeds or p says to stop, and then returns an
// [*Error]. A value flagged for review is passed on with its error.
func Do[T any](ctx context.Context, p Policy, call func(context.Context) (T, error)) (T, error) {
	var zero T
	if mistakes := p.mistakes(); mistakes != nil {
		return zero, errors.Join(mistakes...)
	}
	if ctx.Err() != nil {
		return zero, timeout.Interrupted(ctx, nil)
	}
	if p.Budget != nil {
		p.Budget.RecordCall()
	}
	loop := Loop{Policy: &p}
	var previous error
	for attempts := 1; ; attempts++ {
		value, err := call(WithPrevious(ctx, previous))
		if err == nil || report.ClassOf(err) == report.Review {
			return value, err
		}
		err = nesting.Failure(ctx, err)
		wait, stop := loop.Next(ctx, err)
		if stop == "" {
			stop = loop.Wait(ctx, wait)
		}
		if stop != "" {
			return zero, &Error{Attempts: attempts, Reason: stop, Err: cmp.Or(timeout.Interrupted(ctx, err), err)}
		}
		previous = err
	}
}
