package builder

import (
	"errors"
	"time"

	"github.com/surecall/surecall/internal/calllog"
	"github.com/surecall/surecall/internal/flagged"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/validate"
)

// A record is an attempt in the making. Only its own goroutine touches it.
type record struct {
	report.Attempt
	offset    time.Duration // from the start of the execution
	verifying time.Duration // spent on evidence
	log       *calllog.Log
	collected bool
	refused   bool // by the breaker, which takes no time
	produced  bool // the call returned a value, whatever became of it
}

// open starts an attempt, offset into an execution that began at origin.
func (r *record) open(number int, origin time.Time, offset time.Duration) {
	r.Number, r.StartedAt, r.offset = number, origin, offset
	if offset > 0 {
		r.StartedAt = origin.Add(offset)
	}
}

// elapsed is the time into the execution at which the next attempt starts. The
// report knows it, unless a sink or hook may have taken time since its last entry.
func (e *Executor[In, T]) elapsed(rep *report.Report) time.Duration {
	if e.quiet || rep.AttemptCount() == 0 {
		return rep.Duration
	}
	return time.Since(rep.StartedAt)
}

// collect takes the model calls made so far. Only the first time gives the
// attempt its reply: a model that then checks the value does not replace it.
func (r *record) collect() {
	if r.log == nil {
		return
	}
	calls, reply := r.log.Take()
	if reply != "" && !r.collected {
		r.SetRawReply(reply)
	}
	r.Calls, r.collected = append(r.Calls, calls...), true
}

// withReply puts the model's reply on the error that turned its value down.
func (r *record) withReply(err error) error {
	if reply := r.RawReply(); reply != "" && !flagged.Usable(err) {
		return &replyError{err, &reply}
	}
	return err
}

type replyError struct {
	cause error
	reply *string // a pointer, so that no fmt verb prints the text
}

func (e *replyError) Error() string    { return e.cause.Error() }
func (e *replyError) Unwrap() error    { return e.cause }
func (e *replyError) RawReply() string { return *e.reply }

func (r *record) conclude(err error) {
	if flagged.Usable(err) {
		r.Status = report.Succeeded
		return
	}
	r.Status, r.Class, r.Err = report.Failed, report.ClassOf(err), err
	if r.Class != report.Validation {
		return
	}
	if failed, ok := errors.AsType[*validate.FailedError](err); ok {
		r.Validation = report.Verdict{Name: failed.ValidatorName, Reason: failed.Reason}
	}
}

func (r *record) close(rep *report.Report) {
	rep.AddAttempt(&r.Attempt)
	rep.Duration = max(rep.Duration, r.offset+r.Duration)
}
