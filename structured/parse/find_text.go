package parse

import (
	"strings"

	"github.com/surecall/surecall/internal/reasoning"
	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/internal/typemodel"
)

// findText reads a reply as a string: the one that it holds as JSON, if that is
// all it holds, and otherwise all of it that is not reasoning.
func (f *finder) findText() {
	text, from := f.text, reasoning.End(f.text)
	body := skipSpace(text, from)
	if body == len(text) {
		return
	}
	if from > 0 {
		from = body
		f.around.add(fixReasoning)
	}
	if f.pos = body; strings.HasPrefix(text[body:], fence) {
		end, _ := fenceEnd(text, body)
		f.pos, f.fenced = skipSpace(text, end), true
	}
	start, at := f.mark(), f.target()
	c := byteAt(text, f.pos)
	isJSON := c == '"' || c == '{' || c == '[' || strings.HasPrefix(text[f.pos:], "null")
	if isJSON && f.answer(f.root, at, 0) && f.tok.kind != tokBare && f.tok.kind != tokNumber && f.log.lacks(fixInnerQuote) {
		if rest := trimSpace(text[f.pos:]); rest == "" || f.fenced && strings.Trim(rest, "`") == "" {
			if f.fenced {
				f.around.add(fixFence)
			} else if skipJSONSpace(text, from) < body || skipJSONSpace(text, f.pos) < len(text) {
				f.around.add(fixProse) // space that JSON does not allow
			}
			f.accept(start, at)
			return
		}
	}
	if c == '"' && !f.whole && f.fault.kind == Truncated && isUnclosed(text[start.pos:]) {
		f.attempt = f.fault
		return
	}
	f.rewind(start)
	n, at := f.root, f.target()
	for ; n.kind == typemodel.Pointer; n = n.elem {
		at = n.allocate(at)
	}
	*slot.As[string](at) = valid(strings.TrimPrefix(text[from:], "\uFEFF"))
	f.repair(fixBareValue)
	f.accept(start, f.at)
}

// isUnclosed reports whether the quote that starts text is its only bare one.
func isUnclosed(text string) bool { return strings.Count(text, `"`) == 1+strings.Count(text, `\"`) }
