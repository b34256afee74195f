package parse

import (
	"regexp"
	"slices"
	"strings"
)

// This file reads what the prose says of a value: that it reports an error, is
// only an example, or was a mistake. Patterns are slow, so a plain search for a
// word comes before each.

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

var errorLabel = regexp.MustCompile(`(?i)^\W*((HTTP|API|server|\d+) )*(\w*errors?|exception|warnings?)( code)?:?( \d+)? ?[:-]\W*$`)

// isErrorReport reports whether the value at text[i] follows a label such as "Error:".
func (f *finder) isErrorReport(i int) bool {
	if i == f.edge {
		return false
	}
	line := lineBefore(f.text, f.edge, i)
	return strings.Contains(line, ":") && containsAny(strings.ToLower(line), "error", "exception", "warning") &&
		!f.root.deref().isLabel(strings.TrimRight(line, ": ")) && errorLabel.MatchString(line)
}

var onlyAnExample = regexp.MustCompile(`(?is)\bI ?(cannot|can['’]t|could ?n[o'’]t|(do|did) ?n[o'’]t (see|have|find)|(am|['’]m|was) (unable|not able))\b` +
	`.*\b(an example|for example|look like)\b`)

// isExample reports whether the prose before text[i] declines to answer, and
// shows what an answer would be like.
func (f *finder) isExample(i int) bool {
	if i == 0 {
		return false
	}
	before := f.text[min(max(f.proseStart, i-4*maxLookahead), i):i]
	return containsAny(before, "xample", "look like") && onlyAnExample.MatchString(before)
}

var retraction = regexp.MustCompile(`(?i)^(correction\W*:|(actually|wait|oops|sorry)\b.*\b(should (be|have been)|I meant|I made a mistake)\b)`)

var mayRetract = newByteSet("CAWOS", false)

// noteRetraction looks for a line, from the position to end, that takes the
// answer back.
func (f *finder) noteRetraction(end int) {
	at := f.pos
	for line := range strings.Lines(f.text[f.pos:end]) {
		at += len(line)
		for line != "" && (line[0] == ' ' || line[0] == '*') {
			line = line[1:]
		}
		head := line[:min(len(line), maxLookahead)]
		if mayRetract[byteAt(head, 0)] && containsAny(head, "orrection", "should", "meant", "mistake") && retraction.MatchString(head) {
			f.retracted = at - len(line)
			return
		}
	}
}
