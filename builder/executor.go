package builder

import (
	"context"
	"time"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/fallback"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/internal/clock"
	"github.com/surecall/surecall/internal/flagged"
	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/timeout"
	"github.com/surecall/surecall/validate"
)

// Executor runs an operation under the policies of its [Builder]. It never
// changes and is safe for concurrent use.
type Executor[In, T any] struct {
	observers
	preset string
	// quiet says that nothing needs a record or a clock until an attempt fails.
	quiet bool

	idempotency  *idempotent[In, T]
	totalTimeout time.Duration
	reserves     bool          // the total has room for an attempt and a fallback
	lastStart    time.Duration // if so, a call that starts later takes the fallback's time
	retry        retry.Policy
	hedge        *hedge.Policy
	breaker      *breaker.Breaker
	limiters     []limit.Limiter
	cost         func(In) int
	primary      fallback.Candidate[In, T]
	chain        fallback.Chain[In, T]

	validates     bool
	policy        validate.Policy[T]
	evidence      []validate.Evidence[In, T]
	evidenceRetry retry.Policy
	checks        []validate.Validator[T]
	passedChecks  []report.Verdict

	discard func(T)
	hooks   []func(context.Context, report.Failure[In, T])
}

// Result is what [Executor.Run] returns.
type Result[T any] struct {
	Value  T // the zero value after a failure
	Report report.Report
}

// NeedsReview reports whether the value is flagged. [report.Report.Checks] says why.
func (r Result[T]) NeedsReview() bool { return r.Report.Status == report.NeedsReview }

// Run executes the operation and reports on it, also when it fails. The error
// is nil or an [*ExecutionError].
func (e *Executor[In, T]) Run(ctx context.Context, in In) (res Result[T], err error) {
	if res.Value, err = e.observe(ctx, in, &res.Report); flagged.Usable(err) {
		err = nil
	}
	return res, err
}

// Do executes the operation and has its shape, so executors nest and chain. The
// error is nil, a [*validate.ReviewError] beside a flagged value, or an
// [*ExecutionError].
func (e *Executor[In, T]) Do(ctx context.Context, in In) (T, error) {
	if e.quiet {
		return e.execute(ctx, in, nil)
	}
	var rep report.Report
	return e.observe(ctx, in, &rep)
}

// observe opens and closes the report around an execution.
func (e *Executor[In, T]) observe(ctx context.Context, in In, rep *report.Report) (value T, err error) {
	rep.Operation, rep.StartedAt = e.name, clock.Now()
	if e.listening() {
		ctx = e.begin(ctx, report.Event{Kind: report.OperationStarted, Time: rep.StartedAt})
		defer func() { e.operationEnded(ctx, rep, err) }()
	}
	if e.idempotency != nil {
		value, err = e.executeOnce(ctx, in, rep)
	} else {
		value, err = e.execute(ctx, in, rep)
	}
	if err == nil {
		rep.Status = report.Succeeded
	} else if flagged.Usable(err) {
		rep.Status = report.NeedsReview
	}
	return value, err
}

// execute is total timeout > retry > fallbacks > checks. Here and below, a
// bare *validate.ReviewError is a flagged value, and a nil report or record
// means that a quiet executor is making its first attempt.
func (e *Executor[In, T]) execute(ctx context.Context, in In, rep *report.Report) (value T, err error) {
	if ctx.Err() != nil {
		return value, e.fail(rep, timeout.Interrupted(ctx, nil))
	}
	ctx = retry.WithPrevious(ctx, nil)
	if e.totalTimeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = timeout.Context(ctx, e.totalTimeout)
		defer cancel()
	}
	if e.retry.Budget != nil {
		e.retry.Budget.RecordCall()
	}
	if rep == nil {
		value, err = e.guarded(ctx, in, nil)
	} else {
		value, err = e.round(ctx, in, rep)
	}
	if !flagged.Usable(err) {
		if value, err = e.recover(ctx, in, rep, err); !flagged.Usable(err) {
			return value, err
		}
	}
	if err != nil || len(e.checks) > 0 {
		err = e.review(ctx, in, value, rep, err)
	}
	return value, err
}
