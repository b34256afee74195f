package parse

import (
	"slices"
	"strings"

	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/internal/typemodel"
)

const maxWrappers = 3

// answer reads a value of the root type n, which may stand under a lone key.
func (d *decoder) answer(n *node, at slot.Slot, wrappers int) bool {
	if wrappers == maxWrappers || d.peek() != '{' {
		return d.value(n, at)
	}
	start, target := d.mark(), n.deref()
	// An object around a list could pass for the list's one member, so there
	// the wrapper is the first reading, unless its key is a member's field.
	key := ""
	if target.isList() {
		key = d.firstKey()
	}
	if key != "" && !target.elem.hasField(key) {
		if isErrorWord(key) && !target.isAnswerWord(key) && d.keyIsAlone(start) {
			return d.fail(Mismatch, start.pos, "want a list, not a report of an error")
		}
		if ok, settled := d.unwrap(n, at, wrappers); settled {
			return ok
		}
		return d.value(n, at)
	}
	if d.value(n, at) {
		return true
	}
	direct, reached := d.fault, d.pos
	d.rewind(start)
	n.Value(at).SetZero()
	if direct.kind != Limit {
		if ok, settled := d.unwrap(n, at, wrappers); settled {
			return ok
		}
	}
	d.fault, d.pos = direct, reached
	return false
}

// unwrap reads the object at the position as a wrapper. If it is none, that
// settles nothing, and nothing is read.
func (d *decoder) unwrap(n *node, at slot.Slot, wrappers int) (ok, settled bool) {
	start := d.mark()
	if !d.enterWrapper(n.deref()) {
		d.rewind(start)
		return false, false
	}
	if d.answer(n, at, wrappers+1) && d.next() == closed {
		if !n.deref().isList() || d.top.within != 0 || byteAt(d.text, skipSpace(d.text, d.pos)) != '{' {
			return true, true
		}
		// More objects follow: these are JSON Lines.
	} else if inside, reached := d.fault, d.pos; d.keyIsAlone(start) {
		d.fault, d.pos = inside, reached
		return false, true
	}
	d.rewind(start)
	n.Value(at).SetZero()
	return false, false
}

// enterWrapper moves to the value of the object's first key, if that key could
// wrap a value of n.
func (d *decoder) enterWrapper(n *node) bool {
	if !d.open('{') || d.next() != member || !d.key() {
		return false
	}
	d.top.hidden = true
	key := d.tok.text
	if n.isList() {
		c := d.peek()
		if !n.isAnswerWord(key) && (c != '[' || isErrorWord(key)) || c != '[' && c != '{' {
			return false
		}
	} else if !n.isAnswerWord(key) || n.hasField(key) {
		return false
	}
	d.repair(fixWrapper)
	return true
}

// firstKey looks ahead at the first key of the object at the position.
func (d *decoder) firstKey() (key string) {
	start := d.mark()
	if d.open('{') && d.next() == member && d.key() {
		key = d.tok.text
	}
	d.rewind(start)
	return key
}

// keyIsAlone reports whether the object at the mark shows no second key. It
// leaves the position at the mark.
func (d *decoder) keyIsAlone(start mark) bool {
	d.rewind(start)
	more := d.open('{') && d.next() == member && d.key() && skipper{scanner: &d.scanner}.skip() && d.next() == member
	d.rewind(start)
	return !more
}

// isToolCall reports whether the unknown key just read, in an answer of type n,
// holds the arguments of a call. The "name" before it is then the tool's.
func (d *decoder) isToolCall(n *node) bool {
	switch d.tok.text {
	case "arguments", "parameters", "input":
	default:
		return false
	}
	name := n.keys.findFolded("name").index
	if name < 0 || !d.top.seen.has(name) || !d.top.parent.holdsRoot() {
		return false
	}
	value := d.text[skipSpace(d.text, d.pos):]
	key, _, _ := strings.Cut(value[:min(len(value), maxLookahead)], ":")
	key, isObject := strings.CutPrefix(strings.TrimPrefix(key, `"`), "{")
	return isObject && n.hasField(strings.Trim(typemodel.Fold(key), `\"'`))
}

var answerWords = strings.Fields(
	"answer content data finalanswer json object output payload response result results value values")

// isAnswerWord reports whether a key or label says no more than "this is the answer".
func (n *node) isAnswerWord(word string) bool {
	if len(word) > maxLookahead {
		return false
	}
	word = typemodel.Fold(word)
	if slices.Contains(answerWords, word) || word != "" && word == typemodel.Fold(n.model.Name()) {
		return true
	}
	return n.isList() && strings.TrimSuffix(word, "s") == typemodel.Fold(n.elem.deref().model.Name()) && len(word) > 1
}

func isErrorWord(key string) bool {
	key = typemodel.Fold(key)
	for _, word := range [...]string{"error", "exception", "fail", "fault", "refus", "warning"} {
		if strings.HasPrefix(key, word) || strings.HasSuffix(strings.TrimSuffix(key, "s"), word) && !strings.Contains(key, "default") {
			return true
		}
	}
	return key == "err" || key == "errs" || key == "detail" || key == "message"
}
