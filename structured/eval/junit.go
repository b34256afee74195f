package eval

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Time    string     `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
	Output  string     `xml:"system-out,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// writeJUnit writes a test suite for each model, which fails as go test would.
func (r *Result) writeJUnit(w io.Writer) error {
	all := junitSuites{junitCounts: junitCounts{Name: oneLine(r.Function)}}
	for _, m := range r.Models {
		suite := junitSuite{junitCounts: junitCounts{Name: oneLine(r.Function + "." + m.Model)}}
		for i := range r.Cases {
			if v := r.Cases[i].verdictOf(m.Model); v != nil {
				suite.add(r.Cases[i].Name, v, m.ReportOnly)
			}
		}
		all.Suites = append(all.Suites, suite)
		all.Tests, all.Failures, all.Errors = all.Tests+suite.Tests, all.Failures+suite.Failures, all.Errors+suite.Errors
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	return encoder.Encode(all)
}

func (s *junitSuite) add(name string, v *Verdict, reportOnly bool) {
	var seconds float64
	for _, t := range v.Trials {
		if t.Source == Live {
			seconds += t.Latency.Seconds()
		}
	}
	c := junitCase{Name: oneLine(name), Class: s.Name, Time: fmt.Sprintf("%.3f", seconds)}
	note := &junitNote{Message: oneLine(clipped(v.reason(), 500)), Text: v.explain()}
	switch s.Tests++; {
	case v.Status == Stale:
		note.Type, c.Error = string(Stale), note
		s.Errors++
	case v.failsRun(reportOnly):
		note.Type, c.Failure = cmp.Or(string(v.telling().Class), "expectation"), note
		s.Failures++
	case v.Status == Failed:
		note.Message, c.Skipped = reportOnlyNote+note.Message, note
		s.Skipped++
	case v.Status == NeedsReview || v.PassRate < 1:
		c.Output = note.Text
	}
	s.Cases = append(s.Cases, c)
}
