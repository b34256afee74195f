package parse

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

const fence = "```"

// byteSet is a table of bytes.
type byteSet [256]bool

// newByteSet holds the given bytes and, if wide, all beyond ASCII.
func newByteSet(members string, wide bool) (set byteSet) {
	for c := range set {
		set[c] = wide && c >= utf8.RuneSelf || strings.IndexByte(members, byte(c)) >= 0
	}
	return set
}

var (
	jsonSpace  = newByteSet(" \t\r\n", false)
	mayBeBlank = newByteSet(" \t\r\n\v\f/#", true)
)

// peek passes over space and comments, and returns the next byte, or 0 at the
// end. Full-width punctuation comes back as ASCII.
func (s *scanner) peek() byte {
	s.pos = skipJSONSpace(s.text, s.pos)
	if c := s.here(); !mayBeBlank[c] {
		return c
	}
	return s.peekPastNoise()
}

func skipJSONSpace(text string, i int) int {
	for uint(i) < uint(len(text)) && jsonSpace[text[i]] {
		if i++; i+8 <= len(text) {
			i += bits.TrailingZeros64(word(text, i)^(ones*' ')) / 8 // indentation
		}
	}
	return i
}

// here returns the byte at the position, or a space at the end. Unless that is
// in mayBeBlank it is what peek returns, without the cost of a call.
func (s *scanner) here() byte {
	if uint(s.pos) < uint(len(s.text)) {
		return s.text[s.pos]
	}
	return ' '
}

func (s *scanner) peekPastNoise() byte {
	for s.pos < len(s.text) {
		if jsonSpace[s.text[s.pos]] {
			s.pos++
		} else if size := spaceAt(s.text, s.pos); size > 0 {
			s.repairHere(fixPunctuation)
			s.pos += size
		} else if isHashtag(s.text, s.pos) && s.hashtagIsText() {
			return '#'
		} else if end := commentEnd(s.text, s.pos); end > s.pos && s.ignorable(s.text[s.pos:end]) {
			s.repairHere(fixComment)
			s.pos = end
		} else {
			return punctuationAt(s.text, s.pos)
		}
	}
	return 0
}

// take moves past the punctuation that peek returned.
func (s *scanner) take() {
	if s.text[s.pos] >= utf8.RuneSelf {
		s.takeWide()
	}
	s.pos++
}

//go:noinline
func (s *scanner) takeWide() {
	s.repairHere(fixPunctuation)
	s.pos += len("，") - 1
}

// punctuationAt returns text[i], or the ASCII form of full-width punctuation
// there, or 0 at the end.
func punctuationAt(text string, i int) byte {
	if i >= len(text) {
		return 0
	}
	if text[i] == "，"[0] {
		if r, _ := utf8.DecodeRuneInString(text[i:]); strings.ContainsRune("，：｛｝［］", r) {
			return byte(r - '！' + '!')
		}
	}
	return text[i]
}

// spaceAt measures the space character, of any kind, at text[i].
func spaceAt(text string, i int) int {
	if c := text[i]; c > ' ' && c < utf8.RuneSelf {
		return 0
	}
	if r, size := utf8.DecodeRuneInString(text[i:]); isSpace(r) {
		return size
	}
	return 0
}

func isSpace(r rune) bool {
	return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' || r == '\u2060'
}

func skipSpace(text string, i int) int {
	for i < len(text) {
		if jsonSpace[text[i]] {
			i++
		} else if size := spaceAt(text, i); size > 0 {
			i += size
		} else {
			break
		}
	}
	return i
}

func trimSpace(text string) string {
	if text != "" && text[0]-'!' < 94 && text[len(text)-1]-'!' < 94 {
		return text // printable ASCII at both ends
	}
	return strings.TrimFunc(text, isSpace)
}

// lineEnd returns the index of the line break at or after text[i], or len(text).
func lineEnd(text string, i int) int {
	for i < len(text) && text[i] != '\n' && text[i] != '\r' {
		i++
	}
	return i
}

func hasLineBreak(text string) bool { return lineEnd(text, 0) < len(text) }

// isComment reports whether a comment surely starts at text[i].
func isComment(text string, i int) bool {
	switch next := byteAt(text, i+1); text[i] {
	case '/':
		inURL := i >= 2 && text[i-1] == ':' && isAlphanumeric(text[i-2])
		return next == '*' || next == '/' && !inURL
	case '#':
		return !isHashtag(text, i)
	}
	return false
}

// commentEnd returns the end of the comment or hashtag at text[i], or i if
// there is none.
func commentEnd(text string, i int) int {
	switch {
	case text[i] != '#' && !isComment(text, i):
		return i
	case !strings.HasPrefix(text[i:], "/*"):
		return lineEnd(text, i)
	}
	if end := strings.Index(text[i+2:], "*/"); end >= 0 {
		return i + end + len("/**/")
	}
	return len(text)
}

// isHashtag reports whether text[i] starts text such as #fff or #12, which is a
// comment only where no value or key could stand.
func isHashtag(text string, i int) bool {
	return text[i] == '#' && i+1 < len(text) && text[i+1] != '#' && !jsonSpace[text[i+1]]
}

// hashtagIsText reports whether a value or key is due at the position.
func (s *scanner) hashtagIsText() bool {
	before := strings.TrimRight(s.text[:s.pos], " \t")
	return s.top.within != '}' || strings.HasSuffix(before, ":") || keyAt(s.text, s.pos, false) == yes
}

// elisions are phrases with which a comment stands in for members of a list.
var elisions = []string{
	"and so on", "for brevity", "omitted", "remaining", "rest of", "truncated", "not shown", "continue",
	"more items", "more entries", "more here", "add more", "other items", "additional items",
}

// ignorable reports whether a comment says nothing of members left out.
func (s *scanner) ignorable(comment string) bool {
	comment = commentText(comment)
	if isEllipsis(comment) {
		return false
	}
	if s.top.closer != ']' {
		return true
	}
	comment = strings.ToLower(strings.TrimRight(comment, "/* \t)"))
	for _, phrase := range elisions {
		if strings.Contains(comment, phrase) {
			return false
		}
	}
	counted := strings.TrimLeft(comment, "and+ ")
	rest := strings.TrimLeft(counted, "0123456789")
	return !strings.HasSuffix(comment, "...") && !strings.HasSuffix(comment, "…") && !strings.HasPrefix(comment, "etc") &&
		!strings.HasSuffix(" "+comment, " more") && (rest == counted || !strings.HasPrefix(rest, " more") && !strings.HasPrefix(rest, " other"))
}

var opensComment = newByteSet("/*# \t(", false)

// commentText drops the marks with which a comment or remark opens.
func commentText(text string) string {
	for text != "" && opensComment[text[0]] {
		text = text[1:]
	}
	return text
}

func isEllipsis(text string) bool {
	return strings.HasPrefix(text, "..") || strings.HasPrefix(text, "…") || strings.HasPrefix(text, ". .")
}

// isClosingFence reports whether text starts with a fence that names no language.
func isClosingFence(text string) bool {
	rest := strings.TrimLeft(text, "`")
	return len(text)-len(rest) >= len(fence) && (rest == "" || jsonSpace[rest[0]])
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func isAlphanumeric(c byte) bool { return isDigit(c) || (c|0x20)-'a' < 26 }

// byteAt returns text[i], or 0 outside the text.
func byteAt(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}
