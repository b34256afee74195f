package parse

import (
	"strings"

	"github.com/surecall/surecall/internal/reasoning"
	"github.com/surecall/surecall/internal/typemodel"
)

// seeker looks for the start of the answer in a reply that is still arriving.
// Unlike the finder it cannot wait for the end, so it takes the first value
// that is set apart from the prose.
type seeker struct {
	thinking *reasoning.Tag // the block being passed
	reasoned bool           // reasoning has ended
	watching bool           // the answer has been seen; only the end of reasoning matters
	edge     int            // where the last fence or reasoning ended
	prose    int            // where a root string that has no quotes starts, plus one
}

// maxPreamble is the most prose that may come before a streamed value. More is
// likely to be reasoning whose opening tag was in the prompt.
const maxPreamble = 300

// seek passes one landmark, and reports whether there may be more.
func (s *streamer) seek() bool {
	text := s.text
	if s.thinking != nil {
		end, closed := s.thinking.BlockEnd(text, s.pos)
		if !closed {
			s.pos = max(s.pos, end-reasoning.MaxTagLength)
			return false
		}
		s.thinking, s.reasoned, s.pos, s.edge = nil, true, end, end
	}
	if s.root.deref().isText() && !s.watching && s.prose == 0 {
		return s.seekText()
	}
	s.pos = nextLandmark(text, s.pos)
	tag, undecided := reasoning.TagAt(text[s.pos:])
	c := punctuationAt(text, s.pos)
	switch {
	case undecided:
		s.showProse()
		return false
	case tag != nil && (s.prose == 0 || tag.Closes() && !s.reasoned):
		s.passTag(tag)
	case tag != nil:
		s.reasoned = true // in text, a later block is content
		s.pos++
	case s.prose > 0:
		s.pos++
	case strings.HasPrefix(text[s.pos:], fence):
		end, _ := fenceEnd(text, s.pos)
		if end == len(text) {
			return false
		}
		s.pos, s.edge, s.watching = end, end, s.watching && s.shown != nil
	case (c == '{' || c == '[') && !s.watching && (s.reasoned || s.pos <= maxPreamble && s.placed()):
		return s.openRoot(c)
	default:
		s.pos++
	}
	return true
}

func (s *streamer) placed() bool {
	return placeIn(s.text, s.edge, s.pos, s.root.deref()) != inSentence
}

func (s *streamer) passTag(tag *reasoning.Tag) {
	s.pos += tag.Len()
	if tag.Closes() {
		s.seeker, s.shown = seeker{reasoned: true, edge: s.pos}, nil
	} else {
		s.thinking = tag
	}
}

// seekText decides how a reply that is read as a string begins.
func (s *streamer) seekText() bool {
	s.pos = skipSpace(s.text, s.pos)
	tag, undecided := reasoning.TagAt(s.text[s.pos:])
	switch {
	case undecided:
		return false
	case tag != nil:
		s.passTag(tag)
	case s.text[s.pos] == '"':
		return s.openValue(s.root) == yes
	case s.reasoned:
		s.prose, s.edge = s.pos+1, s.pos
	default:
		s.prose, s.edge = 1, s.pos
	}
	return true
}

// showProse shows the text so far of a root string that has no quotes.
func (s *streamer) showProse() {
	if s.prose == 0 {
		return
	}
	if text := s.text[s.prose-1 : s.pos]; s.pos > s.edge && (s.shown == nil || s.shown.count < len(text)) {
		s.shown = textView(routeTo(s.root), text)
	}
}

// openRoot enters the answer at the bracket c, or passes a bracket that starts
// none. It returns false if that takes more text.
func (s *streamer) openRoot(c byte) bool {
	start, opened := s.mark(), no
	if c == '{' || s.placed() {
		opened = s.enterRoot()
	}
	if opened != yes {
		s.rewind(start)
	}
	if opened == no {
		s.seekFrom(s.pos + 1)
	}
	return opened != unknown
}

// enterRoot goes through wrappers and a list of one, as the finder would.
func (s *streamer) enterRoot() verdict {
	root := s.root.deref()
	keyed := root.isKeyed()
	s.fault = fault{}
	for range maxWrappers {
		start, entered := s.mark(), false
		if c := s.peek(); c == '{' && (keyed || root.isList()) {
			entered = s.enterWrapper(root)
		} else if c == '[' && keyed {
			entered = s.open(c) && s.next() == member
		}
		if s.peek(); s.pos == len(s.text) && s.top != start.top || s.starved() {
			return unknown
		}
		if !entered {
			s.rewind(start)
			break
		}
	}
	if root.kind == typemodel.Slice && s.peek() == '{' {
		s.openings = append(s.openings, newOpening(routeTo(s.root), s.push(0)))
		return yes
	}
	return s.openValue(s.root)
}
