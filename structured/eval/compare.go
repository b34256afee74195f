package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/structured/eval/internal/values"
)

// Fingerprint identifies what must stay fixed for models to be compared.
type Fingerprint struct {
	Prompt string `json:"prompt"`
	Schema string `json:"schema"`
	// Rules covers the pipeline's policies and the names of its rules, and the
	// suite's terms for passing. It cannot see inside a function.
	Rules string `json:"rules"`
	// Cases covers the name, input and expectation of each case that ran.
	Cases string `json:"cases"`
}

func (s *Suite[In, T]) fingerprintOf(exec *builder.Executor[In, T]) Fingerprint {
	return Fingerprint{
		Prompt: values.Hash(s.Function.Prompt()),
		Schema: values.Hash(string(s.Function.Shape().JSONSchema())),
		Rules:  values.Hash(exec.String(), s.FailOnReview, s.MinPassRate),
	}
}

// Compare puts the models of several results side by side, such as today's and
// one from [ReadResult]. It refuses results whose fingerprints differ. A model
// whose name is taken gets a number.
func Compare(results ...*Result) (*Result, error) {
	if len(results) == 0 || slices.Contains(results, nil) {
		return nil, errors.New("eval: Compare needs results, and none may be nil")
	}
	all := *results[0]
	all.Models, all.Cases = nil, slices.Clone(all.Cases)
	rows := map[string]*CaseResult{}
	for i := range all.Cases {
		all.Cases[i].Verdicts, rows[all.Cases[i].Name] = nil, &all.Cases[i]
	}
	for i, r := range results {
		if parts := r.Fingerprint.differences(all.Fingerprint); len(parts) > 0 {
			return nil, fmt.Errorf("eval: results 1 and %d cannot be compared: they differ in %s", i+1, strings.Join(parts, ", "))
		}
		for _, m := range r.Models {
			name := all.freeName(m.Model)
			for _, c := range r.Cases {
				if v, row := c.verdictOf(m.Model), rows[c.Name]; v != nil && row != nil {
					row.Verdicts = append(row.Verdicts, Verdict{name, v.Status, v.PassRate, v.Trials})
				}
			}
			m.Model = name
			all.Models = append(all.Models, m)
		}
	}
	return &all, nil
}

func (f Fingerprint) differences(other Fingerprint) (parts []string) {
	for _, d := range values.Diff(f, other, 0) {
		parts = append(parts, d.Path)
	}
	return parts
}

func (r *Result) freeName(model string) string {
	name := model
	for n := 2; slices.ContainsFunc(r.Models, func(m Summary) bool { return m.Model == name }); n++ {
		name = fmt.Sprintf("%s (%d)", model, n)
	}
	return name
}
