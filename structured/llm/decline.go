package llm

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

const (
	declineWord       = "cannot_answer"
	reasonPlaceholder = "<reason>"
)

// decline recognises a model's use of the way out that the output format gives
// it. Models misplace it as they misplace anything, so it counts wherever it
// is: a decline that went unseen could be read as an empty or invented value.
type decline struct {
	key         string
	instruction string
	used        *regexp.Regexp
	unused      *regexp.Regexp
}

func newDecline(key string) *decline {
	expand := strings.NewReplacer(
		"KEY", strings.ReplaceAll(key, "_", "[_-]?"),
		"WORDS", strings.ReplaceAll(key, "_", " "),
		"MARK", "\\\\\"'`“”‘’*",
		"EMPTY", `"`+key+`"\s*:\s*(?:null|false|"")`,
	).Replace
	return &decline{
		key:         key,
		instruction: fmt.Sprintf(`If you cannot answer, do not guess. Reply only with this JSON: {"%s": "%s"}`, key, reasonPlaceholder),
		used: regexp.MustCompile(expand(`(?im)` +
			`(?:^|[{,MARK])\s*KEY[MARK]*\s*[:：]` + // as a key or a label
			`|(?:\A|[:\[{])[\sMARK]*KEY[.MARK]*\s*(?:\z|[,\]}])` + // as a whole value
			`|[{,]\s*["']WORDS["']\s*:\s*["']`)),
		unused: regexp.MustCompile(expand(`,\s*EMPTY|EMPTY\s*,|\{\s*"KEY"\s*:\s*"` + reasonPlaceholder + `"\s*\}`)),
	}
}

// mentionsDecline is a quick test that spares most replies the patterns.
func mentionsDecline(text string) bool {
	for _, start := range []string{"annot", "ANNOT"} {
		for _, rest, found := strings.Cut(text, start); found; _, rest, found = strings.Cut(rest, start) {
			rest = strings.TrimLeft(rest, "_- ")
			if strings.EqualFold(rest[:min(len(rest), len("answer"))], "answer") {
				return true
			}
		}
	}
	return false
}

// blankUnused removes what only looks like a decline: the key left empty beside
// an answer, and an echo of the instruction before one.
func (d *decline) blankUnused(text string) string {
	if !mentionsDecline(text) {
		return text
	}
	answer := strings.TrimRight(text, " \t\r\n`}")
	if strings.HasSuffix(answer, reasonPlaceholder+`"`) {
		return text // nothing follows, so the model meant it
	}
	return d.unused.ReplaceAllStringFunc(text, spaces)
}

// find returns a [*RefusalError] if text holds a decline.
func (d *decline) find(text string) error {
	if !mentionsDecline(text) {
		return nil
	}
	for _, match := range d.used.FindAllStringIndex(text, -1) {
		if !isQuotation(text[:match[0]]) {
			return &RefusalError{Reason: declineReason(text[match[1]-1:])}
		}
	}
	return nil
}

// isQuotation reports whether a key after this text is escaped in the middle of
// a string, where it is data. At the start of one, it is a decline encoded twice.
func isQuotation(before string) bool {
	before, escaped := strings.CutSuffix(before, `\`)
	return escaped && !strings.HasSuffix(strings.TrimRight(before, "{ "), `"`)
}

// declineReason reads the reason, given the text from the match's last byte.
func declineReason(text string) string {
	if !strings.HasPrefix(text, `"`) {
		text = text[1:]
	}
	var reason string
	if json.NewDecoder(strings.NewReader(text)).Decode(&reason) == nil {
		return reason
	}
	return strings.Trim(text, " \t\r\n\\\"'`“”‘’*]}")
}
