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

var (
	// elisions are phrases with which a comment stands in for members.
	elisions = []string{"and so on", "for brevity", "more items", "more entries", "more fields", "more here", "add more",
		"other items", "other fields", "additional items"}
	// hints do so in a list. In an object one alone may describe a field.
	hints = []string{"omitted", "remaining", "rest of", "truncated", "not shown"}
)

// ignorable reports whether the comment that ends at end says nothing of members left out.
func (s *scanner) ignorable(end int) bool {
	comment, inList := commentText(s.text[s.pos:end]), s.top.closer == ']'
	if isEllipsis(comment) {
		return false
	}
	if !inList && byteAt(s.text, skipJSONSpace(s.text, end)) != '}' {
		return true
	}
	comment = strings.ToLower(strings.TrimRight(comment, "/* \t)"))
	hinted := 0
	for _, hint := range hints {
		if strings.Contains(comment, hint) {
			hinted++
		}
	}
	if hinted > 1 || containsAny(comment, elisions...) || strings.HasPrefix(comment, "etc") || countsMore(comment) {
		return false
	}
	return !inList || hinted == 0 && !strings.HasPrefix(comment, "continue") &&
		!strings.HasSuffix(comment, "...") && !strings.HasSuffix(comment, "…") && !strings.HasSuffix(comment, " more")
}

// countsMore reports whether a comment starts as "and 20 more" or "+3 others" does.
func countsMore(comment string) bool {
	count := strings.TrimPrefix(strings.TrimPrefix(comment, "and "), "+")
	if !isDigit(byteAt(count, 0)) {
		return false
	}
	_, rest, _ := strings.Cut(count, " ")
	return strings.HasPrefix(rest, "more") || strings.HasPrefix(rest, "other")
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
