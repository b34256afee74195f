package eval

import (
	"slices"
	"time"

	"github.com/surecall/surecall/report"
)

// Summary is how one model did on all cases. It counts trials.
type Summary struct {
	Model      string `json:"model"`
	ReportOnly bool   `json:"report_only,omitempty"`

	Trials   int            `json:"trials"`
	Statuses map[Status]int `json:"statuses"`
	// PassRate is the share of trials that passed or need review. A stale one
	// has not passed.
	PassRate float64 `json:"pass_rate"`
	// Classes counts the trials that ended in each class, expected or not.
	Classes map[report.Class]int `json:"classes"`
	// WrongValues counts the values that differ from the expected one.
	WrongValues int            `json:"wrong_values"`
	Sources     map[Source]int `json:"sources"`

	Repairs int          `json:"repairs"`
	Usage   report.Usage `json:"usage"`
	// P50, P95 and P99 are percentiles of [Trial.Latency], by nearest rank.
	P50 time.Duration `json:"p50_ns"`
	P95 time.Duration `json:"p95_ns"`
	P99 time.Duration `json:"p99_ns"`
}

func summarize(m Model, cases []CaseResult) Summary {
	s := Summary{
		Model: m.Name, ReportOnly: m.ReportOnly,
		Statuses: map[Status]int{}, Classes: map[report.Class]int{}, Sources: map[Source]int{},
	}
	var latencies []time.Duration
	for i := range cases {
		v := cases[i].verdictOf(m.Name)
		for j := 0; v != nil && j < len(v.Trials); j++ {
			t := &v.Trials[j]
			if s.add(t); t.Status != Stale && t.Source != Saved {
				latencies = append(latencies, t.Latency)
			}
		}
	}
	s.PassRate = float64(s.Statuses[Passed]+s.Statuses[NeedsReview]) / float64(max(s.Trials, 1))
	if slices.Sort(latencies); len(latencies) > 0 {
		rank := func(percent int) time.Duration { return latencies[(len(latencies)*percent+99)/100-1] }
		s.P50, s.P95, s.P99 = rank(50), rank(95), rank(99)
	}
	return s
}

func (s *Summary) add(t *Trial) {
	s.Trials++
	s.Statuses[t.Status]++
	s.Sources[t.Source]++
	if t.Class != "" {
		s.Classes[t.Class]++
	}
	if len(t.Diff) > 0 {
		s.WrongValues++
	}
	s.Repairs += len(t.Repairs)
	s.Usage = s.Usage.Add(t.Usage)
}
