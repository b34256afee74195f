package parse

import (
	"slices"
	"strconv"

	"github.com/surecall/surecall/report"
)

// Repair is one liberty taken with how a reply was written. The package
// comment lists the kinds.
type Repair = report.Repair

// Family is a set of kinds of repair, for [Without].
type Family uint8

// The families of repair.
const (
	FindingRepairs   Family = 1 << iota // prose, fences, reasoning, wrappers, double encoding, JSON Lines
	SyntaxRepairs                       // commas, quotes, comments, brackets, escapes
	KeyRepairs                          // case, separators, aliases, unknown and repeated keys
	NumberRepairs                       // quoted numbers, currency signs, grouping, digits as a string
	WordRepairs                         // the spelling of enum members and booleans
	DateRepairs                         // dates that are not in RFC 3339
	ContainerRepairs                    // one value for a list, a list of one for a value

	AllRepairs Family = 1<<iota - 1
)

type repairKind uint8

const (
	fixProse repairKind = iota
	fixFence
	fixReasoning
	fixRepeatedAnswer
	fixDoubleEncoding
	fixJSONLines
	fixWrapper
	fixTrailingComma
	fixMissingComma
	fixQuoteStyle
	fixBareKey
	fixBareValue
	fixComment
	fixLiteral
	fixPunctuation
	fixDoubledBraces
	fixExtraBracket
	fixMissingBracket
	fixControlCharacter
	fixEscape
	fixInnerQuote
	fixKeySpelling
	fixAlias
	fixUnknownKey
	fixRepeatedKey
	fixQuotedNumber
	fixNumberFormat
	fixWholeFloat
	fixNumberAsString
	fixEnumSpelling
	fixBoolSpelling
	fixDateFormat
	fixOneForList
	fixListOfOne
)

var repairKinds = [...]struct {
	name   string
	family Family
}{
	fixProse:            {"prose", FindingRepairs},
	fixFence:            {"fence", FindingRepairs},
	fixReasoning:        {"reasoning", FindingRepairs},
	fixRepeatedAnswer:   {"repeated_answer", FindingRepairs},
	fixDoubleEncoding:   {"double_encoding", FindingRepairs},
	fixJSONLines:        {"json_lines", FindingRepairs},
	fixWrapper:          {"wrapper", FindingRepairs},
	fixTrailingComma:    {"trailing_comma", SyntaxRepairs},
	fixMissingComma:     {"missing_comma", SyntaxRepairs},
	fixQuoteStyle:       {"quote_style", SyntaxRepairs},
	fixBareKey:          {"bare_key", SyntaxRepairs},
	fixBareValue:        {"bare_value", SyntaxRepairs},
	fixComment:          {"comment", SyntaxRepairs},
	fixLiteral:          {"literal", SyntaxRepairs},
	fixPunctuation:      {"punctuation", SyntaxRepairs},
	fixDoubledBraces:    {"doubled_braces", SyntaxRepairs},
	fixExtraBracket:     {"extra_bracket", SyntaxRepairs},
	fixMissingBracket:   {"missing_bracket", SyntaxRepairs},
	fixControlCharacter: {"control_character", SyntaxRepairs},
	fixEscape:           {"escape", SyntaxRepairs},
	fixInnerQuote:       {"inner_quote", SyntaxRepairs},
	fixKeySpelling:      {"key_spelling", KeyRepairs},
	fixAlias:            {"alias", KeyRepairs},
	fixUnknownKey:       {"unknown_key", KeyRepairs},
	fixRepeatedKey:      {"repeated_key", KeyRepairs},
	fixQuotedNumber:     {"quoted_number", NumberRepairs},
	fixNumberFormat:     {"number_format", NumberRepairs},
	fixWholeFloat:       {"whole_float", NumberRepairs},
	fixNumberAsString:   {"number_as_string", NumberRepairs},
	fixEnumSpelling:     {"enum_spelling", WordRepairs},
	fixBoolSpelling:     {"bool_spelling", WordRepairs},
	fixDateFormat:       {"date_format", DateRepairs},
	fixOneForList:       {"one_for_list", ContainerRepairs},
	fixListOfOne:        {"list_of_one", ContainerRepairs},
}

type repairSet uint64

// add puts k in the set, and reports whether it is new there.
func (s *repairSet) add(k repairKind) bool {
	before := *s
	*s |= 1 << k
	return *s != before
}

// maxExactRepairs is how many repairs are listed with their indexes. Later ones
// are listed once for each kind and field, so that a long reply with a fault in
// every member costs little more than a clean one.
const maxExactRepairs = 100

type note struct {
	kind   repairKind
	site   int
	offset int
	path   string
}

// tally counts repairs, listed or not.
type tally struct {
	all     int
	fitted  int // those that depend on the type, not on the text alone
	dropped int // unknown keys
}

func (t tally) plus(u tally, sign int) tally {
	return tally{t.all + sign*u.all, t.fitted + sign*u.fitted, t.dropped + sign*u.dropped}
}

// repairLog holds the repairs of the reading in progress.
type repairLog struct {
	tally
	notes   []note
	summed  []repairSet // by site: the kinds listed since the exact ones ran out
	muted   bool        // looking ahead: count, but list nothing
	pathBuf []byte
}

// repair records a repair of the value being read.
func (s *scanner) repair(k repairKind) { s.record(k, s.top) }

// repairHere records a repair of the innermost object or list, once for each kind.
func (s *scanner) repairHere(k repairKind) {
	if s.top.repaired.add(k) {
		s.record(k, s.top.parent)
	}
}

// record lists a repair at the current member of f.
func (s *scanner) record(k repairKind, f *frame) {
	s.log.all++
	if k >= fixKeySpelling {
		s.log.fitted++
	}
	site := 0
	if f != nil {
		site = f.site
	}
	if s.log.admits(k, site) {
		s.log.notes = append(s.log.notes, note{k, site, s.pos, s.path(f, len(s.log.notes) < maxExactRepairs)})
	}
}

func (l *repairLog) admits(k repairKind, site int) bool {
	return !l.muted && (len(l.notes) < maxExactRepairs || l.summed[site].add(k))
}

func (l *repairLog) lacks(k repairKind) bool {
	return !slices.ContainsFunc(l.notes, func(n note) bool { return n.kind == k })
}

// replay lists again notes that were cut.
func (l *repairLog) replay(notes []note) {
	for _, n := range notes {
		if l.admits(n.kind, n.site) {
			l.notes = append(l.notes, n)
		}
	}
}

// cut forgets all but the first n notes.
func (l *repairLog) cut(n int) {
	for i := max(n, maxExactRepairs); i < len(l.notes); i++ {
		l.summed[l.notes[i].site] &^= 1 << l.notes[i].kind
	}
	l.notes = l.notes[:n]
}

// path names the current member of f; with [*] for indexes, unless exact.
func (s *scanner) path(f *frame, exact bool) string {
	if f == nil || f.parent == nil {
		return ""
	}
	s.log.pathBuf = appendPath(s.log.pathBuf[:0], f, exact)
	return s.strings.join(s.log.pathBuf, "")
}

func appendPath(path []byte, f *frame, exact bool) []byte {
	if f == nil {
		return path
	}
	path = appendPath(path, f.parent, exact)
	switch {
	case f.hidden || f.count == 0:
		return path
	case f.field != nil:
		if len(path) > 0 {
			path = append(path, '.')
		}
		return append(path, f.field.name...)
	case f.closer == '}' || !exact:
		return append(path, "[*]"...)
	}
	return append(strconv.AppendInt(append(path, '['), int64(f.count-1), 10), ']')
}

// forbidden returns the refusal of the first repair in one of the families.
func forbidden(notes []note, off Family) (f fault, found bool) {
	for _, n := range notes {
		kind := repairKinds[n.kind]
		if kind.family&off == 0 {
			continue
		}
		f = fault{kind: Mismatch, offset: n.offset, path: n.path, reason: "needs the repair " + kind.name + ", which is turned off"}
		if kind.family == FindingRepairs || kind.family == SyntaxRepairs {
			f.kind = Syntax
		}
		return f, true
	}
	return f, false
}

func publish(notes []note) []Repair {
	if len(notes) == 0 {
		return nil
	}
	repairs := make([]Repair, len(notes))
	for i, n := range notes {
		repairs[i] = Repair{Kind: repairKinds[n.kind].name, Path: n.path}
	}
	return repairs
}
