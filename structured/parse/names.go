package parse

import (
	"slices"
	"strings"

	"github.com/surecall/surecall/internal/typemodel"
)

// What a lookup gives in place of an index.
const (
	notFound = -1
	several  = -2
)

// names finds keys or enum members by their exact or folded spelling.
type names struct {
	exact   []string
	indexOf map[string]int
	folded  map[string]spelled
}

// spelled is a spelling of the name with some index.
type spelled struct {
	text  string
	index int
}

func newNames(exact []string) *names {
	n := &names{exact: exact, indexOf: map[string]int{}, folded: map[string]spelled{}}
	for i, name := range exact {
		n.indexOf[name] = i
		n.addSpelling(name, i)
	}
	return n
}

func (n *names) addSpelling(text string, index int) {
	key := typemodel.Fold(text)
	if other, taken := n.folded[key]; !taken {
		n.folded[key] = spelled{text, index}
	} else if other.index != index {
		n.folded[key] = spelled{text, several}
	}
}

// find returns the index of the name with exactly this spelling.
func (n *names) find(text string) int {
	if len(n.exact) <= 8 {
		return slices.Index(n.exact, text)
	}
	if i, ok := n.indexOf[text]; ok {
		return i
	}
	return notFound
}

// findFolded returns the spelling that text matches but for case and separators.
func (n *names) findFolded(text string) spelled {
	match, ok := n.folded[typemodel.Fold(text)]
	if !ok && strings.Contains(text, `\_`) { // as Markdown escapes it
		text = strings.ReplaceAll(text, `\_`, "_")
		match, ok = n.folded[typemodel.Fold(text)]
	}
	if !ok || match.index >= 0 && meaningfulMarks(text) != meaningfulMarks(match.text) {
		return spelled{index: notFound}
	}
	return match
}

// strayMarks are those that a model leaves on a key without meaning another:
// "age?", "age:", "**age**", "e.mail". In "tax%" and "#items" they do mean one.
const strayMarks = "?:*.;,|/'\"`•"

// findKey is findFolded, and passes over stray marks too. A key taken for an
// unknown one would lose its value.
func (n *names) findKey(key string) spelled {
	match := n.findFolded(key)
	if match.index != notFound || !strings.ContainsAny(key, strayMarks+"-") {
		return match
	}
	return n.findFolded(strings.Map(func(r rune) rune {
		if strings.ContainsRune(strayMarks, r) {
			return '_'
		}
		return r
	}, strings.Trim(key, "- ")))
}

// pick is find, and then findFolded.
func (n *names) pick(text string) int {
	if i := n.find(text); i >= 0 {
		return i
	}
	return n.findFolded(text).index
}

// knows reports whether text is a spelling of any name.
func (n *names) knows(text string) bool { return n.findFolded(text).index != notFound }

// meaningfulMarks counts the separators that are part of what a name says: the
// signs of "A-" and "-1", and the break in "1-2".
func meaningfulMarks(name string) int {
	name = trimSpace(name)
	count := 0
	for i := range len(name) {
		switch c := name[i]; {
		case c == '-' && (i == 0 || i == len(name)-1):
			count++
		case (c == '-' || c == '_' || c == ' ') && isDigit(byteAt(name, i-1)):
			if isDigit(byteAt(strings.TrimLeft(name[i:], "-_ "), 0)) {
				count++
			}
		}
	}
	return count
}

// choice lists the names, for a refusal.
func (n *names) choice() string {
	const most = 20
	if len(n.exact) > most {
		return "one of " + strings.Join(n.exact[:most], ", ") + " and others"
	}
	return "one of " + strings.Join(n.exact, ", ")
}
