package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/surecall/surecall/structured/eval/internal/values"
)

// Run runs each case as a subtest of t, with a subtest for each model inside it,
// and logs the table of results. It ends the test at once if the suite has a
// mistake, or if a filter or go test's -run selects no case.
func (s Suite[In, T]) Run(t *testing.T) *Result {
	t.Helper()
	result, err := s.run(t.Context(), func(name string, models []Model, try func(Model) Verdict) {
		t.Run(name, func(t *testing.T) {
			for _, m := range models {
				t.Run(m.Name, func(t *testing.T) { announce(t, m, try(m)) })
			}
		})
	})
	if err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	result.writeSummary(&table)
	t.Log("\n" + table.String())
	return result
}

func announce(t *testing.T, m Model, v Verdict) {
	switch {
	case v.failsRun(m.ReportOnly):
		t.Error(v.explain())
	case v.Status == Failed:
		t.Skip(reportOnlyNote + v.explain())
	case v.Status == NeedsReview || v.PassRate < 1:
		t.Log(v.explain())
	}
}

const reportOnlyNote = "the model is report-only, so this does not fail the run: "

// Evaluate is [Suite.Run] outside a test. Its error says that the suite could not
// be run or saved; [Result.Passed] says how the cases went.
func (s Suite[In, T]) Evaluate(ctx context.Context) (*Result, error) {
	return s.run(ctx, func(_ string, models []Model, try func(Model) Verdict) {
		for _, m := range models {
			try(m)
		}
	})
}

// A driver calls try for the models that it wants a case to be tried on.
type driver func(name string, models []Model, try func(Model) Verdict)

// A runner is a suite that has been checked, with its defaults filled in.
type runner[In, T any] struct {
	Suite[In, T]
	cases       []Case[In, T]
	fingerprint Fingerprint
}

func (s Suite[In, T]) prepare() (*runner[In, T], error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	cases, err := s.Load()
	if err != nil {
		return nil, err
	}
	if cases, err = s.selectCases(cases); err != nil {
		return nil, err
	}
	exec, err := s.executor(savedReply{})
	if err != nil {
		return nil, fmt.Errorf("eval: %w", err)
	}
	s.Parallel, s.Repeats, s.MinPassRate = cmp.Or(s.Parallel, 4), cmp.Or(s.Repeats, 1), cmp.Or(s.MinPassRate, 1)
	if len(s.Models) == 0 {
		s.Models = []Model{{Name: "saved_reply"}}
		for _, c := range cases {
			if c.Reply == nil {
				return nil, fmt.Errorf("eval: %s: the case has no reply, and the suite has no Models to ask", c.source)
			}
		}
	}
	return &runner[In, T]{Suite: s, cases: cases, fingerprint: s.fingerprintOf(exec)}, nil
}

func (s Suite[In, T]) run(ctx context.Context, drive driver) (*Result, error) {
	r, err := s.prepare()
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	rows, hashes := make([]CaseResult, len(r.cases)), make([]string, len(r.cases))
	finished := inParallel(ctx, r.Parallel, len(r.cases), func(i int) {
		c, row := &r.cases[i], &rows[i]
		*row = CaseResult{Name: c.Name, Description: c.Description, Tags: c.Tags, Expected: c.Expect.describe(rootOf(r.Function.Shape()))}
		hashes[i] = values.Hash(c.Input, c.Expect.Value, row.Expected) // before a pipeline can change the input
		drive(c.Name, r.Models, func(m Model) Verdict {
			v, err := r.verdict(ctx, c, m)
			if err != nil {
				stop(err)
			}
			row.Verdicts = append(row.Verdicts, v)
			return v
		})
	})
	done := 0
	for i := range finished {
		done++
		r.progress(done, &rows[i])
	}
	if err := context.Cause(ctx); err != nil {
		return nil, fmt.Errorf("eval: %w", err)
	}
	result := r.result(rows, hashes)
	if len(result.Cases) == 0 {
		return nil, errors.New("eval: go test's -run or -skip selects none of this suite's cases")
	}
	if s.Out != "" {
		err = result.Save(s.Out)
	}
	return result, err
}

// inParallel calls do for each number below n, until ctx ends. The channel gets
// the numbers as they are done, and is closed after the last.
func inParallel(ctx context.Context, workers, n int, do func(int)) <-chan int {
	finished := make(chan int, n)
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(workers, n) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				do(i)
				finished <- i
			}
		})
	}
	go func() {
		group.Wait()
		close(finished)
	}()
	return finished
}

func (r *runner[In, T]) progress(done int, c *CaseResult) {
	if r.Progress == nil || len(c.Verdicts) == 0 {
		return
	}
	outcomes := make([]string, len(c.Verdicts))
	for i, v := range c.Verdicts {
		outcomes[i] = v.Model + " " + v.label()
	}
	total := fmt.Sprint(len(r.cases))
	fmt.Fprintf(r.Progress, "[%*d/%s] %s\n", len(total), done, total, oneLine(c.Name+": "+strings.Join(outcomes, ", ")))
}

// result gathers the cases that ran.
func (r *runner[In, T]) result(rows []CaseResult, hashes []string) *Result {
	result := &Result{Version: resultVersion, Function: r.Function.Name(), Fingerprint: r.fingerprint}
	ran := map[string]string{}
	for i, row := range rows {
		if len(row.Verdicts) > 0 {
			ran[row.Name], result.Cases = hashes[i], append(result.Cases, row)
		}
	}
	result.Fingerprint.Cases = values.Hash(ran)
	for _, m := range r.Models {
		if summary := summarize(m, result.Cases); summary.Trials > 0 {
			result.Models = append(result.Models, summary)
		}
	}
	return result
}
