package parse

import (
	"slices"
	"strings"

	"github.com/surecall/surecall/internal/reasoning"
	"github.com/surecall/surecall/internal/slot"
)

// finder looks for the answer in a reply. It reads every candidate, because a
// reply with two different answers has none.
type finder struct {
	*decoder
	search
	at      slot.Slot // receives the answer
	spare   slot.Slot // receives other candidates, for comparison
	dirty   bool      // the slot for the next candidate is not zero
	lineEnd int       // of the last line hidden
	// reread counts the bytes that failed candidates covered and the search went
	// over again. Bounding it keeps the search linear.
	reread int
	fatal  bool // the fault ends the search
}

// search is what the reply has shown since its reasoning, if it has any.
type search struct {
	found      bool
	chosen     span
	conflict   fault // why the reply has no answer, whatever else it holds
	attempt    fault // why an attempt, before any answer, failed
	tried      span  // that attempt
	other      fault // why something else is not the answer
	around     repairSet
	unclosed   int // brackets opened in prose
	afterStray int // the end of the last closing bracket that matched none
	lastOpener byte
	edge       int    // where the last fence or block of reasoning ended
	proseStart int    // where the last block of reasoning ended
	retracted  int    // where prose took the answer back, unless it was given again
	visible    []span // prose in which a scalar may stand, up to hiddenTo
	allVisible span   // that prose, trimmed, if it is in one piece
	hiddenTo   int
	hidValue   bool
}

type span struct{ start, end int }

// find reads the answer in text into at.
func (f *finder) find(text string, whole bool, at slot.Slot) bool {
	f.text, f.whole, f.fenced, f.copying = text, whole, false, len(text) > maxShared
	f.at, f.dirty, f.lineEnd, f.reread, f.fatal = at, false, 0, 0, false
	f.restart(0)
	f.furthest = 0
	if f.root.deref().isText() {
		f.findText()
	} else {
		f.findValues()
	}
	return !f.fatal && f.conclude()
}

// restart forgets everything before pos.
func (f *finder) restart(pos int) {
	f.rewind(mark{pos: pos, top: &f.outside})
	f.dirty = f.dirty || f.found
	f.search = search{edge: pos, proseStart: pos, hiddenTo: pos, visible: f.visible[:0]}
}

// release lets go of the reply.
func (f *finder) release() {
	f.text, f.tok, f.fault, f.spare = "", token{}, fault{}, slot.Slot{}
	clear(f.batches)
}

const cdata = "<![CDATA["

var mayBeLandmark = newByteSet("{}[]<`\xe2\xef", false)

// nextLandmark returns the index of the next byte that could start a bracket,
// a fence or a reasoning tag.
func nextLandmark(text string, i int) int {
	for i < len(text) && !mayBeLandmark[text[i]] {
		i++
	}
	return i
}

func (f *finder) findValues() {
	text := f.text
	for f.pos < len(text) && !f.fatal {
		if f.pos == f.edge && f.loneValue() {
			continue
		}
		landmark := nextLandmark(text, f.pos)
		if f.found && landmark-f.pos > len("Correction") {
			f.noteRetraction(landmark)
		}
		f.passProse(landmark)
		if f.pos == len(text) || f.passReasoning() {
			continue
		}
		switch c := punctuationAt(text, f.pos); {
		case c == '{' || c == '[':
			f.candidate(c)
		case c == '}' || c == ']':
			f.strayCloser(c)
		case strings.HasPrefix(text[f.pos:], fence):
			f.around.add(fixFence)
			end, opens := fenceEnd(text, f.pos)
			f.fenced = opens || !f.fenced
			f.hide(f.pos, end)
			f.pos, f.edge = end, end
		case strings.HasPrefix(text[f.pos:], cdata):
			f.passProse(f.pos + len(cdata))
			f.edge = f.pos
		default:
			f.passProse(f.pos + max(1, spaceAt(text, f.pos)))
		}
	}
	if f.root.deref().isScalar() && !f.fatal {
		f.hide(len(text), len(text))
		f.findScalar()
	}
}

// passProse moves to end.
func (f *finder) passProse(end int) {
	for i := f.pos; i < end; i++ {
		if !jsonSpace[f.text[i]] {
			f.around.add(fixProse)
			break
		}
	}
	f.pos = end
}

// passReasoning moves past the reasoning at the position, if there is any.
func (f *finder) passReasoning() bool {
	if f.text[f.pos] == '{' {
		return false
	}
	tag, _ := reasoning.TagAt(f.text[f.pos:])
	if tag == nil || isMentioned(f.text, f.pos, f.pos+tag.Len()) {
		return false
	}
	end := f.pos + tag.Len()
	if tag.Closes() {
		f.restart(end)
		f.fenced = false
	} else {
		end, _ = tag.BlockEnd(f.text, end)
		f.hide(f.pos, end)
		f.pos, f.edge, f.proseStart = end, end, end
	}
	f.around.add(fixReasoning)
	return true
}

// isMentioned reports whether a tag stands in quotes or as inline code.
func isMentioned(text string, start, end int) bool {
	c := byteAt(text, start-1)
	return (c == '`' || c == '"' || c == '\'') && byteAt(text, end) == c && byteAt(text, end+1) != c
}

// fenceEnd returns the end of the fence at text[i] and of the language it names.
func fenceEnd(text string, i int) (end int, named bool) {
	for i < len(text) && text[i] == '`' {
		i++
	}
	end = i
	for isAlphanumeric(byteAt(text, end)) && !isDigit(text[i]) {
		end++
	}
	if byteAt(text, end) == '`' { // a value, as in ```yes```
		return i, false
	}
	return end, end > i
}

// strayCloser passes a closing bracket in prose. After an answer, one that
// nothing opened shows that the answer was closed too early.
func (f *finder) strayCloser(c byte) {
	smiley := strings.HasSuffix(f.text[:f.pos], " :") || strings.HasSuffix(f.text[:f.pos], ":-")
	if f.unclosed == 0 || c != f.lastOpener+2 {
		f.afterStray = f.pos + 1
	}
	switch {
	case f.unclosed > 0:
		f.unclosed--
	case f.found && !smiley && (c == '}' || f.text[f.chosen.end-1] == ']'):
		f.refuse(fault{kind: Syntax, offset: f.pos, reason: earlyCloser})
	}
	f.passProse(f.pos + 1)
}

const earlyCloser = "the value goes on after its closing bracket"

func (f *finder) refuse(why fault) {
	if f.conflict.kind == "" {
		f.conflict = why
	}
}

// backTo resumes the search at pos, though the text was read up to reached.
func (f *finder) backTo(pos, reached int) {
	reached = max(reached, f.furthest)
	f.pos, f.furthest = pos, 0
	if f.reread += max(reached-pos, 0); tooMuchReread(f.reread, f.text) {
		f.fatal, f.fault = true, fault{kind: Limit, offset: pos, reason: "the reply has too many false starts"}
	}
}

func tooMuchReread(reread int, text string) bool { return reread > 8*len(text)+1<<16 }

// target returns a zero slot for the next candidate.
func (f *finder) target() slot.Slot {
	at := f.at
	if f.found {
		if f.spare == (slot.Slot{}) {
			f.spare = f.root.New()
		}
		at = f.spare
	}
	if f.dirty {
		f.root.Value(at).SetZero()
	}
	f.dirty = true
	return at
}

// accept takes the value just read into at, from the mark on, as an answer.
func (f *finder) accept(start mark, at slot.Slot) {
	root, read := f.root, span{start.pos, f.pos}
	f.unclosed, f.retracted = 0, 0
	if !f.found {
		if f.isExample(read.start) {
			f.refuse(fault{kind: NoValue, offset: read.start, reason: "the reply declines, and gives only an example"})
		}
		if f.attempt.kind != "" && !f.corrects(read) {
			f.refuse(fault{kind: Ambiguous, offset: read.start, reason: "this answer differs from an earlier, broken one"})
		}
		f.found, f.chosen = true, read
		return
	}
	switch {
	case f.conflict.kind != "":
	case root.equal(f.at, at):
		f.around.add(fixRepeatedAnswer)
	case f.isQuotedEcho(read):
		f.around.add(fixProse)
	case f.isQuotedEcho(f.chosen):
		f.around.add(fixProse)
		root.Value(f.at).Set(root.Value(at))
		notes := slices.Clone(f.log.notes[start.notes:])
		f.log.cut(0)
		f.log.replay(notes)
		f.chosen = read
		return
	default:
		f.refuse(fault{kind: Ambiguous, offset: read.start, reason: "the reply gives two different answers"})
	}
	f.rewind(start)
	f.pos = read.end
}

// isQuotedEcho reports whether a value that fits is only a pattern for an object,
// as {"name": "string"} is. In a list or a map such words are data.
func (f *finder) isQuotedEcho(where span) bool {
	return f.root.subject().isKeyed() && f.echo.matches(f.text, where)
}

// failedAttempt takes note of something that was meant as the answer and is none.
func (f *finder) failedAttempt(where span, why fault) {
	switch {
	case f.found:
		f.refuse(fault{kind: Ambiguous, offset: where.start, reason: "a later attempt at the answer is broken"})
	case f.attempt.kind != "":
		f.attempt, f.tried = why, span{} // one answer cannot be shown to correct both
	default:
		f.attempt, f.tried = why, where
	}
}

// conclude stores the fault that best explains a reply without an answer.
func (f *finder) conclude() bool {
	switch {
	case f.conflict.kind != "":
		f.fault = f.conflict
	case f.retracted > 0:
		f.fault = fault{kind: Ambiguous, offset: f.retracted, reason: "the reply corrects its answer in prose"}
	case f.found:
		return f.listFinding()
	case f.attempt.kind != "":
		f.fault = f.attempt
	case f.other.kind != "":
		f.fault = f.other
	default:
		f.fault = fault{kind: NoValue, reason: "the reply holds no answer; want " + describe(f.root.deref())}
	}
	return false
}

// listFinding adds the repairs of the search itself, and checks that all are allowed.
func (f *finder) listFinding() bool {
	for k := fixProse; f.around>>k != 0; k++ {
		if f.around&(1<<k) != 0 {
			f.log.notes = append(f.log.notes, note{kind: k, offset: f.chosen.start})
		}
	}
	if f.off == 0 {
		return true
	}
	var refused bool
	f.fault, refused = forbidden(f.log.notes, f.off)
	return !refused
}
