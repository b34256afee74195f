package parse

import (
	"strings"

	"github.com/surecall/surecall/internal/spelling"
)

type tokenKind uint8

const (
	tokString tokenKind = iota // in quotes of any style
	tokBare                    // text without quotes
	tokNumber                  // a JSON number
	tokTrue
	tokFalse
	tokNull
)

// token is the last key or scalar read.
type token struct {
	kind   tokenKind
	owned  bool // text is not a part of the reply's memory
	start  int
	text   string
	number spelling.Decimal
}

func (t *token) set(kind tokenKind, start int, text string) {
	t.kind, t.owned, t.start, t.text = kind, false, start, text
}

// scalar reads a value that is no object or list. c is what peek returned.
func (s *scanner) scalar(c byte) bool {
	if c == '"' && byteAt(s.text, s.pos+1) != '"' {
		return s.quoted(doubleQuote, false)
	}
	if c == '-' || isDigit(c) {
		return s.number() || s.bare()
	}
	if style := quoteAt(s.text, s.pos); style != nil {
		return s.quoted(style, false)
	}
	kind, end := literalAt(s.text, s.pos)
	return kind != tokBare && s.takeLiteral(kind, end) || s.bare()
}

// number reads a JSON number if one is at the position.
func (s *scanner) number() bool {
	start := s.pos
	number, end := spelling.ScanDecimal(s.text, start)
	if end == start || !s.surelyEnds(end) && !s.atomEnds(end) {
		return false
	}
	s.tok.set(tokNumber, start, s.text[start:end])
	s.tok.number, s.pos = number, end
	return true
}

var mayBeNull = newByteSet("nNu", false)

// null reads a null if one is at the position.
func (s *scanner) null() bool {
	kind, end := literalAt(s.text, s.pos)
	return kind == tokNull && s.takeLiteral(kind, end)
}

// takeLiteral reads what literalAt found, unless that only starts bare text.
func (s *scanner) takeLiteral(kind tokenKind, end int) bool {
	if !s.surelyEnds(end) && !s.atomEnds(end) {
		return false
	}
	s.tok.set(kind, s.pos, s.text[s.pos:end])
	s.pos = end
	if s.tok.text[0] < 'a' || kind == tokNull && s.tok.text != "null" {
		s.repair(fixLiteral)
	}
	return true
}

// literalAt reads true, false or null as JSON, Python or JavaScript spell them.
func literalAt(text string, start int) (kind tokenKind, end int) {
	for end = start; end < len(text) && end-start <= len("undefined") && isAlphanumeric(text[end]); {
		end++
	}
	switch text[start:end] {
	case "true", "True", "TRUE":
		return tokTrue, end
	case "false", "False", "FALSE":
		return tokFalse, end
	case "null", "None", "Null", "NULL", "nil", "undefined":
		return tokNull, end
	}
	return tokBare, start
}

// surelyEnds reports whether a number or literal is followed as it is in JSON.
func (s *scanner) surelyEnds(end int) bool {
	if end+1 >= len(s.text) {
		return false
	}
	c := s.text[end]
	return s.top.within != 0 && (c == s.top.within || c == '\n' || c == ',' && (s.text[end+1] < '0' || s.top.within == ']'))
}

// atomEnds reports whether a number or literal that stops at end is a value by
// itself, rather than the start of bare text such as 1,234.56 or "12 large".
func (s *scanner) atomEnds(end int) bool {
	text, within := s.text, s.top.within
	next := skipSpace(text, end)
	c := punctuationAt(text, next)
	switch {
	case hasLineBreak(text[end:next]) || strings.HasPrefix(text[next:], fence):
		return true
	case next == len(text):
		return within == 0 || s.whole
	case within == 0:
		return false
	case c == ',':
		return s.groupsDigits(next) == no
	case c == '}' || c == ']' || isComment(text, next) || c == '#' && next > end && !isDigit(byteAt(text, next+1)):
		return true
	case within == '}':
		return (next > end || quoteAt(text, next) != nil) && keyAt(text, next, false) == yes
	case c == '{' || c == '[' || c == '"' && next > end:
		return true
	}
	// What is left is a list such as [1 2 3]; but [1 234] may hold one number.
	_, stop := spelling.ScanDecimal(text, next)
	if stop == next {
		_, stop = literalAt(text, next)
	}
	whole, _, _ := strings.Cut(text[next:stop], ".")
	grouped := len(whole) == 3 && isDigit(c) && end-s.pos <= len("-999") && !strings.Contains(text[s.pos:end], ".")
	return next > end && stop > next && !grouped
}

// groupsDigits says whether the comma at text[i] stands inside a number, which
// it can only in an object, where a key would have to follow it.
func (s *scanner) groupsDigits(i int) verdict {
	switch {
	case s.top.within != '}' || s.text[i] != ',' || !isDigit(s.text[i-1]):
		return no
	case i+1 == len(s.text):
		return unknown
	case !isDigit(s.text[i+1]):
		return no
	}
	return [...]verdict{no: yes, yes: no, unknown: unknown}[keyAt(s.text, i+1, false)]
}
