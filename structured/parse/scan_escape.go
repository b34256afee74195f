package parse

import (
	"regexp"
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
		if l.backslashes >= suspect && s.isNoEscape(l) {
			s.pos++
		} else {
			s.replace(l, 2, rune(c))
		}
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
		s.pos++ // kept as written: a path, a regular expression or TeX
		l.backslashes = max(l.backslashes, unescaped)
	}
	s.noteOnce(l, fixEscape)
	return true
}

// backslashes is what a string has shown of how its writer meant them.
type backslashes uint8

const (
	_         backslashes = iota // as in JSON
	unescaped                    // one starts no escape
	suspect                      // so the string is being read again, with each escape in question
	doubtful                     // and one has two readings
)

var (
	// texCommand starts as \t, \r or \n does.
	texCommand = regexp.MustCompile(`^\\(t(imes|ext[a-z]*|heta|au|anh?|op?|ilde|riangle|frac|herefore)|` +
		`r(ight[a-z]*|ho|angle|ceil|floor)|n(eq|eg|abla|otin|ewline))([^a-zA-Z]|$)`)
	// Two parts of a path, as in src\new\data, or TeX's \ne and \nu.
	doubtAfter  = regexp.MustCompile(`^\\([tnr][a-z][\w.-]*\\[^\Wbfnrtu_]|n[eu]\b)`)
	doubtBefore = regexp.MustCompile(`[\w.]\\[^\Wbfnrtu_][\w.-]+\\[tnr][a-z]$`)
)

// isNoEscape reports whether the escape at the position, in a string with unescaped
// backslashes, is part of a word such as \frac or \times. Nobody means a
// backspace or a form feed there.
func (s *scanner) isNoEscape(l *literal) bool {
	const reach = 32
	after := s.text[s.pos:min(len(s.text), s.pos+reach)]
	switch c := after[1]; {
	case c == 'b' || c == 'f':
		return true
	case c != 't' && c != 'n' && c != 'r' || byteAt(after, 2)-'a' >= 26:
		return false
	case texCommand.MatchString(after):
		return true
	case doubtAfter.MatchString(after) || doubtBefore.MatchString(s.text[max(l.start, s.pos-reach):s.pos+len(`\na`)]):
		l.backslashes = doubtful
	}
	return false
}

// passWindowsPath keeps as written a path such as C:\Users\new, in which an
// unknown escape shows that \n is no line break.
func (s *scanner) passWindowsPath(l *literal) bool {
	text, drive := s.text, s.pos-2
	if !isAlphanumeric(byteAt(text, drive)) || isDigit(text[drive]) || isAlphanumeric(byteAt(text, drive-1)) {
		return false
	}
	end, isPath := s.pos, false
	for limit := min(len(text)-1, s.pos+2*maxLookahead); end < limit; end++ {
		c, next := text[end], text[end+1]
		if c == l.style.stop || c < ' ' || c == ' ' && (!isPath || drive != l.start+1) || c == '\\' && (next == '\\' || next == '"') {
			break
		}
		if c == '\\' && escapes[next] == 0 && next != '\'' {
			_, found := unicodeEscape(text[end:])
			isPath = isPath || found == no
		}
	}
	if isPath = isPath && utf8.ValidString(text[s.pos:end]); isPath {
		s.pos = end
		s.noteOnce(l, fixEscape)
	}
	return isPath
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
