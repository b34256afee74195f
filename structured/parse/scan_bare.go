package parse

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

var mayEndBare = newByteSet(",:{}[]\"`\r\n/#\xef", false)

// endsBare reports whether c cannot be an ordinary part of a bare key or value.
func endsBare(c byte) bool { return mayEndBare[c] && c != '/' && c != '#' && c < utf8.RuneSelf }

// bare reads text without quotes, up to a comma, bracket, comment or line break.
func (s *scanner) bare() bool {
	start := s.pos
	c := punctuationAt(s.text, start)
	switch {
	case c == ',' || c == '}' && s.top.within == '}':
		return s.fail(Missing, start, "the value is left out")
	case start == len(s.text) || endsBare(c) || isEllipsis(s.text[start:]) || isComment(s.text, start),
		c == '#' && s.top.within == ']': // a tag or a comment
		return s.unexpected(s.top, "want a value")
	}
	if !s.passBare() {
		return false
	}
	text := trimSpace(s.text[start:s.pos])
	switch {
	case s.top.within == ']' && s.standsForMembers(text, start):
		return s.fail(Truncated, start, "members are left out")
	case s.top.within == ']' && strings.IndexByte("-*<", c) >= 0 && !isAlphanumeric(byteAt(text, 1)) && strings.Contains(text, " "),
		s.top.within == ']' && c == '<' && strings.Contains(text, "</"):
		return s.fail(Syntax, start, "want a member, not a bullet, an arrow or a tag")
	case strings.HasSuffix(text, "'") || strings.Count(text, "(") != strings.Count(text, ")"):
		return s.fail(Syntax, start, "text without quotes has an unmatched quote or parenthesis")
	case s.top.within == ']' && strings.HasSuffix(trimEnd(s.text[:start]), `"`):
		return s.fail(Syntax, start, "text without quotes or a comma follows a quoted member")
	case isCall(text):
		return s.fail(Syntax, start, "want a value, not a call in code")
	}
	s.tok.set(tokBare, start, valid(text))
	s.repair(fixBareValue)
	return true
}

// valid replaces what is not UTF-8.
func valid(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// isCall reports whether bare text is code, as now() and UUID('7f') are.
func isCall(text string) bool {
	return strings.HasSuffix(text, ")") && isAlphanumeric(byteAt(text, strings.IndexByte(text, '(')-1))
}

var andSoOn = regexp.MustCompile(`(?i)^\(|\b(more|others|so on|so forth|etc|rest|remaining|omitted)\b`)

// standsForMembers reports whether bare text in a list is a remark such as
// "etc." or, after quoted members, "and many more".
func (s *scanner) standsForMembers(text string, start int) bool {
	if strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…") || strings.TrimSuffix(text, ".") == "etc" {
		return true
	}
	before := strings.TrimRight(s.text[:start], ", \t\r\n")
	return strings.ContainsAny(before[len(before)-1:], `"'}`) && strings.ContainsAny(text, " (") && andSoOn.MatchString(text)
}

// passBare moves to the end of bare text.
func (s *scanner) passBare() bool {
	text, start, outside := s.text, s.pos, s.top.within == 0
	for ; s.pos < len(text); s.pos++ {
		i := s.pos
		if !mayEndBare[text[i]] {
			continue
		}
		switch c := punctuationAt(text, i); {
		case c == '\n' || c == '\r' || strings.HasPrefix(text[i:], fence):
			return true
		case outside:
		case c == ',':
			switch s.groupsDigits(i) {
			case no:
				return true
			case unknown:
				if !s.whole {
					return s.cutOff(s.top)
				}
				if i+1 == len(text) {
					return true
				}
			}
		case c == '}' || c == ']':
			return true
		case c == '/' || c == '#':
			if i > start && jsonSpace[text[i-1]] && isComment(text, i) && (c == '/' || !isDigit(byteAt(text, i+2))) {
				return true
			}
		case c == ':' && (strings.HasPrefix(text[i:], "://") || isDigit(text[i-1]) && isDigit(byteAt(text, i+1)) ||
			isDigit(byteAt(text, i+1)) && strings.Contains(text[start:min(i, start+len("https://"))], "://")):
			// Inside a URL or a time of day.
		case c == ':' && len(text)-i < len("://"):
			return s.cutOff(s.top)
		case endsBare(c):
			return s.fail(Syntax, i, "text without quotes runs into a quote, colon or bracket")
		}
	}
	return outside || s.whole || s.cutOff(s.top)
}
