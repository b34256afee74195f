package parse

import (
	"strings"
	"unicode/utf8"
)

// scanner reads the syntax of one value, and knows nothing of its type. Its
// methods return false after storing a fault.
//
// Where the reading of a token depends on text beyond the end, the fault is
// Truncated. That is why no prefix gives another value, and why a stream can
// use the same code.
type scanner struct {
	text     string
	pos      int
	furthest int // the end of what was read and then gone back from
	top      *frame
	tok      token
	buf      []byte // for strings that need unescaping
	strings  arena
	log      repairLog
	fault    fault
	maxDepth int
	whole    bool // nothing was cut from the end of text
	fenced   bool // the value stands in a code fence
}

// frame is an object or list being read. Frames are kept for reuse.
type frame struct {
	parent, child *frame

	closer   byte // '}', ']', or 0 where the text has no brackets
	within   byte // the closer of the innermost brackets, or 0
	doubled  bool // opened with {{
	hidden   bool // no part of the value, so no step of a path
	depth    int
	count    int    // members begun
	field    *field // the current member, if it is a struct's
	site     int    // identifies the innermost field
	repaired repairSet
	seen     fieldSet
}

// inList reports whether the current member of f is a list's.
func (f *frame) inList() bool { return f.parent != nil && f.closer != '}' && !f.hidden }

// holdsRoot reports whether the current member of f is the answer, or a line of it.
func (f *frame) holdsRoot() bool {
	for f.parent != nil && (f.hidden || f.within == 0) {
		f = f.parent
	}
	return f.parent == nil
}

// mark is a place that the scanner can go back to.
type mark struct {
	pos, notes int
	top        *frame
	repaired   repairSet // of top
	tally      tally
}

func (s *scanner) mark() mark {
	return mark{s.pos, len(s.log.notes), s.top, s.top.repaired, s.log.tally}
}

func (s *scanner) rewind(m mark) {
	s.furthest = max(s.furthest, s.pos)
	s.pos, s.top, s.log.tally = m.pos, m.top, m.tally
	s.top.repaired = m.repaired
	s.log.cut(m.notes)
}

// fail stores a fault of the value being read.
func (s *scanner) fail(kind Kind, offset int, reason string) bool {
	return s.failIn(s.top, kind, offset, reason)
}

// failIn stores a fault of the current member of f.
func (s *scanner) failIn(f *frame, kind Kind, offset int, reason string) bool {
	s.fault = fault{kind: kind, offset: offset, reason: reason}
	if !s.log.muted {
		s.fault.path = s.path(f, true)
	}
	return false
}

func (s *scanner) cutOff(f *frame) bool {
	s.pos = len(s.text)
	return s.failIn(f, Truncated, s.pos, "the text ends inside the value")
}

// unexpected refuses what stands at the position, in the current member of f.
func (s *scanner) unexpected(f *frame, reason string) bool {
	switch rest := s.text[s.pos:]; {
	case rest == "" || rest == "/":
		return s.cutOff(f)
	case strings.HasPrefix(rest, fence):
		return s.failIn(f, Truncated, s.pos, "the fence closes inside the value")
	case isEllipsis(rest) || isComment(s.text, s.pos):
		// Only a comment that stands for members is not passed over.
		return s.failIn(f, Truncated, s.pos, "members are left out")
	}
	return s.failIn(f, Syntax, s.pos, reason)
}

func (s *scanner) push(closer byte) *frame {
	parent := s.top
	f := parent.child
	if f == nil {
		f = &frame{parent: parent}
		parent.child = f
	}
	f.closer, f.within, f.depth, f.site = closer, closer, parent.depth+1, parent.site
	f.doubled, f.hidden, f.count, f.field, f.repaired = false, false, 0, nil, 0
	if closer == 0 {
		f.within, f.depth = parent.within, parent.depth
	}
	s.top = f
	return f
}

func (s *scanner) pop() { s.top = s.top.parent }

// open enters the object or list whose bracket c is at the position.
func (s *scanner) open(c byte) bool {
	if s.top.depth >= s.maxDepth {
		return s.failIn(nil, Limit, s.pos, "values are nested deeper than the limit; see MaxDepth")
	}
	s.push(c + 2) // in ASCII, both closers follow their openers so
	s.take()
	return true
}

// step is what follows a member.
type step uint8

const (
	broken step = iota
	member      // the position is at the next member
	closed      // the frame is left
)

// next moves to the next member of the innermost object or list, or out of it.
func (s *scanner) next() step {
	f := s.top
	c := s.here()
	if mayBeBlank[c] {
		c = s.peek()
	}
	if f.count > 0 && c != f.closer {
		if c != ',' {
			return s.nextWithoutComma(c)
		}
		s.take()
		if c = s.here(); mayBeBlank[c] {
			c = s.peek()
		}
		if c == f.closer {
			s.repairHere(fixTrailingComma)
		}
	}
	switch {
	case c == f.closer && f.doubled:
		return s.closeDoubled()
	case c == f.closer:
		s.take()
		s.pop()
		return closed
	case c == '{' && f.closer == '}' && f.count == 0 && !f.doubled:
		f.doubled = true
		s.repairHere(fixDoubledBraces)
		s.take()
		return s.next()
	}
	f.count++
	return member
}

func (s *scanner) closeDoubled() step {
	s.take()
	if s.peek() != '}' {
		s.unexpected(s.top.parent, "want the second of two closing braces")
		return broken
	}
	s.take()
	s.pop()
	return closed
}

func (s *scanner) nextWithoutComma(c byte) step {
	f, rest := s.top, s.text[s.pos:]
	ended := rest == "" || strings.HasPrefix(rest, fence)
	switch {
	case (rest == "" && s.whole || s.fenced && isClosingFence(rest)) && s.lacksOnlyLastBracket():
		s.repairHere(fixMissingBracket)
		s.pop()
		return closed
	case ended || c == '}' || c == ']' || c == ':':
		s.unexpected(f.parent, "want a comma or the matching closing bracket")
		return broken
	}
	s.repairHere(fixMissingComma)
	f.count++
	return member
}

// lacksOnlyLastBracket reports whether the outermost bracket is all that is open,
// with no sign that the lost one belongs further in or went into a comment.
func (s *scanner) lacksOnlyLastBracket() bool {
	f, before := s.top, trimEnd(s.text[:s.pos])
	if f.parent.within != 0 || f.doubled || s.mayEndInProse(before) {
		return false
	}
	if before[len(before)-1] != f.closer {
		return true
	}
	line := before[strings.LastIndexByte(before, '\n')+1:]
	commented := f.repaired&(1<<fixComment) != 0 && (strings.Contains(line, "//") || strings.Contains(line, "#"))
	return !commented && s.log.dropped == 0 && s.log.lacks(fixListOfOne)
}

// mayEndInProse reports whether the last member in text may be a sentence that
// follows the value: it has no quotes, and either no comma or a line of its own.
func (s *scanner) mayEndInProse(text string) bool {
	t := &s.tok
	if t.kind != tokBare || !strings.HasSuffix(text, t.text) || !strings.Contains(t.text, " ") {
		return false
	}
	return s.top.repaired&(1<<fixMissingComma) != 0 || trimSpace(lineBefore(text, 0, t.start)) == ""
}

// nextLine is next for a list without brackets. At the root that goes on as
// JSON Lines do; anywhere else it has one member.
func (s *scanner) nextLine() step {
	f := s.top
	if f.count == 0 {
		f.count++
		return member
	}
	i := skipSpace(s.text, s.pos)
	comma := punctuationAt(s.text, i) == ','
	if comma {
		_, size := utf8.DecodeRuneInString(s.text[i:])
		i = skipSpace(s.text, i+size)
	}
	c, afterObject := punctuationAt(s.text, i), s.text[s.pos-1] == '}'
	switch {
	case f.within != 0:
	case comma && i == len(s.text) || isEllipsis(commentText(s.text[i:])):
		s.pos = i
		s.failIn(f.parent, Truncated, i, "members are left out")
		return broken
	case afterObject && c == '{', !afterObject && (c == '"' || c == '-' || isDigit(c)):
		s.pos = i
		f.count++
		return member
	}
	s.pop()
	return closed
}
