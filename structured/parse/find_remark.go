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

var onlyAnExample = regexp.MustCompile(`(?is)\b(I|we) ?(cannot|can['’]t|could ?n[o'’]t|(do|did) ?n[o'’]t (see|have|find)|(am|['’]m|was) (unable|not able))\b` +
	`.*\b(an example|for example|look like)\b`)

// isExample reports whether the prose before text[i] declines to answer, and
// shows what an answer would be like.
func (f *finder) isExample(i int) bool {
	before := f.text[min(max(f.proseStart, i-4*maxLookahead), i):i]
	return len(before) > len("I cannot, for example") && containsAny(before, "xample", "look like") && onlyAnExample.MatchString(before)
}

var retraction = regexp.MustCompile(`(?i)^(correction\W*:|(actually|wait|oops|sorry)\b.*\b(should (be|have been)|I meant|I made a mistake)\b)`)

// noteRetraction looks for a line, from the position to end, that takes the
// answer back.
func (f *finder) noteRetraction(end int) {
	for i := f.pos; i < end && f.retracted == 0; {
		stop := lineEnd(f.text[:end], i)
		for i < stop && (f.text[i] == ' ' || f.text[i] == '*') {
			i++
		}
		line := f.text[i:min(stop, i+maxLookahead)]
		if line != "" && strings.IndexByte("CAWOS", line[0]) >= 0 && containsAny(line, "orrection", "should", "meant", "mistake") && retraction.MatchString(line) {
			f.retracted = i
		}
		i = stop + 1
	}
}
