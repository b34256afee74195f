package parse

import (
	"strings"
	"unicode/utf8"

	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/internal/typemodel"
)

// candidate reads what starts with the bracket c at the position.
func (f *finder) candidate(c byte) {
	start, rest := f.mark(), f.text[f.pos:]
	switch {
	case strings.HasPrefix(rest, "{{{"):
		f.proseBracket(f.pos, f.pos)
		return
	case f.echo.body != "" && strings.HasPrefix(rest, f.echo.body):
		f.hideLines(f.pos, f.pos+len(f.echo.body))
		f.passProse(f.pos + len(f.echo.body))
		return
	case isEscaped(rest):
		f.escapedCandidate()
		return
	}
	at := f.target()
	if !f.answer(f.root, at, 0) {
		f.reject(start, c)
		return
	}
	read := span{start.pos, f.pos}
	switch {
	case f.log.dropped > start.tally.dropped && isSchema(rest):
		f.rewind(start)
		f.passProse(read.end)
	case f.isErrorReport(read.start):
		f.rewind(start)
		f.dismiss(read, fault{kind: NoValue, offset: read.start, reason: "the reply reports an error"})
	case f.isLostMember(read):
		f.refuse(fault{kind: Syntax, offset: read.start, reason: "the value is a member of something that cannot be read"})
	case c == '[' && !f.standsAsList(read), read.end-read.start == len("{}") && f.placeOf(read.start) == inSentence:
		// "Or rather [1, 3]" is no answer, but it casts doubt on one.
		if f.found && f.mayBeCorrection(read) && !f.root.equal(f.at, at) {
			f.failedAttempt(read, fault{})
		}
		f.rewind(start)
		f.passProse(read.end)
	default:
		ended := f.passTail(c)
		f.hideLines(read.start, f.pos)
		f.accept(start, at)
		if !ended {
			f.refuse(f.fault)
		}
	}
}

// passTail moves past surplus closing brackets, and fails if members follow.
func (f *finder) passTail(opener byte) bool {
	text := f.text
	i := skipSpace(text, f.pos)
	for ; byteAt(text, i) == '}' || byteAt(text, i) == ']'; i = skipSpace(text, i+1) {
		if f.unclosed > 0 {
			return f.failIn(nil, Syntax, i, "the value stands inside brackets that cannot be read")
		}
		f.repairHere(fixExtraBracket)
		f.pos = i + 1
	}
	if i == len(text) {
		return true
	}
	goesOn := quoteAt(text, i) != nil && !hasLineBreak(text[f.pos:i]) && keyAt(text, i, false) == yes
	if text[i] == ',' {
		next := skipSpace(text, i+1)
		c, quoted := byteAt(text, next), quoteAt(text, next) != nil
		if keyAt(text, next, false) == yes {
			goesOn = quoted || f.root.hasField(text[next:bareKeyEnd(text, next)])
		} else {
			goesOn = quoted && keyAt(text, next, false) == unknown || opener == '[' && (quoted || c == '{' || c == '[' || c == '-' || isDigit(c))
		}
	}
	return !goesOn || f.failIn(nil, Syntax, i, earlyCloser)
}

// reject decides what a candidate that failed was: an attempt at the answer,
// some other value, or prose. Nothing inside a value can be the answer.
func (f *finder) reject(start mark, c byte) {
	why, reached := f.fault, f.pos
	f.rewind(start)
	f.log.muted = true
	scanned := why.kind != Limit && f.skipCandidate(c)
	ended := !scanned || f.passTail(c)
	f.log.muted = false
	scan, where := f.fault, span{start.pos, f.pos}
	reached = max(reached, f.pos)
	f.rewind(start)
	switch {
	case !scanned && scan.kind == Limit:
		f.fatal = true
		return
	case !ended, !scanned && scan.kind != why.kind && (scan.kind == Truncated || why.kind == Missing):
		why = scan
	}
	cut := !scanned && scan.kind == Truncated
	if !f.looksStructured(where, c, scanned, cut) {
		if scanned {
			f.passProse(where.end)
		} else {
			f.proseBracket(where.start, reached)
		}
		return
	}
	if !scanned {
		where.end = outlineEnd(f.text, where.start, where.start)
	}
	if f.echo.matches(f.text, where) {
		f.hideLines(where.start, where.end)
		f.passProse(where.end)
		f.backTo(where.end, reached)
		return
	}
	if !scanned && where.end < reached {
		where.end = outlineEnd(f.text, where.start, f.beforeReasoningEnd(where.start, reached))
	}
	if cut && reached == len(f.text) || f.isAttempt(where, c) {
		f.hideLines(where.start, where.end)
		f.failedAttempt(where, why)
		f.passProse(where.end)
	} else {
		f.dismiss(where, why)
	}
	f.backTo(where.end, reached)
}

// skipCandidate passes over one value, or over JSON Lines if a list is wanted.
func (f *finder) skipCandidate(c byte) bool {
	k := skipper{scanner: &f.scanner}
	if c == '[' || !f.root.deref().isList() {
		return k.skip()
	}
	f.push(0)
	step := f.nextLine()
	for step == member && k.skip() {
		step = f.nextLine()
	}
	return step == closed
}

// dismiss passes over a value that is about something else.
func (f *finder) dismiss(where span, why fault) {
	if f.other.kind == "" {
		f.other = why
	}
	f.hideLines(where.start, where.end)
	f.pos = where.start
	f.passProse(where.end)
}

func (f *finder) proseBracket(at, reached int) {
	f.unclosed++
	f.lastOpener = f.text[at]
	f.around.add(fixProse)
	f.backTo(at+1, reached)
}

// looksStructured tells the start of a value from a bracket in a sentence.
func (f *finder) looksStructured(where span, c byte, scanned, cut bool) bool {
	text, start := f.text, where.start
	first := f.firstMember(start)
	place := f.placeOf(start)
	next := punctuationAt(text, first)
	switch {
	case quoteAt(text, first) != nil || first == len(text):
		return true
	case c == '[' && (next == '{' || next == '['):
		return true
	case c == '[' && scanned:
		return f.standsAsList(where)
	case c == '[':
		_, literalEnd := literalAt(text, first)
		atom := next == '-' || isDigit(next) || literalEnd > first
		return cut && (atom || place != inSentence) || atom && place != inSentence
	case next == '{':
		return quoteAt(text, skipSpace(text, first+1)) != nil || keyAt(text, skipSpace(text, first+1), false) != no
	case next == '}':
		return place != inSentence
	}
	// As in "it starts with { so here it is:".
	phrase := text[first:bareKeyEnd(text[:min(len(text), first+maxLookahead)], first)]
	return keyAt(text, first, true) != no && (place != inSentence || strings.Count(trimSpace(phrase), " ") < 2)
}

// firstMember returns where the first member after the bracket at start begins.
func (f *finder) firstMember(start int) int {
	_, size := utf8.DecodeRuneInString(f.text[start:])
	i := skipSpace(f.text, start+size)
	for i < len(f.text) && isComment(f.text, i) {
		i = skipSpace(f.text, commentEnd(f.text, i))
	}
	return i
}

// isAttempt reports whether a value that does not fit was meant as the answer.
func (f *finder) isAttempt(where span, c byte) bool {
	root := f.root.deref()
	subject := root.subject()
	keyed := subject.isKeyed()
	if !keyed && (c == '[' && (root.isList() || !root.isScalar() && root.kind != typemodel.Map) || c == '{' && !subject.isScalar()) {
		return true
	}
	first := true
	for p := range pieces(f.text[:where.end], where.start) {
		if p.delimiter == ':' {
			if key := unquote(p.text); subject.hasField(key) || first && !keyed && root.isAnswerWord(key) {
				return true
			}
			first = false
		}
	}
	return false
}

// isEscaped reports whether text starts as JSON does inside a JSON string.
func isEscaped(text string) bool {
	for i := 1; i < min(len(text)-1, 16); i++ {
		if c := text[i]; c != '{' && c != '[' && !jsonSpace[c] {
			return c == '\\' && (text[i+1] == '"' || text[i+1] == 'n')
		}
	}
	return false
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\r`, "\r", `\t`, "\t")

// escapedCandidate reads a value whose quotes are all escaped.
func (f *finder) escapedCandidate() {
	start, text := f.mark(), f.text
	end, inString := start.pos, byteAt(text, start.pos-1) == '"'
	for ; end < len(text) && text[end] != '"' && (inString || !strings.HasPrefix(text[end:], fence)); end++ {
		if text[end] == '\\' && end+1 < len(text) {
			end++
		}
	}
	if last := strings.LastIndexAny(text[start.pos:end], "}]"); last >= 0 && !strings.Contains(text[start.pos+last:end], `\"`) {
		end = start.pos + last + 1
	}
	at := f.target()
	ok := f.encoded(unescaper.Replace(text[start.pos:end]), start.pos, f.root, at)
	f.hideLines(start.pos, end)
	f.settle(ok, start, end, at)
}

// settle takes what was read up to end as an answer, or else as an attempt at one.
func (f *finder) settle(ok bool, start mark, end int, at slot.Slot) {
	if f.pos = end; ok {
		f.accept(start, at)
		return
	}
	f.rewind(start)
	f.pos = end
	f.failedAttempt(span{start.pos, end}, f.fault)
}

// loneValue reads a string, number or literal that is all there is in the
// reply or in a fence.
func (f *finder) loneValue() bool {
	text, from := f.text, f.pos
	i := skipSpace(text, from)
	c := byteAt(text, i)
	if c == '{' || c == '[' {
		return false
	}
	quoted := quoteAt(text, i) != nil && c != '`'
	kind, literalEnd := literalAt(text, i)
	// "None" may be how a sentence that was cut off began.
	doubtful := kind == tokNull && c != 'n' && !f.whole && !f.fenced && !f.root.deref().isScalar()
	if !quoted && c != '-' && !isDigit(c) && (literalEnd == i || doubtful) {
		return false
	}
	f.passProse(i)
	start := f.mark()
	scanned := f.scalar(c)
	reached, why := f.pos, f.fault
	if scanned && f.tok.kind != tokBare && (f.isLast(reached) || f.holdsJSON() || f.root.deref().isList()) {
		encoded := f.holdsJSON()
		f.rewind(start)
		at := f.target()
		ok := f.value(f.root, at)
		if end := max(f.pos, reached); f.isLast(end) || encoded {
			f.hideLines(i, end)
			if ok || encoded || kind == tokNull || f.root.deref().isScalar() {
				f.settle(ok, start, end, at)
			} else {
				f.rewind(start)
				f.dismiss(span{i, end}, f.fault)
			}
			return true
		}
		reached = max(f.pos, reached)
	}
	if !scanned && why.kind == Truncated && c == '"' && f.other.kind == "" && isUnclosed(text[i:]) {
		f.other = why
	}
	f.rewind(start)
	f.backTo(i, reached)
	return false
}

// isLast reports whether nothing follows end in the reply, or in its fence.
func (f *finder) isLast(end int) bool {
	rest := f.text[skipSpace(f.text, end):]
	return rest == "" || f.fenced && strings.HasPrefix(rest, fence)
}
