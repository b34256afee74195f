package parse

import (
	"encoding/binary"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// replace reads the next size bytes as r.
func (s *scanner) replace(l *literal, size int, r rune) {
	// append alone grows a long buffer by a quarter, and leaves five times its size behind.
	if cap(s.buf)-len(s.buf) < utf8.UTFMax {
		s.buf = slices.Grow(s.buf, len(s.buf))
	}
	s.buf = append(s.buf, s.text[l.from:s.pos]...)
	s.buf = utf8.AppendRune(s.buf, r)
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
	if escapes[rest[1]] != 0 {
		if l.backslashes >= suspect && s.isNoEscape(l) {
			s.pos++
		} else {
			s.unescapeFrom(l, 2, rune(escapes[rest[1]]))
		}
		return true
	}
	r, size, found := codePoint(rest)
	switch {
	case found == unknown:
		return false
	case found == yes:
		s.unescapeFrom(l, size, r)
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

// unescapeFrom is replace. As escapes seldom come alone, it goes on to copy plain
// text and JSON's escapes, until something needs a closer look.
func (s *scanner) unescapeFrom(l *literal, size int, r rune) {
	s.replace(l, size, r)
	text, buf, i, stops := s.text, s.buf, s.pos, ones*uint64(l.style.stop)
	for i+8+2 <= len(text) && l.backslashes < suspect {
		if text[i] != '\\' {
			w := word(text, i)
			buf = binary.LittleEndian.AppendUint64(buf, w)
			ends := runEnds(w, stops, tops)
			if ends == 0 {
				i += 8
				continue
			}
			plain := bits.TrailingZeros64(ends) / 8
			buf, i = buf[:len(buf)-8+plain], i+plain
		}
		if text[i] != '\\' || text[i-1] == ':' {
			break
		}
		if c := escapes[text[i+1]]; c != 0 {
			buf, i = append(buf, c), i+2
		} else if r, size, found := codePoint(text[i:]); found == yes {
			buf, i = utf8.AppendRune(buf, r), i+size
		} else {
			break
		}
	}
	s.buf, l.from, s.pos = buf, i, i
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
	case l.drive || doubtAfter.MatchString(after) || doubtBefore.MatchString(s.text[max(l.start, s.pos-reach):s.pos+len(`\na`)]):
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
	l.drive = l.drive || text[drive] < 'a' && text[s.pos+1] != '\\'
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
		s.pos, l.backslashes = end, max(l.backslashes, unescaped)
		s.noteOnce(l, fixEscape)
	}
	return isPath
}

// codePoint reads the \uXXXX that text starts with, or a pair of them.
func codePoint(text string) (r rune, size int, found verdict) {
	size = len(`\u0000`)
	if r, found = unicodeEscape(text); found != yes || !utf16.IsSurrogate(r) {
		return r, size, found
	}
	low, second := unicodeEscape(text[size:])
	if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
		size *= 2
	} else if second == unknown {
		found = unknown
	}
	return r, size, found
}

// unicodeEscape reads the \uXXXX that text starts with.
func unicodeEscape(text string) (r rune, found verdict) {
	const zero = `\u0000`
	if len(text) < len(zero) {
		if _, found = unicodeEscape(text + zero[len(text):]); found == yes {
			found = unknown
		}
		return 0, found
	}
	a, b, c, d := hexDigits[text[2]], hexDigits[text[3]], hexDigits[text[4]], hexDigits[text[5]]
	if text[:2] != zero[:2] || a|b|c|d < 0 {
		return 0, no
	}
	return rune(a)<<12 | rune(b)<<8 | rune(c)<<4 | rune(d), yes
}

// hexDigits has the value of each digit, and -1 for other bytes.
var hexDigits = func() (values [256]int8) {
	for c := range values {
		values[c] = int8(max(strings.IndexByte("0123456789abcdef", byte(c)), strings.IndexByte("0123456789ABCDEF", byte(c))))
	}
	return values
}()
