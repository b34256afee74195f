package parse_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

// propStyles writes minified JSON in the styles that models use.
func propStyles(minified string) []string {
	var indented bytes.Buffer
	_ = json.Indent(&indented, []byte(minified), "", "  ")
	spaced := strings.NewReplacer(",", ", ", ":", ": ").Replace(minified)
	key := regexp.MustCompile(`"(\w+)":`)
	return []string{
		minified, spaced, indented.String(), strings.ReplaceAll(spaced, `"`, "'"),
		key.ReplaceAllString(spaced, "$1:"), key.ReplaceAllString(indented.String(), "$1:"),
	}
}

// A slip may be refused, but it must not merge, drop or change members.
func TestOneSlipOfPunctuationGivesNoOtherValue(t *testing.T) {
	slips := map[rune]string{'{': "[(", '}': "])}", '[': "{(", ']': "})]", ',': ";.,", ':': ",=:", '"': "'”", '\'': `"’`}
	for name, minified := range map[string]string{
		"People":  `[{"name":"Ana Li","age":31,"email":"a@x"},{"name":"Bo","age":4}]`,
		"Notes":   `{"tags":["a b","c"],"title":"T"}`,
		"Strings": `["red wine","b","c"]`,
		"Labels":  `{"a":"x y","b":"z"}`,
		"Scores":  `{"a":1,"b":2.5}`,
		"Matrix":  `[[1],[2],[3]]`,
		"Tree":    `{"label":"a","children":[{"label":"b","children":[]},{"label":"c","children":[]}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			p := corpusTypes[name](t, "")
			check := func(slipped string) {
				if json.Valid([]byte(slipped)) {
					return
				}
				for _, text := range []string{slipped, "Here:\n```json\n" + slipped + "\n```"} {
					got, _, err := p.parse(text)
					if problem := (corpusCase{Input: text, Want: []byte(minified), Error: "any"}).judge(got, err); problem != "" {
						t.Errorf("%q: %s", text, problem)
					}
				}
			}
			for _, style := range propStyles(minified) {
				for i, c := range style {
					if slips[c] != "" {
						check(style[:i] + style[i+1:])
					}
					for _, other := range slips[c] {
						if other == c {
							check(style[:i+1] + style[i:])
						} else {
							check(style[:i] + string(other) + style[i+1:])
						}
					}
				}
			}
		})
	}
}
