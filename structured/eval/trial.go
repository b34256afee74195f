package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/internal/nowait"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
)

// verdict makes every trial of a case on a model. An error ends the run.
func (r *runner[In, T]) verdict(ctx context.Context, c *Case[In, T], m Model) (v Verdict, err error) {
	v.Model = m.Name
	askAgain := r.Record == RecordAll
	switch {
	case r.Recordings == "" && m.Client == nil:
		for range r.Repeats {
			v.Trials = append(v.Trials, r.judge(c, r.execute(nowait.With(ctx), c, savedReply(*c.Reply), Saved)))
		}
	case r.Recordings == "":
		v.Trials, _ = r.ask(ctx, c, m)
	case r.Record != RecordAll:
		var wanting bool
		v.Trials, wanting = r.replay(ctx, c, m)
		askAgain = wanting && r.Record == RecordStale
	}
	if askAgain {
		var runs []recordedRun
		if v.Trials, runs = r.ask(ctx, c, m); ctx.Err() == nil {
			err = saveRecording(recordingPath(r.Recordings, m.Name, c.Name), r.fingerprint, runs)
		}
	}
	v.conclude(r.MinPassRate)
	return v, err
}

// ask makes the trials on the model itself.
func (r *runner[In, T]) ask(ctx context.Context, c *Case[In, T], m Model) (trials []Trial, runs []recordedRun) {
	for range r.Repeats {
		client, tape := m.Client, &recorder{client: m.Client, start: time.Now()}
		if r.Recordings != "" {
			client = tape
		}
		e := r.execute(ctx, c, client, Live)
		e.latency = e.Report.Duration
		trials, runs = append(trials, r.judge(c, e)), append(runs, tape.finish(e.Report))
	}
	return trials, runs
}

// replay makes the trials on a recording. It is wanting if it is stale, or if a
// trial failed because the model was not reached, as with a wrong key.
func (r *runner[In, T]) replay(ctx context.Context, c *Case[In, T], m Model) (trials []Trial, wanting bool) {
	path := recordingPath(r.Recordings, m.Name, c.Name)
	runs, err := loadRecording(path, r.fingerprint, r.Repeats)
	if err != nil {
		return slices.Repeat([]Trial{staleTrial(err)}, r.Repeats), true
	}
	for _, run := range runs {
		unanswered := run.unanswered()
		ctx, stop := context.WithCancelCause(nowait.With(ctx))
		tape := &player{run: run, stop: stop}
		e := r.execute(ctx, c, tape, Replayed)
		stop(nil)
		if e.latency, err = tape.finish(); err != nil {
			trials, wanting = append(trials, staleTrial(fmt.Errorf("%s: %w", path, err))), true
			continue
		}
		t := r.judge(c, e)
		if unanswered && t.Status == Failed {
			t.fail("%s: the recording ends without a reply; %s", path, recordAgain)
			wanting = true
		}
		trials = append(trials, t)
	}
	return trials, wanting
}

const recordAgain = `record it with Record set to "stale"`

func staleTrial(cause error) Trial {
	return Trial{Status: Stale, Source: Replayed, Problems: []string{fmt.Sprintf("%v; %s", cause, recordAgain)}}
}

// An execution is what came of one run of the pipeline.
type execution[T any] struct {
	builder.Result[T]
	err     error
	source  Source
	latency time.Duration
}

// A brokenError is a fault in the test's own code, which no case can expect.
type brokenError struct{ cause any }

func (e *brokenError) Error() string { return fmt.Sprint("the trial broke down: ", e.cause) }

func (r *runner[In, T]) execute(ctx context.Context, c *Case[In, T], client llm.Client, source Source) (e execution[T]) {
	e.source = source
	defer func() {
		if p := recover(); p != nil {
			e.err = &brokenError{withStack(p)}
		}
	}()
	exec, err := r.executor(client)
	if err != nil {
		e.err = &brokenError{err}
		return e
	}
	e.Result, e.err = exec.Run(ctx, c.Input)
	return e
}

func (e *execution[T]) broken() bool {
	_, ok := errors.AsType[*brokenError](e.err)
	return ok
}

// class is "" for a clean value.
func (e *execution[T]) class() report.Class {
	if e.NeedsReview() {
		return report.Review
	}
	return report.ClassOf(e.err)
}

// last returns the attempt that decided the execution.
func (e *execution[T]) last() report.Attempt {
	accepted, ok := e.Report.Accepted()
	if attempts := e.Report.Attempts(); !ok && len(attempts) > 0 {
		return attempts[len(attempts)-1]
	}
	return accepted
}
