package parse

import (
	"iter"
	"strings"

	"github.com/surecall/surecall/internal/reasoning"
	"github.com/surecall/surecall/internal/typemodel"
)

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

// beforeReasoningEnd returns reached, or the place before it where a line starts
// with the end of reasoning: a draft there may stop in the middle of a string.
func (f *finder) beforeReasoningEnd(start, reached int) int {
	if trimEnd(f.text[:start]) == "" {
		return reached
	}
	for i := lineEnd(f.text[:reached], start); i < reached; i = lineEnd(f.text[:reached], i+1) {
		if tag, _ := reasoning.TagAt(f.text[i+1:]); tag != nil && tag.Closes() {
			return i
		}
	}
	return reached
}
