package parse

import (
	"strings"
	"unicode/utf8"
)

// expectedKey is a key and its colon as JSON writes them, ready for comparing
// eight bytes at a time.
type expectedKey struct {
	head, mask uint64
	tail       string // what follows the first eight bytes
	size       int
}

func expectKey(name string) expectedKey {
	text := `"` + name + `":`
	size := min(len(text), 8)
	mask := ^uint64(0) >> (64 - 8*size)
	return expectedKey{word(text+"        ", 0) & mask, mask, text[size:], len(text)}
}

// nextIs moves to the next member's value if the key k comes next, with no
// repair. Replies nearly always give keys in the order that was asked for.
func (s *scanner) nextIs(k *expectedKey) bool {
	text, i, f := s.text, s.pos, s.top
	if f.count > 0 {
		if byteAt(text, i) != ',' {
			return false
		}
		i++
	}
	if byteAt(text, i) != '"' {
		i = skipJSONSpace(text, i)
	}
	if i+8 > len(text) || word(text, i)&k.mask != k.head || k.size > 8 && !strings.HasPrefix(text[i+8:], k.tail) {
		return false
	}
	if i += k.size; byteAt(text, i) == ' ' {
		i++
	}
	s.pos = i
	f.count++
	return true
}

// key reads a key into the token, and the colon after it.
func (s *scanner) key() bool {
	s.top.field = nil
	if style := quoteAt(s.text, s.pos); style != nil {
		if !s.quoted(style, true) {
			return false
		}
	} else {
		end := bareKeyEnd(s.text, s.pos)
		key := trimSpace(s.text[s.pos:end])
		if !isBareKey(key) || s.continuesBareValue(key, end) {
			return s.unexpected(s.top.parent, "want a key")
		}
		s.tok.set(tokBare, s.pos, valid(key))
		s.repairHere(fixBareKey)
		s.pos = end
	}
	if s.here() != ':' && s.peek() != ':' {
		return s.unexpected(s.top.parent, "want a colon after the key")
	}
	if s.take(); s.here() == ' ' && s.pos < len(s.text) {
		s.pos++
	}
	return true
}

// isBareKey tells a key from one that has swallowed stray punctuation or half of
// a pair of quotes.
func isBareKey(key string) bool {
	first, _ := utf8.DecodeRuneInString(key)
	last, _ := utf8.DecodeLastRuneInString(key)
	signed := (first == '-' || first == '+') && isAlphanumeric(byteAt(key, 1))
	return (isWordRune(first) || signed || strings.ContainsRune("_$@#/", first)) &&
		!strings.ContainsRune("'’”", last) && strings.IndexByte(key, '\\') < 0
}

// continuesBareValue reports whether the colon after key is that of a URL, or of
// a time in text such as "Monday, 17:06".
func (s *scanner) continuesBareValue(key string, colon int) bool {
	if strings.HasPrefix(s.text[colon:], "://") && isAlphanumeric(byteAt(s.text, colon+3)) {
		return true
	}
	hour := key[strings.LastIndexByte(key, ' ')+1:]
	return s.top.count > 1 && s.tok.kind == tokBare && isDigit(hour[0]) && isDigit(byteAt(s.text, colon+1))
}

// bareKeyEnd returns where a key without quotes ends.
func bareKeyEnd(text string, i int) int {
	start := i
	for ; i < len(text); i++ {
		if c := text[i]; mayEndBare[c] && (endsBare(punctuationAt(text, i)) || (i == start || c == '/') && isComment(text, i)) {
			break
		}
	}
	return i
}

// verdict is the outcome of looking ahead.
type verdict uint8

const (
	no verdict = iota
	yes
	unknown // the text ends first
)

// maxLookahead bounds each look ahead, which keeps the total linear.
const maxLookahead = 128

// keyAt says whether a key and its colon start at text[i]. A bare key must be
// one word, unless phrase is set.
func keyAt(text string, i int, phrase bool) verdict {
	window := text[:min(len(text), i+maxLookahead)]
	end := i
	if style := quoteAt(window, i); style != nil {
		for end += len(style.open); end < len(window) && style.closerAt(window, end) == 0; end++ {
			if window[end] == '\\' {
				end++
			}
		}
		end = min(end, len(window))
		end += style.closerAt(window, end)
	} else if end = bareKeyEnd(window, i); end == i && i < len(text) ||
		!phrase && strings.Contains(trimSpace(window[i:end]), " ") {
		return no
	}
	switch end = skipSpace(window, end); {
	case end == len(text):
		return unknown
	case punctuationAt(text, end) == ':' && !strings.HasPrefix(text[end:], "://"):
		return yes
	}
	return no
}
