package builder

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/surecall/surecall/internal/live"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/timeout"
	"github.com/surecall/surecall/validate"
)

// evidencePolicy narrows p to evidence that could not be checked, for a reason
// that may pass.
func evidencePolicy(p retry.Policy) retry.Policy {
	wanted := p.RetryOn
	p.RetryOn = func(err error) bool {
		doubt, ok := err.(*validate.EvidenceError)
		switch {
		case !ok || doubt.Contradicted:
			return false
		case wanted != nil:
			return wanted(err)
		}
		return retry.Retryable(doubt.Err)
	}
	return p
}

// verify runs each piece of evidence, with retries of its own.
func (e *Executor[In, T]) verify(ctx context.Context, in In, value T, r *record) error {
	r.collect()
	ctx = live.Mute(retry.WithPrevious(ctx, nil))
	for _, evidence := range e.evidence {
		loop := retry.Loop{Policy: &e.evidenceRetry}
		for {
			err := evidence.Verify(ctx, in, value)
			if e.listening() {
				e.emit(ctx, r.outcome(err, report.EvidenceSucceeded, report.EvidenceFailed).named(evidence.Name()))
			}
			if err == nil {
				break
			}
			if wait, stop := loop.Next(ctx, err); stop != "" || loop.Wait(ctx, wait) != "" {
				return cmp.Or(timeout.Interrupted(ctx, err), err)
			}
		}
	}
	return nil
}

// review runs the checks on the accepted value. It returns nil, or a
// *validate.ReviewError with the flags that the value carried and the new ones.
func (e *Executor[In, T]) review(ctx context.Context, in In, value T, rep *report.Report, carried error) error {
	var flags []validate.Result
	verdicts := e.passedChecks // shared until a check fails
	if carried != nil {
		flags = slices.Clone(carried.(*validate.ReviewError).Flags)
		verdicts = append(verdictsOf(flags), verdicts...)
	}
	for i, check := range e.checks {
		if result := check.Validate(value); !result.Valid() {
			if result.ValidatorName() == "" {
				result = validate.Failure(check.Name(), result.Reason())
			}
			if flags == nil {
				verdicts = slices.Clone(verdicts)
			}
			flags = append(flags, result)
			verdicts[len(verdicts)-len(e.checks)+i] = verdictOf(result)
		}
	}
	if rep != nil {
		rep.SetChecks(verdicts)
		rep.Duration = time.Since(rep.StartedAt)
	}
	if flags == nil {
		return nil
	}
	review := &validate.ReviewError{Value: value, Flags: flags}
	if e.listening() || len(e.hooks) > 0 {
		e.flagged(ctx, in, value, rep, review)
	}
	return review
}

func verdictOf(flag validate.Result) report.Verdict {
	return report.Verdict{Name: flag.ValidatorName(), Reason: flag.Reason()}
}

func verdictsOf(flags []validate.Result) []report.Verdict {
	verdicts := make([]report.Verdict, len(flags))
	for i, flag := range flags {
		verdicts[i] = verdictOf(flag)
	}
	return verdicts
}

func (e *Executor[In, T]) flagged(ctx context.Context, in In, value T, rep *report.Report, review *validate.ReviewError) {
	var r record
	r.Attempt, _ = rep.Accepted()
	for _, flag := range review.Flags {
		ev := r.event(report.CheckFailed).named(flag.ValidatorName())
		ev.Class, ev.Reason = report.Review, flag.Reason()
		e.emit(ctx, ev)
	}
	e.callHooks(ctx, &r.Attempt, report.Failure[In, T]{Input: in, Value: value, HasValue: true, Class: report.Review, Err: review})
}
