package builder

import (
	"cmp"
	"context"
	"time"

	"github.com/surecall/surecall/fallback"
	"github.com/surecall/surecall/internal/clock"
	"github.com/surecall/surecall/internal/flagged"
	"github.com/surecall/surecall/internal/live"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/timeout"
)

// recover takes over after the first failure: retries, then fallbacks.
func (e *Executor[In, T]) recover(ctx context.Context, in In, rep *report.Report, err error) (value T, _ error) {
	if rep == nil {
		rep = &report.Report{Operation: e.name, StartedAt: clock.Now()}
		first := record{Attempt: report.Attempt{
			Number: 1, StartedAt: rep.StartedAt, Unmeasured: true,
			LocalState: e.breaker != nil && e.breaker.Local(),
		}}
		first.conclude(err)
		rep.AddAttempt(&first.Attempt)
		live.Reject(ctx)
	}
	if value, err = e.retries(ctx, in, rep, err); flagged.Usable(err) {
		return value, err
	}
	if value, err = e.fallbacks(ctx, in, rep, err); flagged.Usable(err) {
		return value, err
	}
	var zero T
	if class := report.ClassOf(err); ctx.Err() != nil && class != report.ClassOf(timeout.Interrupted(ctx, nil)) {
		err = timeout.Interrupted(ctx, err)
	}
	return zero, e.fail(rep, err)
}

func (e *Executor[In, T]) retries(ctx context.Context, in In, rep *report.Report, err error) (value T, _ error) {
	loop := retry.Loop{Policy: &e.retry}
	for !flagged.Usable(err) {
		var wait time.Duration
		switch {
		case e.outcomeUnknown(err):
			rep.StopReason = report.StopUnknownOutcome
		case report.ClassOf(err) == report.Unverified: // the evidence has had the retries
			rep.StopReason = report.StopNotRetryable
		default:
			loop.NotAfter = e.lastRetryTime(rep)
			wait, rep.StopReason = loop.Next(ctx, err)
		}
		if e.listening() {
			e.retryDecided(ctx, rep, err, wait)
		}
		if rep.StopReason == "" {
			rep.StopReason = loop.Wait(ctx, wait)
			if wait > 0 { // the next attempt reads its start from the report
				rep.Duration = time.Since(rep.StartedAt)
			}
		}
		if rep.StopReason != "" {
			break
		}
		value, err = e.round(retry.WithPrevious(ctx, err), in, rep)
	}
	return value, err
}

// lastRetryTime keeps enough of the total timeout for the first fallback.
func (e *Executor[In, T]) lastRetryTime(rep *report.Report) time.Time {
	if e.totalTimeout == 0 || len(e.chain.Candidates) == 0 {
		return time.Time{}
	}
	attempt := e.primary.Timeout
	if attempt == 0 {
		for _, a := range rep.Attempts() {
			attempt = max(attempt, a.Duration)
		}
	}
	return rep.StartedAt.Add(e.totalTimeout - attempt).Add(-cmp.Or(e.chain.Candidates[0].Timeout, attempt))
}

func (e *Executor[In, T]) fallbacks(ctx context.Context, in In, rep *report.Report, cause error) (T, error) {
	return e.chain.Recover(ctx, cause, func(c *fallback.Candidate[In, T]) (value T, err error) {
		var r record
		r.open(rep.AttemptCount()+1, rep.StartedAt, e.elapsed(rep))
		r.Fallback = c.Name
		if e.listening() {
			e.emit(ctx, r.began(report.FallbackStarted).with(cause))
			defer func() { e.emit(ctx, r.ended(report.FallbackSucceeded, report.FallbackFailed)) }()
		}
		value, err = e.attempt(ctx, in, c, &r)
		r.close(rep)
		cause = err
		return value, err
	})
}
