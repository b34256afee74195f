package report

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"
)

// String returns the report as a timeline: a summary, then a line for each
// attempt and each check.
func (r Report) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s", r.Operation, r.Status)
	if r.Class != "" {
		fmt.Fprintf(&b, " (%s)", r.Class)
	}
	fmt.Fprintf(&b, " in %s, %s", rounded(r.Duration), counted(r.count, "attempt"))
	if r.Idempotency != "" {
		fmt.Fprintf(&b, ", %s", r.Idempotency)
	}
	if usage := r.Usage(); usage != (Usage{}) {
		fmt.Fprintf(&b, ", %s", tokens(usage))
	}
	attempts := r.Attempts()
	for i, a := range attempts {
		fmt.Fprintf(&b, "\n  %-8s %s", "+"+rounded(a.StartedAt.Sub(r.StartedAt)).String(), a)
		lastTry := a.Fallback == "" && (i+1 == len(attempts) || attempts[i+1].Fallback != "")
		if lastTry && r.StopReason != "" {
			fmt.Fprintf(&b, "\n  %-8s no retry: %s", "", r.StopReason)
		}
	}
	for _, check := range r.checks {
		outcome := "passed"
		if !check.Valid {
			outcome = "flagged: " + oneLine(check.Reason)
		}
		fmt.Fprintf(&b, "\n  %-8s check %s %s", "", check.Name, outcome)
	}
	return b.String()
}

// String returns the attempt as one line of a timeline.
func (a Attempt) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "#%d ", a.Number)
	if a.Fallback != "" {
		fmt.Fprintf(&b, "fallback %s ", a.Fallback)
	}
	if a.Hedge {
		b.WriteString("hedge ")
	}
	b.WriteString(string(a.Status))
	if !a.Unmeasured {
		fmt.Fprintf(&b, " in %s", rounded(a.Duration))
	}
	if notes := a.notes(); len(notes) > 0 {
		fmt.Fprintf(&b, " (%s)", strings.Join(notes, "; "))
	}
	if a.Err != nil {
		fmt.Fprintf(&b, " [%s] %s", a.Class, oneLine(ErrorText(a.Err)))
	}
	return b.String()
}

func (a Attempt) notes() []string {
	var notes, repairs []string
	if a.LimitWait > 0 {
		notes = append(notes, fmt.Sprintf("waited %s for a limit", rounded(a.LimitWait)))
	}
	if a.LocalState {
		notes = append(notes, "shared state out of reach")
	}
	if usage := a.Usage(); usage != (Usage{}) {
		notes = append(notes, tokens(usage))
	}
	fixups := 0
	for _, call := range a.Calls {
		if call.Fixup {
			fixups++
		}
		for _, repair := range call.Repairs {
			if !slices.Contains(repairs, repair.Kind) {
				repairs = append(repairs, repair.Kind)
			}
		}
	}
	if fixups > 0 {
		notes = append(notes, counted(fixups, "fixup call"))
	}
	if len(repairs) > 0 {
		notes = append(notes, "repaired: "+strings.Join(repairs, ", "))
	}
	return notes
}

// LogValue implements [slog.LogValuer] with a summary and the last error.
func (r Report) LogValue() slog.Value {
	var attrs attrList
	attrs.text("operation_name", r.Operation)
	attrs.text("status", string(r.Status))
	attrs = append(attrs,
		slog.Float64("duration_seconds", r.Duration.Seconds()),
		slog.Int("attempt_count", r.count),
		slog.Int("retry_count", r.RetryCount()),
	)
	attrs.text("failure_class", string(r.Class))
	attrs.text("stop_reason", string(r.StopReason))
	attrs.text("idempotency", string(r.Idempotency))
	attrs.usage(r.Usage())
	if attempts := r.Attempts(); len(attempts) > 0 {
		last := attempts[len(attempts)-1]
		attrs.text("fallback_candidate_name", last.Fallback)
		if r.Status == Failed {
			attrs.text("error", ErrorText(last.Err))
		}
	}
	return slog.GroupValue(attrs...)
}

func rounded(d time.Duration) time.Duration {
	if d >= 10*time.Millisecond {
		return d.Round(time.Millisecond)
	}
	return d.Round(time.Microsecond)
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func tokens(u Usage) string {
	return fmt.Sprintf("%d tokens in, %d out", u.InputTokens, u.OutputTokens)
}

// oneLine keeps a message with line breaks from posing as further attempts.
func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
