package parse

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// place is where a value stands in the text around it.
type place uint8

const (
	inSentence place = iota
	afterColon
	afterLabel // such as "Answer:"
	atLineStart
)

// lineBefore returns what stands before text[i] on its line, back to edge at
// most, and only as much as a label needs.
func lineBefore(text string, edge, i int) string {
	before := text[min(max(edge, i-maxLookahead), i):i]
	return before[strings.LastIndexAny(before, "\n\r")+1:]
}

func placeIn(text string, edge, i int, root *node) place {
	before := strings.TrimRightFunc(lineBefore(text, edge, i), func(r rune) bool { return isSpace(r) || strings.ContainsRune("*_`$\"", r) })
	label, colon := strings.CutSuffix(before, ":")
	if !colon {
		label, colon = strings.CutSuffix(before, "：")
	}
	switch {
	case before == "" || strings.HasSuffix(before, ">") && !strings.HasSuffix(before, " >"):
		return atLineStart
	case colon && root.isLabel(label) || endsWithAnswerIs(before):
		return afterLabel
	case colon:
		return afterColon
	}
	return inSentence
}

func (f *finder) placeOf(i int) place { return placeIn(f.text, f.edge, i, f.root.deref()) }

// standsAsList reports whether brackets are meant as a list. Those of "[1]" or
// "[see policy]" are only if they are set apart from the sentences around them.
func (f *finder) standsAsList(where span) bool {
	text, root := f.text, f.root.deref()
	first := f.firstMember(where.start)
	c, before := punctuationAt(text, first), byteAt(text, where.start-1)
	if f.isRemark(first, where.end) {
		place := f.placeOf(where.start)
		return place == afterLabel || place == atLineStart && f.fenced
	}
	if where.start == f.edge && where.end == len(text) {
		return true
	}
	if where.start > f.edge && (isAlphanumeric(before) || before == ')' || before == ']') && c != '{' {
		return false // an index, as in data["name"]
	}
	if c == '{' || !root.isScalar() && (c == '[' || quoteAt(text, first) != nil || hasLineBreak(text[where.start:first])) {
		return true
	}
	after := strings.TrimLeft(text[where.end:], " \t*_$.`]\"")
	endsLine := after == "" || strings.ContainsAny(after[:1], "\r\n</#") || spaceAt(after, 0) > 0 ||
		strings.HasPrefix(text[skipSpace(text, where.end):], fence)
	switch f.placeOf(where.start) {
	case afterLabel:
		return true
	case afterColon:
		return endsLine && (c == ']' || strings.ContainsAny(text[where.start:where.end], ",，"))
	case atLineStart:
		return endsLine || after[0] == ','
	}
	return false
}

// isRemark reports whether brackets hold only words, as [No items found] does,
// where any words would fit.
func (f *finder) isRemark(first, end int) bool {
	r, _ := utf8.DecodeRuneInString(f.text[first:])
	_, literalEnd := literalAt(f.text, first)
	return unicode.IsLetter(r) && literalEnd == first && f.root.subject().enum == nil &&
		!strings.ContainsAny(f.text[first:max(first, end)], ",，\n")
}

var citing = regexp.MustCompile(`(?i)\b(sources?|ref\w*|see|cit\w+|notes?)\b`)

// mayBeCorrection tells "or rather [1, 3]" and "Corrected: [3]" from a citation.
func (f *finder) mayBeCorrection(where span) bool {
	return strings.Contains(f.text[where.start:where.end], ",") ||
		f.placeOf(where.start) == afterColon && !citing.MatchString(lineBefore(f.text, f.edge, where.start))
}

// isLostMember reports whether a value belongs to something larger,
// whose opening bracket is missing: it follows a member, or a key.
func (f *finder) isLostMember(where span) bool {
	text, root, i := f.text, f.root.deref(), where.start
	if i == f.edge {
		return false
	}
	if f.afterStray > 0 {
		comma := skipSpace(text, f.afterStray)
		if f.afterStray = 0; text[comma] == ',' && skipSpace(text, comma+1) == i {
			return true
		}
	}
	if c := text[i-1]; c == '\n' || c == '\r' {
		return false
	}
	line := lineBefore(text, f.edge, i)
	key, ok := strings.CutSuffix(strings.TrimRight(line, " \t"), ":")
	if !ok {
		return false
	}
	if quoted, ok := strings.CutSuffix(key, `"`); ok {
		quote := strings.LastIndexByte(quoted, '"')
		if quote < 0 || root.isAnswerWord(quoted[quote+1:]) {
			return false
		}
		lead := quoted[:quote]
		return strings.HasSuffix(trimEnd(text[:i-len(line)+len(lead)]), ",") || trimSpace(lead) == "" && !root.isList()
	}
	// As in YAML, where the line above or below gives one of the type's own fields.
	above := lineBefore(text, f.edge, len(strings.TrimRight(text[:i-len(line)], "\r\n")))
	below := text[skipSpace(text, where.end):]
	givesField := func(line string) bool {
		field, _, ok := strings.Cut(line[:min(len(line), maxLookahead)], ":")
		return ok && root.hasField(field)
	}
	return !strings.Contains(trimSpace(key), " ") && !root.isLabel(key) && (givesField(above) || givesField(below))
}
