package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// tables prints a Markdown table of median times for each benchmark function.
func (all results) tables() string {
	var b strings.Builder
	for len(all) > 0 {
		title, _ := all[0].split()
		n := slices.IndexFunc(all, func(r *row) bool { other, _ := r.split(); return other != title })
		if n < 0 {
			n = len(all)
		}
		fmt.Fprintf(&b, "### %s\n\n%s\n", title, all[:n].table())
		all = all[n:]
	}
	return b.String()
}

// split parts the job into its package and function, and the rest.
func (r *row) split() (title, rest string) {
	area, rest, _ := strings.Cut(r.job, "/")
	function, rest, _ := strings.Cut(rest, "/")
	return area + ": " + function, rest
}

func (all results) table() string {
	var columns []string
	for _, r := range all {
		for _, c := range r.contenders {
			if !slices.Contains(columns, c) {
				columns = append(columns, c)
			}
		}
	}
	text := line(append([]string{""}, columns...)) + strings.Repeat("|---", len(columns)+1) + "|\n"
	for _, r := range all {
		_, rest := r.split()
		cells := []string{rest}
		for _, c := range columns {
			cells = append(cells, r.cell(c))
		}
		text += line(cells)
	}
	return text
}

func line(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// cell is the time, followed by the benchmark's own metrics.
func (r *row) cell(contender string) string {
	text := duration(r.median(contender, seconds))
	for _, s := range slices.SortedFunc(maps.Keys(r.samples), func(a, b series) int { return strings.Compare(a.unit, b.unit) }) {
		if s.contender == contender && !slices.Contains([]string{seconds, bytes, allocs, "B/s"}, s.unit) {
			text += fmt.Sprintf(", %.3g %s", r.median(contender, s.unit), s.unit)
		}
	}
	return text
}

func duration(d float64) string {
	if math.IsNaN(d) {
		return ""
	}
	for _, unit := range []string{"s", "ms", "µs"} {
		if d >= 0.9995 {
			return fmt.Sprintf("%.3g %s", d, unit)
		}
		d *= 1000
	}
	return fmt.Sprintf("%.3g ns", d)
}
