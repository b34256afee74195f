package eval

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/surecall/surecall/report"
)

const resultVersion = 1

// Result is the outcome of a run. It is plain data: [Result.Save] writes it as
// JSON, and [ReadResult] reads that. It holds the models' raw replies.
type Result struct {
	Version     int          `json:"version"`
	Function    string       `json:"function"`
	Fingerprint Fingerprint  `json:"fingerprint"`
	Models      []Summary    `json:"models"`
	Cases       []CaseResult `json:"cases"`
}

// CaseResult is one case, with a verdict for each model that it was tried on.
type CaseResult struct {
	Name        string    `json:"name"`
	Description string    `json:"description,omitempty"`
	Tags        []string  `json:"tags,omitempty"`
	Expected    string    `json:"expected"`
	Verdicts    []Verdict `json:"verdicts"`
}

// Verdict is how one model did on one case.
type Verdict struct {
	Model    string  `json:"model"`
	Status   Status  `json:"status"`
	PassRate float64 `json:"pass_rate"` // the share of Trials that passed or need review
	Trials   []Trial `json:"trials"`
}

// Trial is one execution of a case.
type Trial struct {
	Status Status `json:"status"`
	Source Source `json:"source"`
	// Class is that of the failure or flag, whether or not the case expects it.
	Class    report.Class `json:"class,omitempty"`
	Problems []string     `json:"problems,omitempty"` // why it failed or is stale
	Flags    []string     `json:"flags,omitempty"`    // why it needs review
	Diff     []string     `json:"diff,omitempty"`

	Value    string          `json:"value,omitempty"`   // as JSON
	Replies  []string        `json:"replies,omitempty"` // the raw reply of each attempt
	Repairs  []report.Repair `json:"repairs,omitempty"`
	Timeline string          `json:"timeline,omitempty"`
	Usage    report.Usage    `json:"usage,omitzero"`
	// Latency is what a Live execution took, or what a Replayed one took when it
	// was recorded. A Saved reply has none.
	Latency time.Duration `json:"latency_ns,omitempty"`
}

// Status says how a trial, or a case on a model, went.
type Status string

// The statuses.
const (
	Passed      Status = "passed"
	NeedsReview Status = "needs_review" // only soft conditions failed
	Failed      Status = "failed"
	Stale       Status = "stale" // no recording fits, so nothing is known
)

// Source says where a trial's replies came from.
type Source string

// The sources.
const (
	Live     Source = "live"
	Replayed Source = "replayed"
	Saved    Source = "saved" // the case's own Reply
)

// Passed reports whether no recording is stale and no case failed, apart from
// those of models that are report-only.
func (r *Result) Passed() bool {
	for _, m := range r.Models {
		for i := range r.Cases {
			if v := r.Cases[i].verdictOf(m.Model); v != nil && v.failsRun(m.ReportOnly) {
				return false
			}
		}
	}
	return true
}

func (c *CaseResult) verdictOf(model string) *Verdict {
	if i := slices.IndexFunc(c.Verdicts, func(v Verdict) bool { return v.Model == model }); i >= 0 {
		return &c.Verdicts[i]
	}
	return nil
}

func (v *Verdict) failsRun(reportOnly bool) bool {
	return v.Status == Stale || v.Status == Failed && !reportOnly
}

func (v *Verdict) count(statuses ...Status) (n int) {
	for i := range v.Trials {
		if slices.Contains(statuses, v.Trials[i].Status) {
			n++
		}
	}
	return n
}

func (v *Verdict) conclude(minPassRate float64) {
	v.PassRate = float64(v.count(Passed, NeedsReview)) / float64(len(v.Trials))
	switch v.Status = Passed; {
	case v.count(Stale) > 0:
		v.Status = Stale
	case v.PassRate < minPassRate:
		v.Status = Failed
	case v.count(NeedsReview) > 0:
		v.Status = NeedsReview
	}
}

// label is the status, with the count of passes if there were repeats.
func (v *Verdict) label() string {
	label := v.Status.words()
	if len(v.Trials) > 1 && v.Status != Stale {
		label += fmt.Sprintf(" (%d/%d)", v.count(Passed, NeedsReview), len(v.Trials))
	}
	return label
}

// telling returns the first trial that has the verdict's status, if there is one.
func (v *Verdict) telling() Trial {
	for _, t := range v.Trials {
		if t.Status == v.Status {
			return t
		}
	}
	return Trial{}
}

// reason is the shortest account of a verdict that is not a plain pass.
func (v *Verdict) reason() string {
	t := v.telling()
	if reasons := slices.Concat(t.Diff, t.Problems, t.Flags); len(reasons) > 0 {
		return reasons[0]
	}
	return ""
}

// explain gives a verdict in full, in text that is safe for a terminal.
func (v *Verdict) explain() string {
	lines := []string{v.label()}
	for i, t := range v.Trials {
		if t.Status == Passed || t.Status == Stale && i > 0 && slices.Equal(t.Problems, v.Trials[i-1].Problems) {
			continue
		}
		if len(v.Trials) > 1 {
			lines = append(lines, fmt.Sprintf("trial %d:", i+1))
		}
		lines = slices.Concat(lines, t.Problems, t.Diff, t.Flags)
		if last := len(t.Replies) - 1; t.Status == Failed && last >= 0 {
			if t.Replies[last] != "" {
				lines = append(lines, "reply: "+clipped(t.Replies[last], 2000))
			}
			if t.Source == Saved {
				lines = append(lines, "(this is the case's saved reply; to try a new prompt, give the suite Models)")
			}
		}
	}
	return visible(strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n  "))
}
