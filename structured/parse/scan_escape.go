package parse

import (
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// replace reads the next size bytes as r.
func (s *scanner) replace(l *literal, size int, r rune) {
	s.buf = append(s.buf, s.text[l.from:s.pos]...)
	if r < utf8.RuneSelf {
		s.buf = append(s.buf, byte(r))
	} else {
		s.buf = append(s.buf, string(r)...)
	}
	s.pos += size
	l.from = s.pos
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// escape reads the escape at the position; it returns false if the text ends in it.
func (s *scanner) escape(l *literal) bool {
	rest := s.text[s.pos:]
	if len(rest) < 2 {
		return false
	}
	if s.text[s.pos-1] == ':' && s.passWindowsPath(l) {
		return true
	}
	if c := escapes[rest[1]]; c != 0 {
		s.replace(l, 2, rune(c))
		return true
	}
	r, found := unicodeEscape(rest)
	size := len(`\u0000`)
	if found == yes && utf16.IsSurrogate(r) {
		low, second := unicodeEscape(rest[size:])
		if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
			size *= 2
		} else if second == unknown {
			found = unknown
		}
	}
	switch {
	case found == unknown:
		return false
	case found == yes:
		s.replace(l, size, r)
		return true
	case rest[1] == '\'' || rest[1] == l.style.stop:
		s.replace(l, 2, rune(rest[1]))
	default:
		s.pos++ // kept as written: a path or a regular expression
	}
	s.noteOnce(l, fixEscape)
	return true
}

// passWindowsPath keeps as written a path such as C:\Users\new, in which an
// unknown escape shows that \n is no line break.
func (s *scanner) passWindowsPath(l *literal) bool {
	text, drive := s.text, s.pos-2
	if !isAlphanumeric(byteAt(text, drive)) || isDigit(text[drive]) || isAlphanumeric(byteAt(text, drive-1)) {
		return false
	}
	end, unescaped := s.pos, false
	for limit := min(len(text)-1, s.pos+2*maxLookahead); end < limit; end++ {
		c, next := text[end], text[end+1]
		if c == l.style.stop || c < ' ' || c == ' ' && (!unescaped || drive != l.start+1) || c == '\\' && (next == '\\' || next == '"') {
			break
		}
		if c == '\\' && escapes[next] == 0 && next != '\'' {
			_, found := unicodeEscape(text[end:])
			unescaped = unescaped || found == no
		}
	}
	if unescaped = unescaped && utf8.ValidString(text[s.pos:end]); unescaped {
		s.pos = end
		s.noteOnce(l, fixEscape)
	}
	return unescaped
}

// unicodeEscape reads the \uXXXX that text starts with.
func unicodeEscape(text string) (rune, verdict) {
	const zero = `\u0000`
	found := yes
	if len(text) < len(zero) {
		text, found = text+zero[len(text):], unknown
	}
	if text[:2] != zero[:2] {
		return 0, no
	}
	code, err := strconv.ParseUint(text[2:len(zero)], 16, 16)
	if err != nil {
		return 0, no
	}
	if found == unknown {
		return 0, unknown
	}
	return rune(code), yes
}
