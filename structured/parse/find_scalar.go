package parse

import (
	"regexp"
	"strings"

	"github.com/surecall/surecall/internal/typemodel"
)

// maxScalarLength bounds a scalar that stands in prose.
const maxScalarLength = 512

// hide keeps a part of the text from the search for a scalar.
func (f *finder) hide(start, end int) {
	if start > f.hiddenTo && f.root.deref().isScalar() {
		f.visible = append(f.visible, span{f.hiddenTo, start})
	}
	f.hiddenTo = max(f.hiddenTo, end)
}

// hideLines hides a value and the rest of its lines, which do not stand alone.
func (f *finder) hideLines(start, end int) {
	if end <= f.hiddenTo || !f.root.deref().isScalar() {
		return
	}
	from := min(f.hiddenTo, start)
	if f.hidValue = true; end > f.lineEnd {
		f.lineEnd = lineEnd(f.text, end)
	}
	f.hide(from+strings.LastIndexByte(f.text[from:start], '\n')+1, f.lineEnd)
}

// findScalar reads each value that the visible prose sets apart: on a line of
// its own, after a label, or in markup.
func (f *finder) findScalar() {
	if !f.hidValue {
		f.around &^= 1 << fixProse // a bare scalar was passed as prose
	}
	if len(f.visible) == 1 {
		f.allVisible = f.trim(f.visible[0])
	}
	var introduced, denied bool
	for _, part := range f.visible {
		for start := part.start; start < part.end; {
			if format := f.echo.format; strings.HasPrefix(f.text[start:part.end], format) && format != "" {
				f.around.add(fixProse)
				start += len(format)
			}
			end := lineEnd(f.text[:part.end], start)
			if line := f.trim(span{start, end}); line.start < line.end {
				text := f.text[line.start:line.end]
				// After "It is not:", short lines only end that sentence; and a bullet is one of many.
				listed := denied || introduced && isBullet(text)
				f.scalarInLine(line, !listed && (!isPlaceholder(text) || f.isMember(text)))
				if !listed || strings.Contains(text, " ") && !isBullet(text) {
					introduced = strings.HasSuffix(text, ":")
					denied = introduced && isHedged(text)
				}
			}
			start = end + 1
		}
	}
}

func isBullet(line string) bool {
	return strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ")
}

// scalarInLine reads a value that the line announces or, if alone is set, is.
func (f *finder) scalarInLine(line span, alone bool) {
	if alone && f.tryScalar(line) {
		return
	}
	f.around.add(fixProse)
	text, plain := f.text[line.start:line.end], f.undecorate(line)
	if alone && plain != line && f.tryScalar(plain) {
		return
	}
	why, root := f.fault, f.root.deref()
	if f.found && correction.MatchString(text[:min(len(text), 32)]) {
		f.failedAttempt(line, fault{})
	}
	value, label := announced(text, root)
	if value == (span{}) {
		// One word, and nothing else, was meant as the answer.
		if word := f.text[plain.start:plain.end]; alone && word != "" && len(word) <= maxScalarLength && (!strings.Contains(word, " ") || why.kind == Ambiguous) &&
			line == f.allVisible {
			f.other = why
		}
		return
	}
	value = f.trim(span{line.start + value.start, line.start + value.end})
	if plain = f.undecorate(value); plain.start == plain.end || f.tryScalar(value) || f.tryScalar(plain) {
		return
	}
	if why = f.fault; strings.Contains(f.text[plain.start:plain.end], " ") && why.kind != Ambiguous {
		why = fault{kind: NoValue, offset: plain.start, reason: "no single value follows the label; want " + describe(root)}
	}
	if label = typemodel.Fold(label); strings.Contains(label, "answer") || label == typemodel.Fold(root.model.Name()) {
		f.failedAttempt(span{}, why)
	}
}

func (f *finder) isMember(text string) bool {
	enum := f.root.deref().enum
	return enum != nil && enum.knows(text)
}

// tryScalar reads exactly the given text as an answer.
func (f *finder) tryScalar(where span) bool {
	if where.end-where.start > maxScalarLength {
		return f.failIn(nil, Mismatch, where.start, "the value is too long")
	}
	text, at := f.text, f.target()
	f.text, f.pos = text[:where.end], where.start
	start := f.mark()
	c := punctuationAt(f.text, f.pos)
	ok := c != '[' && c != '{' && f.value(f.root, at)
	if f.text = text; ok && f.pos == where.end {
		f.accept(start, at)
		return true
	}
	if ok || c == '[' || c == '{' {
		f.mismatch(f.root.deref(), where.start)
	}
	f.rewind(start)
	return false
}

func (f *finder) trim(s span) span {
	s.start = skipSpace(f.text[:s.end], s.start)
	s.end = s.start + len(trimSpace(f.text[s.start:s.end]))
	return s
}

var markup = [...][2]string{{"*", "*"}, {"_", "_"}, {"`", "`"}, {"$", "$"}, {`\(`, `\)`}, {`\[`, `\]`}, {`\text{`, "}"}}

// undecorate removes the markup around a value, and a full stop after it.
func (f *finder) undecorate(s span) span {
	text := f.text[s.start:s.end]
	if rest := strings.TrimLeft(text, "#"); strings.HasPrefix(rest, " ") ||
		isBullet(text) && !isDigit(byteAt(text, 2)) {
		s.start += strings.IndexByte(text, ' ')
	}
	for before, stopped := (span{}), false; s != before; {
		s = f.trim(s)
		before, text = s, f.text[s.start:s.end]
		for _, stop := range [...]string{".", "!", "。"} {
			if !stopped && strings.HasSuffix(text, stop) && !strings.HasSuffix(text, "..") && (stop != "!" || !isDigit(byteAt(text, len(text)-2))) {
				s.end, stopped = s.end-len(stop), true
			}
		}
		for _, m := range markup {
			if s == before && len(text) > len(m[0])+len(m[1]) && strings.HasPrefix(text, m[0]) && strings.HasSuffix(text, m[1]) {
				s = span{s.start + len(m[0]), s.end - len(m[1])}
			}
		}
	}
	return s
}

var (
	correction = regexp.MustCompile(`(?i)^\W*(actually|wait|correction|no, wait|on second thought|or|scratch that)\b`)
	concluding = regexp.MustCompile(`(?i)(^|[.,:;!*\x{FEFF}]|\b(so|thus|therefore|hence|and|means|I think|I believe))\s*((the|my) )?((final|correct) )?answer is$`)
	tagged     = regexp.MustCompile(`<([\w-]+)>([^<]+)</[\w-]+>`)
	emphasised = regexp.MustCompile("(?:\\b(?:is|as|be)|[:=]) +(\\*\\*[^*]+\\*\\*|`[^`]+`)[.!]?$")
)

// announced finds a value that a line announces with a label or with markup.
func announced(line string, root *node) (value span, label string) {
	if i := strings.Index(line, `\boxed{`); i >= 0 && strings.Count(line, `\boxed{`) == 1 {
		if end := strings.LastIndexByte(line, '}'); end > i && strings.Trim(line[end+1:], `$\)]*. `) == "" && !isHedged(line[:i]) {
			return span{i + len(`\boxed{`), end}, "answer"
		}
	}
	if len(line) > 4*maxScalarLength {
		return span{}, ""
	}
	if strings.Count(line, "</") == 1 {
		if m := tagged.FindStringSubmatchIndex(line); m != nil && root.isLabel(line[m[2]:m[3]]) {
			return span{m[4], m[5]}, line[m[2]:m[3]]
		}
	}
	if i := strings.IndexAny(line, ":=："); i > 0 && root.isLabel(line[:i]) {
		label, value = line[:i], span{len(line) - len(strings.TrimLeft(line[i:], ":=：")), len(line)}
		// In "**Answer:** 42" and "**Answer: 42**" the markup is the label's.
		if stars := label[:len(label)-len(strings.TrimLeft(label, "*"))]; stars != "" && !strings.HasSuffix(label, stars) {
			if strings.HasPrefix(line[value.start:], stars) {
				value.start += len(stars)
			} else if end := strings.LastIndex(line, stars); end > value.start {
				value.end = end
			}
		}
		return value, strings.Trim(label, "*_# ")
	}
	if i := strings.LastIndex(line, " is"); i > 0 && endsWithAnswerIs(line[:i+len(" is")]) {
		rest := strings.TrimLeft(line[i+len(" is"):], ": ")
		if root.enum == nil && root.kind != typemodel.Bool || line[len(line)-len(rest)-2] == ':' || strings.IndexAny(rest, "*`\"") == 0 {
			return span{len(line) - len(rest), len(line)}, "answer"
		}
	}
	if strings.ContainsAny(line, "*`") {
		if m := emphasised.FindStringSubmatchIndex(line); m != nil && !isHedged(line[:m[2]]) && !strings.ContainsAny(line[:m[2]], "*`") {
			return span{m[2], m[3]}, "emphasis"
		}
	}
	return span{}, ""
}

// isHedged reports whether the sentence that text ends in denies or doubts.
func isHedged(text string) bool {
	if i := strings.LastIndex(text, ". "); i >= 0 {
		text = text[i:]
	}
	text = strings.ToLower(text[max(0, len(text)-maxScalarLength):])
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordRune(r) && r != '_' }) {
		switch word {
		case "not", "no", "never", "cannot", "neither", "nor", "or", "if", "unless", "whether",
			"maybe", "perhaps", "might", "unsure", "doubt", "wrong", "incorrect", "example":
			return true
		}
	}
	return containsAny(text, "n't", "n’t")
}

func endsWithAnswerIs(text string) bool {
	const phrase = "answer is"
	text = strings.TrimSuffix(text, ":")
	return len(text) >= len(phrase) && strings.EqualFold(text[len(text)-len(phrase):], phrase) &&
		concluding.MatchString(text[max(0, len(text)-len(". Therefore, I believe the correct answer is")):]) && !isHedged(text)
}

// isLabel reports whether text, before a colon, announces a value of n.
func (n *node) isLabel(text string) bool {
	text = strings.Trim(text, "*_#`\"- \t\uFEFF")
	if len(text) > maxLookahead {
		return false
	}
	text = strings.ToLower(text)
	for _, article := range [...]string{"the ", "my ", "final "} {
		text = strings.TrimPrefix(text, article)
	}
	switch text {
	case "label", "class", "classification", "prediction", "verdict":
		return true
	}
	return n.isAnswerWord(text)
}
