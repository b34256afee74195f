package eval

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/surecall/surecall/report"
)

// String returns a table with a column for each model, then a line for each case
// that did not simply pass. It is safe to print on a terminal.
func (r *Result) String() string {
	var b strings.Builder
	r.writeSummary(&b)
	separator := "\n"
	for _, c := range r.Cases {
		for _, v := range c.Verdicts {
			if v.Status != Passed {
				fmt.Fprintf(&b, "%s%s\n", separator, oneLine(fmt.Sprintf("%s: %s on %s: %s", v.label(), c.Name, v.Model, clipped(v.reason(), 200))))
				separator = ""
			}
		}
	}
	return b.String()
}

func (r *Result) writeSummary(b *strings.Builder) {
	table := tabwriter.NewWriter(b, 0, 0, 3, ' ', 0)
	header := row{Label: fmt.Sprintf("%s, %s", r.Function, counted(len(r.Cases), "case"))}
	for _, m := range r.Models {
		header.Cells = append(header.Cells, m.title())
	}
	for _, row := range slices.Concat([]row{header}, slices.Concat(r.sections()...)) {
		fmt.Fprint(table, oneLine(row.Label))
		for _, cell := range row.Cells {
			fmt.Fprint(table, "\t", oneLine(cell))
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // a Builder takes every write
}

func (s *Summary) title() string {
	if s.ReportOnly {
		return s.Model + " (report only)"
	}
	return s.Model
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// A row is one measure of every model.
type row struct {
	Label string
	Cells []string
}

func (r *Result) row(label string, measure func(*Summary) any) row {
	cells := make([]string, len(r.Models))
	for i := range r.Models {
		cells[i] = fmt.Sprint(measure(&r.Models[i]))
	}
	return row{label, cells}
}

// sections returns the rows about verdicts, about classes, and about cost.
func (r *Result) sections() [][]row {
	verdicts := []row{r.row("pass rate", func(s *Summary) any { return percent(s.PassRate) })}
	for _, status := range []Status{Passed, NeedsReview, Failed, Stale} {
		verdicts = append(verdicts, r.row(status.words(), func(s *Summary) any { return s.Statuses[status] }))
	}
	verdicts = append(verdicts, r.row("wrong values", func(s *Summary) any { return s.WrongValues }))
	var classes []row
	for _, class := range r.classes() {
		classes = append(classes, r.row("ended in "+string(class), func(s *Summary) any { return s.Classes[class] }))
	}
	return [][]row{verdicts, classes, {
		r.row("repairs", func(s *Summary) any { return s.Repairs }),
		r.row("tokens in / out", func(s *Summary) any { return fmt.Sprintf("%d / %d", s.Usage.InputTokens, s.Usage.OutputTokens) }),
		r.row("latency p50", func(s *Summary) any { return s.latency(s.P50) }),
		r.row("latency p95", func(s *Summary) any { return s.latency(s.P95) }),
		r.row("latency p99", func(s *Summary) any { return s.latency(s.P99) }),
		r.row("replies", func(s *Summary) any {
			return strings.Trim(strings.ReplaceAll(fmt.Sprint(slices.Sorted(maps.Keys(s.Sources))), " ", " and "), "[]")
		}),
	}}
}

// classes returns the six that every comparison shows, then the others that occur.
func (r *Result) classes() []report.Class {
	always := []report.Class{report.Provider, report.Parse, report.Validation, report.Review, report.Semantic, report.Refusal}
	var others []report.Class
	for _, m := range r.Models {
		for class := range m.Classes {
			if !slices.Contains(always, class) {
				others = append(others, class)
			}
		}
	}
	slices.Sort(others)
	return append(always, slices.Compact(others)...)
}

// percent rounds down, so that only a clean run shows 100%.
func percent(share float64) string { return fmt.Sprintf("%v%%", math.Floor(share*1000+1e-9)/10) }

func (s *Summary) latency(d time.Duration) string {
	switch {
	case s.Sources[Saved]+s.Statuses[Stale] == s.Trials:
		return "-"
	case s.Sources[Replayed] > 0:
		return fmt.Sprintf("%v (recorded)", rounded(d))
	}
	return rounded(d).String()
}

func (s Status) words() string { return strings.ReplaceAll(string(s), "_", " ") }
