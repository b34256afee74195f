package builder_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/fallback"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
)

func TestTime(t *testing.T) {
	const s = time.Second
	timedOut := report.Timeout
	patient := fallback.Chain[string, string]{Candidates: []fallback.Candidate[string, string]{{Name: "patient", Call: hangs, Timeout: 5 * s}}}
	for _, tc := range []struct {
		reason  string
		chain   chain
		classes []report.Class
		stop    report.StopReason
		took    time.Duration
		class   report.Class
	}{
		{"a late success is kept",
			builder.New[string](after(3*s, gives("ok"))).WithTimeout(s).WithTotalTimeout(2 * s),
			[]report.Class{""}, "", 3 * s, ""},
		{"a fallback has the executor's timeout, or its own",
			builder.New[string](hangs).WithTimeout(s).WithFallback("spare", hangs).WithFallbackChain(patient),
			[]report.Class{timedOut, timedOut, timedOut}, report.StopExhausted, 7 * s, timedOut},
		{"the total timeout ends everything",
			builder.New[string](hangs).WithRetries(3).WithTotalTimeout(s).WithFallback("spare", gives("ok")),
			[]report.Class{timedOut}, report.StopDeadline, s, timedOut},
		{"retries leave the fallback one attempt's time",
			builder.New[string](hangs).WithRetry(atOnce(9)).WithTimeout(s).WithTotalTimeout(3500*time.Millisecond).WithFallback("spare", after(s, gives("ok"))),
			[]report.Class{timedOut, timedOut, ""}, report.StopDeadline, 3 * s, ""},
		{"without a timeout, the slowest attempt is the measure",
			builder.New[string](after(s, fails(errBoom))).WithRetry(atOnce(9)).WithTotalTimeout(3*s).WithFallback("spare", gives("ok")),
			[]report.Class{report.Provider, report.Provider, ""}, report.StopDeadline, 2 * s, ""},
		{"a delay past the deadline goes to the fallback at once",
			builder.New[string](fails(retry.After(errBoom, 20*s))).WithRetries(3).WithTotalTimeout(10*s).WithFallback("spare", gives("ok")),
			[]report.Class{report.Provider, ""}, report.StopDeadline, 0, ""},
		{"a value rejected after the total timeout ends as a timeout",
			builder.New[string](after(2*s, gives(""))).WithValidation(nonEmpty).WithTotalTimeout(s),
			[]report.Class{report.Validation}, report.StopDeadline, 2 * s, timedOut},
		{"the operation's own deadline is not our timeout",
			builder.New[string](fails(context.DeadlineExceeded)).WithTimeout(s),
			[]report.Class{report.Provider}, report.StopExhausted, 0, report.Provider},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				res, err := tc.chain.MustBuild().Run(t.Context(), "")
				same(t, "attempts", classesOf(res.Report), tc.classes)
				same(t, "stop", res.Report.StopReason, tc.stop)
				same(t, "duration", res.Report.Duration, tc.took)
				same(t, "class", report.ClassOf(err), tc.class)
				same(t, "matches DeadlineExceeded", errors.Is(err, context.DeadlineExceeded), err != nil)
			})
		})
	}
}
