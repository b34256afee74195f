package parse

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// literal is a quoted string being read. A stream keeps one between chunks.
type literal struct {
	style  *quoteStyle
	isKey  bool
	start  int  // of the opening quote
	from   int  // text[from:pos] is content that is not yet in the buffer
	inner  bool // a quote was taken as content
	paired bool // and it awaits its partner
	fixes  repairSet

	backslashes backslashes
	drive       bool // one followed a drive letter
	checked     int  // where the last run of text that was checked to be UTF-8 ends
}

func (s *scanner) begin(style *quoteStyle, isKey bool) literal {
	start := s.pos
	s.pos += len(style.open)
	s.buf = s.buf[:0]
	if style != doubleQuote {
		s.repairHere(fixQuoteStyle)
	}
	return literal{style: style, isKey: isKey, start: start, from: s.pos}
}

// quoted reads the string at the position into the token.
func (s *scanner) quoted(style *quoteStyle, isKey bool) bool {
	text, start := s.text, s.pos
	end := plainRun(text, start+len(style.open), style.stop)
	// Nearly every string is plain, and followed at once by its delimiter.
	if style == doubleQuote && end+1 < len(text) && text[end] == '"' {
		if c := text[end+1]; isKey || c == ',' || c == s.top.within {
			s.tok.set(tokString, start, text[start+1:end])
			s.pos = end + 1
			return true
		}
	}
	return s.quotedFrom(end, style, isKey)
}

// quotedFrom reads a string whose content is plain up to end.
func (s *scanner) quotedFrom(end int, style *quoteStyle, isKey bool) bool {
	l := s.begin(style, isKey)
	s.pos = end
	ok := s.resume(&l)
	if ok && l.backslashes == unescaped {
		// What passed for escapes before that was known is read again.
		l = literal{style: style, isKey: isKey, start: l.start, from: l.start + len(style.open), fixes: l.fixes, backslashes: suspect}
		s.pos, s.buf = l.from, s.buf[:0]
		ok = s.resume(&l)
	}
	if ok {
		return l.backslashes != doubtful || s.fail(Syntax, l.start, "a backslash in the string may or may not start an escape")
	}
	if s.fault.kind == Truncated {
		s.pos = len(s.text)
		// Text that ends as an answer does was not cut off: a quote was misread.
		if body := strings.TrimRight(s.text[l.start:], " \t\r\n`"); l.inner && (strings.HasSuffix(body, "}") || strings.HasSuffix(body, "]")) {
			s.fail(Syntax, l.start, "the quotes of the string do not pair up")
		}
	}
	return false
}

// resume reads on to the end of l. If the text ends first, the position is left
// before whatever cannot be read yet.
func (s *scanner) resume(l *literal) bool {
	text := s.text
	for {
		if byteAt(text, s.pos) != '\\' {
			s.pos = plainRun(text, s.pos, l.style.stop)
		}
		if s.pos == len(text) {
			return s.unfinished()
		}
		c := text[s.pos]
		if c == '\\' {
			if !s.escape(l) {
				return s.unfinished()
			}
			continue
		}
		if c >= utf8.RuneSelf && s.passWide(l) {
			continue
		}
		if c == l.style.stop && len(l.style.open) == 3 && len(text)-s.pos <= 3 && s.top.within != 0 && !s.whole {
			return s.unfinished() // it may be the first of three
		}
		if size := l.style.closerAt(text, s.pos); size > 0 {
			switch s.judgeQuote(l, size) {
			case closes:
				return s.finish(l, size)
			case undecided:
				return s.unfinished()
			case unreadable:
				return s.fail(Syntax, s.pos, "a quote inside the string has no single reading")
			}
			s.noteOnce(l, fixInnerQuote)
			s.pos += size
			continue
		}
		if c < ' ' {
			s.noteOnce(l, fixControlCharacter)
		}
		r, size := utf8.DecodeRuneInString(text[s.pos:])
		if r == utf8.RuneError && size == 1 {
			s.replace(l, 1, r) // as encoding/json does
		} else {
			s.pos += size
		}
	}
}

// passWide moves past a run of valid text in a script other than Latin. A lone
// accent is not worth it, and a quote that is not ASCII could be in the run.
func (s *scanner) passWide(l *literal) bool {
	if byteAt(s.text, s.pos+3) < utf8.RuneSelf || l.style.open[0] >= utf8.RuneSelf || s.pos < l.checked {
		return false
	}
	l.checked = runOf(s.text, s.pos, l.style.stop, 0)
	if !utf8.ValidString(s.text[s.pos:l.checked]) {
		return false
	}
	s.pos = l.checked
	return true
}

func (s *scanner) noteOnce(l *literal, k repairKind) {
	if l.fixes.add(k) {
		s.repair(k)
	}
}

func (s *scanner) unfinished() bool {
	return s.fail(Truncated, len(s.text), "the text ends inside a string")
}

func (s *scanner) finish(l *literal, closer int) bool {
	s.tok.set(tokString, l.start, s.text[l.from:s.pos])
	if len(s.buf) > 0 {
		s.tok.text, s.tok.owned = s.strings.join(s.buf, s.tok.text), true
	}
	if l.style == tripleBacktick {
		s.tok.text = fencedText(s.tok.text)
	}
	s.pos += closer
	return true
}

// fencedText drops the line that opens a code block, with its language.
func fencedText(block string) string {
	first, code, ok := strings.Cut(block, "\n")
	if !ok || strings.ContainsFunc(trimSpace(first), func(r rune) bool { return !isAlphanumeric(byte(r)) && r != '+' && r != '#' }) {
		return block
	}
	return strings.TrimSuffix(strings.TrimSuffix(code, "\n"), "\r")
}

// plainRun returns the index of the first byte from i on that is stop, a
// backslash, a control character or not ASCII.
func plainRun(text string, i int, stop byte) int { return runOf(text, i, stop, tops) }

// runOf is plainRun if wide is tops, and passes all that is not ASCII if wide is
// zero. It reads eight bytes at a time.
func runOf(text string, i int, stop byte, wide uint64) int {
	stops := ones * uint64(stop)
	for ; i+8 <= len(text); i += 8 {
		if hits := runEnds(word(text, i), stops, wide); hits != 0 {
			return i + bits.TrailingZeros64(hits)/8
		}
	}
	for i < len(text) && text[i] >= ' ' && text[i]&byte(wide) == 0 && text[i] != stop && text[i] != '\\' {
		i++
	}
	return i
}

// runEnds sets the top bit of the bytes of w that end a run. Only the lowest is
// sure: a borrow can mark bytes after it.
func runEnds(w, stops, wide uint64) uint64 {
	return ((w-ones*' ')|((w^stops)-ones)|((w^(ones*'\\'))-ones))&^w&tops | w&wide
}

const ones, tops = 0x0101010101010101, 0x8080808080808080

// word returns eight bytes from text[i] on, the first as the lowest.
func word(text string, i int) uint64 {
	b := text[i : i+8]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}
