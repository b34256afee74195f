package parse

import "strings"

// isComment reports whether a comment surely starts at text[i].
func isComment(text string, i int) bool {
	switch next := byteAt(text, i+1); text[i] {
	case '/':
		inURL := i >= 2 && text[i-1] == ':' && isAlphanumeric(text[i-2])
		return next == '*' || next == '/' && !inURL
	case '#':
		return !isHashtag(text, i)
	}
	return false
}

// commentEnd returns the end of the comment or hashtag at text[i], or i if
// there is none.
func commentEnd(text string, i int) int {
	switch {
	case text[i] != '#' && !isComment(text, i):
		return i
	case !strings.HasPrefix(text[i:], "/*"):
		return lineEnd(text, i)
	}
	if end := strings.Index(text[i+2:], "*/"); end >= 0 {
		return i + end + len("/**/")
	}
	return len(text)
}

// isHashtag reports whether text[i] starts text such as #fff or #12, which is a
// comment only where no value or key could stand.
func isHashtag(text string, i int) bool {
	return text[i] == '#' && i+1 < len(text) && text[i+1] != '#' && !jsonSpace[text[i+1]]
}

// hashtagIsText reports whether a value or key is due at the position.
func (s *scanner) hashtagIsText() bool {
	before := strings.TrimRight(s.text[:s.pos], " \t")
	return s.top.within != '}' || strings.HasSuffix(before, ":") || keyAt(s.text, s.pos, false) == yes
}

// ignorable reports whether the comment that ends at end says nothing of members left out.
func (s *scanner) ignorable(end int) bool {
	comment, inList := commentText(s.text[s.pos:end]), s.top.closer == ']'
	switch {
	case isEllipsis(comment):
		return false
	case inList:
		return elision(comment) == 0
	}
	return byteAt(s.text, skipJSONSpace(s.text, end)) != '}' || elision(comment) < sureSign
}

// A hint of members left out is enough in a list. In an object it may describe
// a field, as "email omitted" does.
const hint, sureSign = 1, 2

// elision adds up the signs that a comment stands in for members.
func elision(comment string) (signs int) {
	comment = strings.ToLower(comment)
	last, end := "", 0
	for i := 0; i < len(comment); i++ {
		start := i
		for i < len(comment) && isAlphanumeric(comment[i]) {
			i++
		}
		if i > start {
			signs += wordSign(last, comment[start:i])
			last, end = comment[start:i], i
		}
	}
	if rest := comment[end:]; last == "more" || rest != "" && containsAny(rest, "...", "…") {
		signs += hint
	}
	return signs
}

// wordSign weighs a word, given the one before it.
func wordSign(before, word string) int {
	sure, hinted := false, false
	switch word {
	case "omitted", "remaining", "truncated":
		hinted = true
	case "of":
		hinted = before == "rest"
	case "shown":
		hinted = before == "not"
	case "continue", "continued", "continues":
		hinted = before == ""
	case "brevity":
		sure = true
	case "etc":
		sure = before == ""
	case "on":
		sure = before == "so"
	case "items", "entries", "fields", "here":
		sure = before == "more" || before == "other" || before == "additional"
	case "more", "other", "others":
		sure = before == "add" || isDigit(byteAt(before, 0))
	}
	switch {
	case sure:
		return sureSign
	case hinted:
		return hint
	}
	return 0
}

var opensComment = newByteSet("/*# \t(", false)

// commentText drops the marks with which a comment or remark opens.
func commentText(text string) string {
	for text != "" && opensComment[text[0]] {
		text = text[1:]
	}
	return text
}

func isEllipsis(text string) bool {
	return strings.HasPrefix(text, "..") || strings.HasPrefix(text, "…") || strings.HasPrefix(text, ". .")
}
