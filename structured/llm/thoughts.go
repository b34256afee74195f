package llm

import (
	"regexp"
	"strings"

	"github.com/surecall/surecall/internal/reasoning"
)

var (
	// modelsOwn matches the tags that models use of their own accord. Others, such
	// as <analysis>, are likely what the prompt asked for.
	modelsOwn = regexp.MustCompile(`(?i)think|thought|channel`)
	// loneCloser ends a block that the chat template opened.
	loneCloser = regexp.MustCompile(`(?i)</(?:seed:)?think(?:ing)?>|\[/think\]|◁/think▷|<\|end_(?:of_thought|thinking)\|>`)
)

// reasoningEnd returns where the answer starts. A text loses only what is surely
// reasoning, since nothing would show that more of it had gone.
func (p *protocol) reasoningEnd(raw string) int {
	if end := reasoning.End(raw); !p.plainText || end == 0 {
		return end
	}
	for end := 0; ; {
		rest := strings.TrimLeft(raw[end:], " \t\r\n\uFEFF")
		tag, _ := reasoning.TagAt(rest)
		switch {
		case tag == nil && end == 0:
			return unopenedEnd(raw)
		case tag == nil, !modelsOwn.MatchString(rest[:tag.Len()]):
			return end
		}
		if end = len(raw) - len(rest) + tag.Len(); !tag.Closes() {
			end, _ = tag.BlockEnd(raw, end)
		}
	}
}

// unopenedEnd returns the end of the first closing tag, unless the text merely
// speaks of one, in code or between words.
func unopenedEnd(raw string) int {
	at := loneCloser.FindStringIndex(raw)
	if at == nil {
		return 0
	}
	before, after := raw[:at[0]], raw[at[1]:]
	betweenWords := strings.TrimRight(before, ` "'(`) != before && strings.TrimLeft(after, ` "').,`) != after
	if betweenWords || strings.Count(before, "`")%2 == 1 {
		return 0
	}
	return at[1]
}
