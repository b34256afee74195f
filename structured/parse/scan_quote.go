package parse

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// quoteStyle is a way to delimit a string.
type quoteStyle struct {
	open    string
	closers []string
	stop    byte // the one ASCII byte that a closer can start with
}

var (
	doubleQuote    = &quoteStyle{`"`, []string{`"`}, '"'}
	tripleBacktick = &quoteStyle{fence, []string{fence}, '`'}

	// Longer openers come first.
	quoteStyles = []*quoteStyle{
		{`"""`, []string{`"""`}, '"'},
		doubleQuote,
		{`'''`, []string{`'''`}, '\''},
		{`'`, []string{`'`}, '\''},
		tripleBacktick,
		{"`", []string{"`"}, '`'},
		{"“", []string{"”", "“", `"`}, '"'},
		{"”", []string{"”", "“", `"`}, '"'},
		{"„", []string{"“", "”"}, '\\'},
		{"‘", []string{"’", "‘", `'`}, '\''},
		{"’", []string{"’", `'`}, '\''},
		{"«", []string{"»"}, '\\'},
		{"「", []string{"」"}, '\\'},
		{"＂", []string{"＂"}, '\\'},
	}
	mayBeQuote = newByteSet("\"'`\xc2\xe2\xe3\xef", false)
)

// quoteAt returns the style of the string that opens at text[i], or nil.
func quoteAt(text string, i int) *quoteStyle {
	c := byteAt(text, i)
	if !mayBeQuote[c] {
		return nil
	}
	if c == '"' && byteAt(text, i+1) != '"' {
		return doubleQuote
	}
	for _, style := range quoteStyles {
		if style.open[0] == c && strings.HasPrefix(text[i:], style.open) {
			if style == tripleBacktick && !followsColon(text, i) {
				return nil // the answer's own fence
			}
			return style
		}
	}
	return nil
}

// followsColon reports whether text[i] comes after a colon on the same line, and
// has something after it.
func followsColon(text string, i int) bool {
	return strings.HasSuffix(strings.TrimRight(text[:i], " \t"), ":") && skipSpace(text, i+len(fence)) < len(text)
}

// closerAt measures the closing quote at text[i]; 0 means that there is none.
func (q *quoteStyle) closerAt(text string, i int) int {
	for _, closer := range q.closers {
		if byteAt(text, i) != closer[0] {
			continue
		}
		// Of four quotes in a row, the last three close.
		if len(closer) == 1 || strings.HasPrefix(text[i:], closer) && (closer[0] != q.stop || byteAt(text, i+3) != q.stop) {
			return len(closer)
		}
	}
	return 0
}

// quoteRole is what a quote in a string turns out to be.
type quoteRole uint8

const (
	closes quoteRole = iota
	isContent
	undecided // the text ends before that is clear
	unreadable
)

// judgeQuote decides on the closing quote, of the given size, at the position.
// It closes the string only if what follows can follow a string, and if every
// quotation opened inside has been closed. An unescaped quote that looks like
// the end of a key shows that a real closing quote was lost, and is refused.
func (s *scanner) judgeQuote(l *literal, size int) quoteRole {
	text, after := s.text, s.pos+size
	next := skipSpace(text, after)
	c := punctuationAt(text, next)
	if !l.inner && c != 0 && (c == s.top.within || c == ',') {
		return closes
	}
	before, _ := utf8.DecodeLastRuneInString(text[:s.pos])
	following, _ := utf8.DecodeRuneInString(text[after:])
	apostrophe := l.style.stop == '\''
	switch {
	case next == len(text) && s.top.within != 0 && !s.whole:
		return undecided
	case len(l.style.open) == 3 && l.style.open[0] == l.style.stop:
		return closes
	case apostrophe && (isWordRune(before) && isWordRune(following) || isDecade(text[after:])):
		return isContent
	case l.isKey:
		return closes
	}
	opens := s.pos == l.start+len(l.style.open) || strings.ContainsRune("([{=:,", before) || isSpace(before) && next == after
	if !l.paired {
		if role := s.delimited(l, after, next, opens); role != isContent {
			return role
		}
	}
	// 'O''Neil' and "a ""b"" c" may be escaped as in SQL and CSV.
	doubled := following == rune(l.style.stop) && isAlphanumeric(byteAt(text, after+1))
	if c == ':' || doubled || l.paired && c == ',' && s.top.within == ']' && quoteAt(text, skipSpace(text, next+1)) != nil {
		return unreadable
	}
	l.inner, l.paired = true, opens && (!l.paired || isSpace(before) && isWordRune(following))
	return isContent
}

// delimited looks at what follows a quote that ends at after; next is the first
// thing there but space. opens says that the quote stands as an opening one does.
func (s *scanner) delimited(l *literal, after, next int, opens bool) quoteRole {
	text, within := s.text, s.top.within
	c, newLine := punctuationAt(text, next), hasLineBreak(text[after:next])
	switch {
	case next == len(text) || c == within || strings.HasPrefix(text[next:], fence):
		return closes
	case within == 0:
		return closesIf(newLine || c == '<' && byteAt(text, next+1) == '/')
	case c == ',':
		return s.afterComma(next)
	case !l.inner && !opens && isEllipsis(text[next:]):
		return closes // and then members are left out
	case c == '/' || c == '#':
		return s.beforeComment(l, next, opens && next == after)
	case (c == '}' || c == ']') && !opens && !l.inner:
		return closes // before the wrong bracket, which is then the fault
	case within == '}':
		if opens && next == after && quoteAt(text, next) == nil {
			return isContent
		}
		return s.roleBefore(keyAt(text, next, newLine))
	case newLine:
		return closes
	case !opens && isSeparatorBeforeQuote(text, next):
		return unreadable // two members, with a slip for their comma
	case quoteAt(text, next) == nil || l.inner && next == after:
		return isContent
	case text[s.pos-1] == ' ' || byteAt(text, next+1) == ' ' || next == after && c == '\'':
		return unreadable // "a ""b"" c" and 'O''Neil' are one string in CSV and SQL
	}
	return closes
}

func isSeparatorBeforeQuote(text string, i int) bool {
	r, size := utf8.DecodeRuneInString(text[i:])
	return strings.ContainsRune(";.|+&、；", r) && quoteAt(text, skipSpace(text, i+size)) != nil
}

func (s *scanner) afterComma(comma int) quoteRole {
	_, size := utf8.DecodeRuneInString(s.text[comma:])
	i := skipSpace(s.text, comma+size)
	if s.top.within == ']' || punctuationAt(s.text, i) == '}' || mayBeBlank[byteAt(s.text, i)] && s.text[i] < utf8.RuneSelf || isEllipsis(s.text[i:]) {
		return closes
	}
	return s.roleBefore(keyAt(s.text, i, true))
}

// beforeComment tells a comment after a string from content such as "#12" in one.
func (s *scanner) beforeComment(l *literal, i int, adjacent bool) quoteRole {
	window := s.text[:min(len(s.text), i+maxLookahead)]
	end := commentEnd(window, i)
	switch {
	case (end == len(s.text) || i+1 == len(s.text)) && !s.whole:
		return undecided
	case end == i:
		return isContent
	case strings.HasPrefix(window[i:], "/*") || l.style.stop != '"' && !adjacent:
		return closes
	}
	quotes := strings.Count(window[i:end], l.style.closers[0])
	return closesIf(quotes == 0 || !adjacent && quotes%2 == 0)
}

func (s *scanner) roleBefore(key verdict) quoteRole {
	if key == unknown && !s.whole {
		return undecided
	}
	return closesIf(key == yes)
}

func closesIf(ok bool) quoteRole {
	if ok {
		return closes
	}
	return isContent
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isDecade reports whether text starts as '90s goes on.
func isDecade(text string) bool {
	return len(text) >= 3 && isDigit(text[0]) && text[1:3] == "0s"
}
