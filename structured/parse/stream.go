package parse

import (
	"strings"
	"unicode/utf8"

	"github.com/surecall/surecall/internal/slot"
)

// Stream reads one reply as it arrives. It gives previews only: the value comes
// from [Parser.Parse] or [Parser.ParseWhole] on [Stream.Text]. A Stream is not
// safe for concurrent use, and needs no closing.
type Stream[T any] struct {
	streamer
	partial Partial[T]
}

// Stream starts to read a reply in chunks.
func (p *Parser[T]) Stream() *Stream[T] {
	d := newDecoder(p.plan, p.settings)
	d.log.muted = true
	return &Stream[T]{streamer: streamer{decoder: d}}
}

// Feed adds a chunk, which may end anywhere, and returns the partial value and
// whether it changed. The cost of all calls is linear in the reply. To keep it
// so, the growing member of a very long list, and a very large map, are brought
// up to date less often than every chunk.
//
// Reasoning is never shown. As it may come with no opening tag, neither is a
// value inside a sentence or after long prose, until a closing tag has passed.
// If one shows that a partial was a draft after all, the next partial is empty.
func (s *Stream[T]) Feed(chunk string) (partial Partial[T], changed bool) {
	s.feed(chunk)
	v := s.snapshot()
	if v == s.partial.view {
		return s.partial, false
	}
	s.partial = Partial[T]{view: v}
	if v != nil {
		v.storeIn(slot.Of(&s.partial.SoFar))
	}
	return s.partial, true
}

// Text returns the chunks so far. Past [MaxBytes] it stops growing, at a length
// that Parse refuses.
func (s *Stream[T]) Text() string { return s.received.String() }

// streamer drives the decoder one member at a time. A step that needs more
// text is undone, and tried again with the next chunk.
type streamer struct {
	*decoder
	seeker
	received strings.Builder
	openings []*opening // from the root inwards
	shown    *view      // of the root
	// credit is how many bytes may be read again. Without it, one long token
	// would be read anew for each chunk.
	credit int
	reread int // as in finder
}

const creditPerByte = 16

func (s *streamer) feed(chunk string) {
	room := s.sizeLimit - s.received.Len()
	if len(chunk) > room {
		s.received.WriteString(chunk[:room+1])
		return
	}
	s.received.Grow(len(chunk)) // doubles, where append would not
	s.received.WriteString(chunk)
	s.text = withoutHalfRune(s.received.String())
	s.credit += creditPerByte * len(chunk)
	unread := len(s.text) - s.pos
	if unread > s.credit && unread > 4*maxLookahead {
		return
	}
	s.credit = max(0, s.credit-unread)
	for s.advance() {
	}
}

func withoutHalfRune(text string) string {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) {
			if !utf8.FullRuneInString(text[i:]) {
				return text[:i]
			}
			break
		}
	}
	return text
}

// advance takes one step, and reports whether another may follow.
func (s *streamer) advance() bool {
	if len(s.openings) == 0 {
		return s.seek()
	}
	o := s.openings[len(s.openings)-1]
	if o.node().isText() {
		return s.growText(o) || s.giveUp(s.pos)
	}
	start, before := s.mark(), *s.top
	if s.growContainer(o) {
		return true
	}
	s.rewind(start)
	before.child = s.top.child
	*s.top = before
	return s.giveUp(start.pos)
}

// starved reports whether the fault is only that the text ends.
func (s *streamer) starved() bool { return s.fault.kind == Truncated && s.fault.offset == len(s.text) }

// giveUp ends the previews of a value, unless more text could mend its fault.
func (s *streamer) giveUp(pos int) bool {
	if s.starved() || s.fault.kind != Missing && len(s.text)-s.fault.offset < maxLookahead/4 {
		return false
	}
	s.snapshot()
	// The search goes on only if it cannot land inside the value.
	root := s.openings[0].frame
	s.watching = s.shown != nil || len(s.openings) > 1 || root == nil || root.closer == 0 ||
		root.count > 0 && punctuationAt(s.text, skipSpace(s.text, pos)) != root.closer
	s.openings, s.top = nil, &s.outside
	s.seekFrom(pos)
	return true
}

// seekFrom resumes the search at pos after a false start or, if there have been
// too many, where that one failed.
func (s *streamer) seekFrom(pos int) {
	reached := min(max(s.furthest, pos), len(s.text))
	if s.reread += reached - pos; tooMuchReread(s.reread, s.text) {
		pos = reached
	}
	s.pos, s.furthest = pos, 0
}

// snapshot returns the view of the root.
func (s *streamer) snapshot() *view {
	var inner *view
	for i := len(s.openings) - 1; i >= 0; i-- {
		inner = s.openings[i].view(inner, len(s.text))
	}
	if inner != nil {
		s.shown = inner
	}
	return s.shown
}
