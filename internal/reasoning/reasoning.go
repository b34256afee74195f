// Package reasoning finds the blocks in which models think before they answer.
package reasoning

import (
	"strings"
	"unicode"
)

// Tag opens or closes a block. Tags match in any case.
type Tag struct {
	text   string
	closer string // empty if this tag is itself one
}

// MaxTagLength is more than the length of any tag.
const MaxTagLength = 32

const fence = "```"

var tags = func() (byFirstByte [256][]Tag) {
	pairs := []Tag{
		{"[think]", "[/think]"},
		{"[thinking]", "[/thinking]"},
		{"◁think▷", "◁/think▷"},
		{"<|begin_of_thought|>", "<|end_of_thought|>"},
		{"<|start_thinking|>", "<|end_thinking|>"},
		{"<|channel|>analysis", "<|channel|>final"},
		{"<|channel>thought", "<channel|>"},
		{fence + "think", fence},
		{fence + "reasoning", fence},
	}
	for name := range strings.FieldsSeq("think thinking thought thoughts reasoning reflection analysis scratchpad seed:think") {
		pairs = append(pairs, Tag{"<" + name + ">", "</" + name + ">"}, Tag{"<" + name + " ", "</" + name + ">"})
	}
	for _, open := range pairs {
		first := open.text[0]
		byFirstByte[first] = append(byFirstByte[first], open)
		if open.closer != fence && !strings.HasSuffix(open.text, " ") {
			byFirstByte[first] = append(byFirstByte[first], Tag{text: open.closer})
		}
	}
	return byFirstByte
}()

// TagAt returns the tag that text starts with, or nil. undecided says that
// there is none yet, but that more text could make one.
func TagAt(text string) (tag *Tag, undecided bool) {
	if text == "" {
		return nil, true
	}
	candidates := tags[text[0]]
	for i := range candidates {
		t := &candidates[i]
		if len(text) > 1 && text[1]|0x20 != t.text[1]|0x20 {
			continue
		}
		if n := min(len(text), len(t.text)); equalFold(text[:n], t.text[:n]) {
			if n == len(t.text) {
				return t, false
			}
			undecided = true
		}
	}
	return nil, undecided
}

// equalFold compares ASCII letters in any case, and other bytes exactly.
func equalFold(text, lower string) bool {
	for i := range len(text) {
		if c := text[i]; c != lower[i] && (c < 'A' || c > 'Z' || c|0x20 != lower[i]) {
			return false
		}
	}
	return true
}

// Len returns the length of the tag in bytes.
func (t *Tag) Len() int { return len(t.text) }

// Closes reports whether t ends a block. Met outside any block, it ends one that
// the prompt's template opened: all the text before it is reasoning.
func (t *Tag) Closes() bool { return t.closer == "" }

// BlockEnd returns the end of the first tag from text[from] on that closes t.
// If there is none, it returns len(text) and false.
func (t *Tag) BlockEnd(text string, from int) (end int, closed bool) {
	for {
		i := strings.IndexByte(text[from:], t.closer[0])
		end = from + i + len(t.closer)
		if i < 0 || end > len(text) {
			return len(text), false
		}
		// A fence that names a language opens code inside the block.
		if equalFold(text[from+i:end], t.closer) && (t.closer != fence || end < len(text) && text[end] <= ' ') {
			return end, true
		}
		from += i + 1
	}
}

// End returns the offset at which the reasoning that starts text ends: 0 if
// there is none, and len(text) if it is never closed.
func End(text string) int {
	end := endOfUnopened(text)
	for {
		rest := strings.TrimLeftFunc(text[end:], func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
		tag, _ := TagAt(rest)
		if tag == nil {
			return end
		}
		if end = len(text) - len(rest) + tag.Len(); !tag.Closes() {
			end, _ = tag.BlockEnd(text, end)
		}
	}
}

// endOfUnopened returns the end of the first tag, if that closes a block. In a
// reply that starts as JSON does, the tag must start a line: JSON may quote one.
func endOfUnopened(text string) int {
	body := strings.TrimSpace(text)
	quoting := body != "" && strings.IndexByte("{[\"`", body[0]) >= 0
	for i := range len(text) {
		if tags[text[i]] == nil {
			continue
		}
		switch tag, _ := TagAt(text[i:]); {
		case tag == nil:
		case !tag.Closes():
			return 0
		case !quoting || i > 0 && text[i-1] == '\n':
			return i + tag.Len()
		}
	}
	return 0
}
