package eval

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/eval/internal/values"
	"github.com/surecall/surecall/validate"
)

// judge holds an execution against what the case expects.
func (r *runner[In, T]) judge(c *Case[In, T], e execution[T]) (t Trial) {
	t = Trial{Source: e.source}
	defer func() {
		if p := recover(); p != nil { // in a validator or a go-cmp option
			t.fail("%v", &brokenError{withStack(p)})
		}
		switch t.Status = Passed; {
		case len(t.Problems) > 0 || len(t.Flags) > 0 && r.FailOnReview:
			t.Status = Failed
		case len(t.Flags) > 0:
			t.Status = NeedsReview
		}
	}()
	if e.broken() {
		t.fail("%v", e.err)
		return t
	}
	e.describe(&t)
	r.judgeOutcome(&t, &c.Expect, &e)
	if e.err == nil {
		r.judgeValue(&t, &c.Expect, &e.Value)
		// Removing a rule must not turn the answer that it caught into the right one.
		if c.ruledOut && t.Class == "" && !c.Expect.judgesValue() && c.Reply != nil && c.Reply.Text == e.last().RawReply() {
			t.flag("the reply that was turned down is now accepted; if it is right, give the value under expect")
		}
	}
	judgeLatency(&t, &c.Expect, e.latency)
	return t
}

func withStack(panicked any) string { return fmt.Sprintf("panic: %v\n%s", panicked, debug.Stack()) }

func (t *Trial) fail(format string, args ...any) {
	t.Problems = append(t.Problems, fmt.Sprintf(format, args...))
}

func (t *Trial) flag(format string, args ...any) {
	t.Flags = append(t.Flags, fmt.Sprintf(format, args...))
}

func (e *execution[T]) describe(t *Trial) {
	t.Class, t.Latency, t.Usage, t.Timeline = e.class(), e.latency, e.Report.Usage(), e.Report.String()
	for _, a := range e.Report.Attempts() {
		t.Replies = append(t.Replies, a.RawReply())
		for _, call := range a.Calls {
			t.Repairs = append(t.Repairs, call.Repairs...)
		}
	}
	if e.err == nil {
		t.Value = values.Show(e.Value, "  ")
	}
}

func (r *runner[In, T]) judgeOutcome(t *Trial, want *Expect[T], e *execution[T]) {
	rules, detail := failedRules(e.last().Err), ""
	if e.err != nil {
		// The function and the class are known, so the cause can come first.
		text := strings.TrimPrefix(report.ErrorText(cmp.Or(e.last().Err, e.err)), "llm: "+r.Function.Name()+": ")
		detail = ": " + strings.TrimPrefix(text, string(t.Class)+": ")
	}
	var flags []string
	for _, check := range e.Report.Checks() {
		if !check.Valid {
			rules, flags = append(rules, check.Name), append(flags, check.Name+": "+check.Reason)
			detail = ": " + strings.Join(flags, "; ")
		}
	}
	needsValue := want.judgesValue() || want.Outcome == "" && want.Rule == ""
	switch got := cmp.Or(t.Class, Clean); {
	case want.Outcome != "" && want.Outcome != got:
		t.fail("want outcome %s, got %s%s", want.Outcome, got, detail)
	case needsValue && e.err != nil:
		t.fail("want a value, got %s%s", got, detail)
	case want.Rule != "" && !slices.Contains(rules, want.Rule):
		t.fail("want rule %s to fail, got %s%s", want.Rule, got, detail)
	case want.Outcome == "" && want.Rule == "":
		t.Flags = flags
	}
}

// failedRules names the assertion, evidence or checks behind err.
func failedRules(err error) (rules []string) {
	if failed, ok := errors.AsType[*validate.FailedError](err); ok {
		return []string{failed.ValidatorName}
	}
	if doubt, ok := errors.AsType[*validate.EvidenceError](err); ok && doubt.Contradicted {
		return []string{doubt.EvidenceName}
	}
	if review, ok := errors.AsType[*validate.ReviewError](err); ok {
		for _, flag := range review.Flags {
			rules = append(rules, flag.ValidatorName())
		}
	}
	return rules
}

func (r *runner[In, T]) judgeValue(t *Trial, want *Expect[T], got *T) {
	if want.Value != nil {
		differences, err := values.DiffAt(rootOf(r.Function.Shape()), want.Value, got, want.Fields, want.Tolerance, r.CmpOptions...)
		if err != nil {
			t.fail("%v", err)
		}
		for _, d := range differences {
			t.Diff = append(t.Diff, d.String())
		}
		if len(differences) > 0 {
			t.fail("the value differs from the expected one")
		}
	}
	for _, v := range want.Assert {
		if result := v.Validate(*got); !result.Valid() {
			t.fail("assertion %s failed: %s", cmp.Or(result.ValidatorName(), v.Name()), result.Reason())
		}
	}
	for _, v := range want.Check {
		if result := v.Validate(*got); !result.Valid() {
			t.flag("%s: %s", cmp.Or(result.ValidatorName(), v.Name()), result.Reason())
		}
	}
}

func judgeLatency[T any](t *Trial, want *Expect[T], took time.Duration) {
	switch {
	case t.Source == Saved && want.MaxLatency+want.ReviewLatency > 0:
		t.flag("latency is not checked: a saved reply has none")
	case want.MaxLatency > 0 && took > want.MaxLatency:
		t.fail("took %v, over the limit of %v", rounded(took), want.MaxLatency)
	case want.ReviewLatency > 0 && took > want.ReviewLatency:
		t.flag("took %v, over %v", rounded(took), want.ReviewLatency)
	}
}
