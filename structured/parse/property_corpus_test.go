package parse_test

import (
	"strings"
	"testing"
)

func TestCorpusOutcomesSurviveHarmlessChanges(t *testing.T) {
	changes := map[string]func(string) string{
		"a byte order mark": func(s string) string { return "\ufeff" + s },
		"blank lines":       func(s string) string { return "\r\n \n" + s + " \r\n" },
		"reasoning": func(s string) string {
			return "<think>Is it {\"name\": \"Zed\"}, [\"z\"] or\n7\n?</think>\n" + s
		},
		"CRLF": func(s string) string { return strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(s) },
	}
	eachCorpusCase(t, func(t *testing.T, c corpusCase, p propParser) {
		// Which fault is named may differ; whether there is one may not.
		if c.Error != "" {
			c.Error = "any"
		}
		for name, change := range changes {
			if name == "CRLF" && strings.Contains(string(c.Want), `\n`) {
				continue // it would change the value
			}
			changed := c
			changed.Input = change(c.Input)
			value, _, err := p.parse(changed.Input)
			if problem := changed.judge(value, err); problem != "" {
				t.Errorf("with %s, %s %q: %s", name, c.Type, changed.Input, problem)
			}
		}
	})
}
