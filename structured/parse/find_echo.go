package parse

import (
	"encoding/json"
	"regexp"
	"strings"
)

// echo recognises a repetition of the format that the prompt asked for.
type echo struct {
	format    string
	body      string // the format from its first bracket to its last, unless that is an answer
	members   map[string]bool
	typeNames map[string]bool
}

func newEcho(p *plan, format string) *echo {
	e := &echo{format: format, members: map[string]bool{}, typeNames: map[string]bool{}}
	if start, end := strings.IndexAny(format, "{["), strings.LastIndexAny(format, "}]")+1; start >= 0 && start < end {
		if body := format[start:end]; !json.Valid([]byte(body)) {
			e.body = body
		}
	}
	for _, n := range p.nodes {
		if name := n.model.Name(); name != "" {
			e.typeNames[name] = true
		}
		for _, member := range n.model.Enum {
			e.members[member] = true
		}
	}
	return e
}

// matches reports whether a value gives types and placeholders in place of data.
func (e *echo) matches(text string, where span) bool {
	if isSchema(text[where.start:where.end]) {
		return true
	}
	placeholders, afterKey := 0, false
	for p := range pieces(text[:where.end], where.start) {
		p.text = strings.TrimSuffix(p.text, ";")
		word := unquote(p.text)
		switch {
		case p.delimiter == ':' || p.text == "":
		case isEllipsis(word) && !afterKey && word == p.text:
		case isPlaceholder(word) || e.isChoice(p.text):
			placeholders++
		case !e.members[word] && word != "or null":
			return false
		}
		afterKey = p.delimiter == ':'
	}
	return placeholders > 0
}

var schemaStart = regexp.MustCompile(`^\{\s*(?:"(?:title|description)":\s*"[^"]*",\s*)*` +
	`(?:"\$(?:defs|ref)"|(?:"\$schema":\s*"[^"]*json-schema[^"]*"|"type":\s*"(?:object|array)"),(?:[^{}]*,)?\s*` +
	`"(?:(?:properties|items|additionalProperties|definitions)":\s*\{|\$defs|\$ref|anyOf|oneOf|type":\s*"(?:object|array|string|integer|number|boolean)"))`)

// isSchema reports whether text starts as a JSON Schema does.
func isSchema(text string) bool {
	text = text[:min(len(text), 4*maxLookahead)]
	return (strings.Contains(text, `"$`) || strings.Contains(text, `"type"`)) && schemaStart.MatchString(text)
}

// isChoice reports whether text names types or lists members, as `Tree or null`
// and `"a" | "b"` do.
func (e *echo) isChoice(text string) bool {
	first, _, several := strings.Cut(text, " or ")
	if !several {
		first, _, several = strings.Cut(text, "|")
	}
	first = trimSpace(first)
	return e.typeNames[first] || several && e.members[unquote(first)]
}

// isPlaceholder reports whether text stands where a value should, as <name>, ...
// and "string or null" do.
func isPlaceholder(text string) bool {
	if len(text) > maxLookahead || text == "" {
		return false
	}
	if strings.Trim(text, ".…") == "" && text != "." {
		return true
	}
	if text[0] == '<' {
		return strings.IndexByte(text, '>') == len(text)-1 && !strings.Contains(text, "@")
	}
	types := 0
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ' ' || r == '|' || r == '?' }) {
		switch word {
		case "string", "str", "integer", "int", "number", "float", "boolean", "bool", "datetime", "any", "object", "array":
			types++
		case "or", "null", "optional", "(optional)":
		default:
			return false
		}
	}
	return types > 0
}
