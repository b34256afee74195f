package llm

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/surecall/surecall/internal/jsonform"
	"github.com/surecall/surecall/internal/typemodel"
	"github.com/surecall/surecall/structured/parse"
)

// protocol is what we ask of a model beyond the output type: how to decline,
// and how to wrap the answer where a provider allows only objects.
type protocol struct {
	root      *typemodel.Type
	plainText bool   // the answer is a string, which needs no JSON
	format    string // what outputFormat prints
	output    Output

	answerKey string
	opening   *regexp.Regexp // the wrapper, up to its value
	decline   *decline
}

func newProtocol(root *typemodel.Type) *protocol {
	taken := map[string]bool{}
	collectWords(root, map[*typemodel.Type]bool{}, taken)
	// The wrapper's key is one that a map would not hold by chance either.
	answerKey, declineKey := unusedKey("surecall_answer", taken), unusedKey(declineWord, taken)
	p := &protocol{
		root:      root,
		plainText: root.Kind == typemodel.String && root.Enum == nil,
		answerKey: answerKey,
		opening:   regexp.MustCompile(`^\{\s*["']?` + answerKey + `["']?\s*:`),
		decline:   newDecline(declineKey),
	}
	p.format = p.decline.instruction
	if !p.plainText {
		p.format = jsonform.Format(root) + "\n" + p.format
	}
	p.output.Instruction = fmt.Sprintf(`Put your whole reply inside one JSON object with a single key: {"%s": <your reply>}`, answerKey)
	p.output.Schema, p.output.Strict = jsonform.Envelope(root, answerKey, declineKey)
	return p
}

// collectWords adds every key and enum member in t, folded, to words.
func collectWords(t *typemodel.Type, seen map[*typemodel.Type]bool, words map[string]bool) {
	if t == nil || seen[t] {
		return
	}
	seen[t] = true
	own, inner := slices.Clone(t.Enum), append([]*typemodel.Type{t.Elem, t.Key}, t.Variants...)
	for _, f := range t.Fields {
		own, inner = append(append(own, f.Name), f.Aliases...), append(inner, f.Type)
	}
	for _, word := range own {
		words[typemodel.Fold(word)] = true
	}
	for _, t := range inner {
		collectWords(t, seen, words)
	}
}

func unusedKey(base string, taken map[string]bool) string {
	key := base
	for n := 2; taken[typemodel.Fold(key)]; n++ {
		key = fmt.Sprintf("%s_%d", base, n)
	}
	return key
}

// open returns the text for the parser, or the model's decline. What is ours is
// overwritten with spaces, so that the parser's offsets hold for raw too.
func (p *protocol) open(raw string, whole bool) (string, error) {
	start := p.reasoningEnd(raw)
	body := raw[start:]
	if !p.plainText || strings.Contains(body, p.answerKey) {
		body = p.decline.blankUnused(body)
	}
	if err := p.decline.find(body); err != nil {
		return "", err
	}
	if _, value, wrapped := strings.Cut(body, p.answerKey); wrapped && !whole && !strings.ContainsAny(value, "}`") {
		return "", unreadable(parse.Truncated, raw, len(raw), "the reply ends inside the answer")
	}
	body, wrapped, ok := p.unwrap(body)
	if ok && wrapped && p.plainText {
		body, ok = unquote(body)
		if err := p.decline.find(body); err != nil {
			return "", err
		}
	}
	switch {
	case !ok:
		return "", unreadable(parse.Syntax, raw, start, fmt.Sprintf("the reply is not one object with the answer under the single key %q", p.answerKey))
	case strings.TrimSpace(body) == "":
		return "", unreadable(parse.NoValue, raw, len(raw), "the reply is empty")
	case !p.plainText && body == raw[start:]:
		return raw, nil
	case !p.plainText:
		return raw[:start] + body, nil
	case start > 0 && !wrapped:
		return strings.TrimLeft(body, "\r\n"), nil
	}
	return body, nil
}

// unwrap removes the wrapper if there is one. It is not ok if the wrapper's key
// is anywhere else, where a map would take it for data.
func (p *protocol) unwrap(body string) (_ string, wrapped, ok bool) {
	key := strings.Index(body, p.answerKey)
	if key < 0 {
		return body, false, true
	}
	open := max(strings.LastIndexByte(body[:key], '{'), 0)
	end := open + len(p.opening.FindString(body[open:]))
	if end == open || strings.Contains(body[end:], p.answerKey) {
		return body, false, false
	}
	body = blank(body, open, end)
	if closed := strings.TrimRight(body, " \t\r\n`"); strings.HasSuffix(closed, "}") {
		body = blank(body, len(closed)-1, len(closed))
	}
	return body, true, true
}

// unquote reads one JSON string, which may be in a fence.
func unquote(body string) (string, bool) {
	var value any
	err := json.Unmarshal([]byte(strings.Trim(strings.TrimPrefix(strings.TrimSpace(body), "```json"), "`")), &value)
	text, ok := value.(string)
	return text, ok && err == nil
}

// blank overwrites text[from:to] with spaces, and keeps its line breaks.
func blank(text string, from, to int) string {
	return text[:from] + spaces(text[from:to]) + text[to:]
}

func spaces(text string) string {
	b := []byte(text)
	for i, c := range b {
		if c != '\n' {
			b[i] = ' '
		}
	}
	return string(b)
}
