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
		} else if end := commentEnd(s.text, s.pos); end > s.pos && s.ignorable(end) {
			s.repairHere(fixComment)
			s.pos = end
		} else {
			s.furthest = max(s.furthest, end)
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

// trimEnd is for the text before a position, whose start must not be read again and again.
func trimEnd(text string) string { return strings.TrimRightFunc(text, isSpace) }

// lineEnd returns the index of the line break at or after text[i], or len(text).
func lineEnd(text string, i int) int {
	for i < len(text) && text[i] != '\n' && text[i] != '\r' {
		i++
	}
	return i
}

func hasLineBreak(text string) bool { return lineEnd(text, 0) < len(text) }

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
