package eval

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// selectCases applies Include and Exclude.
func (s *Suite[In, T]) selectCases(cases []Case[In, T]) ([]Case[In, T], error) {
	included, err := matching(cases, "Include", s.Include, true)
	if err != nil {
		return nil, err
	}
	excluded, err := matching(cases, "Exclude", s.Exclude, false)
	if err != nil {
		return nil, err
	}
	cases = slices.DeleteFunc(cases, func(c Case[In, T]) bool {
		return excluded[c.Name] || len(s.Include) > 0 && !included[c.Name]
	})
	if len(cases) == 0 {
		return nil, errors.New("eval: Exclude leaves no case to run")
	}
	return cases, nil
}

// matching returns the names of the cases that an entry matches.
func matching[In, T any](cases []Case[In, T], field string, entries []string, mustMatch bool) (map[string]bool, error) {
	matched := map[string]bool{}
	for _, entry := range entries {
		tag, byTag := strings.CutPrefix(entry, "tag:")
		pattern, err := regexp.Compile(entry)
		if err != nil && !byTag {
			return nil, fmt.Errorf("eval: %s: %w", field, err)
		}
		found := false
		for _, c := range cases {
			if byTag && slices.Contains(c.Tags, tag) || !byTag && pattern.MatchString(c.Name) {
				matched[c.Name], found = true, true
			}
		}
		if mustMatch && !found {
			return nil, fmt.Errorf("eval: %s: %q selects none of the %d cases", field, entry, len(cases))
		}
	}
	return matched, nil
}
