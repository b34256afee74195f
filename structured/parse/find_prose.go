package parse

import (
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/surecall/surecall/internal/reasoning"
	"github.com/surecall/surecall/internal/typemodel"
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

func (f *finder) placeOf(i int) place { return placeIn(f.text, f.edge, i, f.plan.root.deref()) }

// standsAsList reports whether brackets are meant as a list. Those of "[1]" or
// "[see policy]" are only if they are set apart from the sentences around them.
func (f *finder) standsAsList(where span) bool {
	text, root := f.text, f.plan.root.deref()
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
	return unicode.IsLetter(r) && literalEnd == first && f.plan.root.subject().enum == nil &&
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
	text, root, i := f.text, f.plan.root.deref(), where.start
	if i == f.edge {
		return false
	}
	if comma := skipSpace(text, f.afterStray); f.afterStray > 0 && text[comma] == ',' && skipSpace(text, comma+1) == i {
		return true
	}
	f.afterStray = 0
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
		return strings.HasSuffix(trimSpace(text[:i-len(line)+len(lead)]), ",") || trimSpace(lead) == "" && !root.isList()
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

var errorLabel = regexp.MustCompile(`(?i)^\W*((HTTP|API|server|\d+) )*(\w*errors?|exception|warnings?)( code)?:?( \d+)? ?[:-]\W*$`)

// isErrorReport reports whether the value at text[i] follows a label such as "Error:".
func (f *finder) isErrorReport(i int) bool {
	if i == f.edge {
		return false
	}
	line := lineBefore(f.text, f.edge, i)
	return strings.Contains(line, ":") && !f.plan.root.deref().isLabel(strings.TrimRight(line, ": ")) && errorLabel.MatchString(line)
}

// beforeReasoningEnd returns reached, or the place before it where a line starts
// with the end of reasoning: a draft there may stop in the middle of a string.
func (f *finder) beforeReasoningEnd(start, reached int) int {
	if skipSpace(f.text, 0) == start {
		return reached
	}
	for i := lineEnd(f.text[:reached], start); i < reached; i = lineEnd(f.text[:reached], i+1) {
		if tag, _ := reasoning.TagAt(f.text[i+1:]); tag != nil && tag.Closes() {
			return i
		}
	}
	return reached
}

// piece is a key or value in the rough outline of text that may not be readable.
type piece struct {
	text      string
	delimiter byte // what ends it; 0 at the end of the text
	start     int
	end       int // the index of the delimiter
}

var endsPiece = newByteSet("{}[],:\n", false)

func pieces(text string, start int) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for i := start; i <= len(text); i++ {
			from, to := i, -1
			for ; i < len(text) && !endsPiece[text[i]]; i++ {
				opening := i == from || text[i-1] == ' '
				switch c := text[i]; {
				case opening && (c == '"' || c == '\''):
					for i++; i < len(text) && text[i] != c && text[i] != '\n'; i++ {
						if text[i] == '\\' {
							i++
						}
					}
					if byteAt(text, i) != c {
						i = min(i, len(text)) - 1
					}
				case opening && isComment(text, i) && byteAt(text, i+1) != '*':
					to, i = i, lineEnd(text, i+1)-1
				}
			}
			if to < 0 {
				to = i
			}
			if !yield(piece{trimSpace(text[from:to]), byteAt(text, i), from, i}) {
				return
			}
		}
	}
}

func unquote(text string) string { return strings.Trim(text, "\"'`“”‘’") }

// outlineEnd returns where a broken value ends, at least: where its brackets
// balance, or else at a fence or the end of reasoning.
func outlineEnd(text string, start, least int) int {
	depth := 0
	for p := range pieces(text, start) {
		if p.end > least && p.text != "" {
			if i := boundary(text[:p.end], max(least, p.start)); i > start {
				return i
			}
		}
		switch p.delimiter {
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth <= 0 && p.end+1 >= least {
				return p.end + 1
			}
		}
	}
	return len(text)
}

// boundary returns the index of a fence or a closing reasoning tag outside quotes, or -1.
func boundary(text string, from int) int {
	for i := from; i < len(text) && text[i] != '"'; i++ {
		if !mayBeLandmark[text[i]] {
			continue
		}
		if tag, _ := reasoning.TagAt(text[i:]); tag != nil && tag.Closes() || strings.HasPrefix(text[i:], fence) {
			return i
		}
	}
	return -1
}

// corrects reports whether an answer says all that the broken attempt before it
// said, in the same order, apart from the value at fault.
func (f *finder) corrects(answer span) bool {
	if f.tried == (span{}) {
		return false
	}
	var said []string
	faulty := f.attempt.kind == Mismatch || f.attempt.kind == Ambiguous
	for p := range pieces(f.text[:f.tried.end], f.tried.start) {
		if faulty && p.end > f.attempt.offset {
			faulty = false
		} else if word := unquote(p.text); word != "" && word != "null" && !isPlaceholder(word) {
			said = append(said, typemodel.Fold(word))
		}
	}
	matched := 0
	for p := range pieces(f.text[:answer.end], answer.start) {
		if matched < len(said) && typemodel.Fold(unquote(p.text)) == said[matched] {
			matched++
		}
	}
	// An attempt that says nothing but the value at fault may be another answer.
	return matched == len(said) && (len(said) > 1 || f.attempt.kind != Mismatch && f.attempt.kind != Ambiguous)
}
