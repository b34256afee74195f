package openai

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/surecall/surecall/structured/llm"
)

// encoder writes request bodies. It appends rather than marshals, so that media
// is encoded once and never scanned again.
type encoder struct {
	head     []byte // the open object with the model and the options
	stream   []byte // the members that a streaming request adds
	mode     Mode
	filePart string
}

func newEncoder(c Config) (*encoder, error) {
	e := &encoder{
		head:     appendString([]byte(`{"model":`), c.Model),
		stream:   []byte(`,"stream":true`),
		mode:     c.Mode,
		filePart: cmp.Or(c.FilePart, "file"),
	}
	options := map[string]any{"stream_options": map[string]bool{"include_usage": true}}
	maps.Copy(options, c.Options)
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if options[name] == nil {
			continue
		}
		value, err := json.Marshal(options[name])
		if err != nil {
			problems = append(problems, fmt.Errorf("cannot write Options[%q] as JSON", name))
		}
		to := &e.head
		if name == "stream_options" {
			to = &e.stream
		}
		*to = fmt.Appendf(*to, ",%s:%s", appendString(nil, name), value)
	}
	return e, errors.Join(problems...)
}

func (e *encoder) encode(req llm.Request, stream bool) []byte {
	messages := req.Messages
	if e.mode != Plain {
		messages = req.JSONMessages()
	}
	b := append(make([]byte, 0, e.sizeHint(req)), e.head...)
	if stream {
		b = append(b, e.stream...)
	}
	switch {
	case e.mode == JSONSchema && len(req.Output.Schema) > 0:
		b = append(b, `,"response_format":{"type":"json_schema","json_schema":{"name":`...)
		b = appendString(b, schemaName(req.Function))
		b = strconv.AppendBool(append(b, `,"strict":`...), req.Output.Strict)
		b = append(append(append(b, `,"schema":`...), req.Output.Schema...), "}}"...)
	case e.mode != Plain:
		b = append(b, `,"response_format":{"type":"json_object"}`...)
	}
	b = appendList(append(b, `,"messages":`...), messages, e.appendMessage)
	return append(b, '}')
}

func (e *encoder) sizeHint(req llm.Request) int {
	size := len(e.head) + 256
	if e.mode != Plain {
		size += len(req.Output.Schema) + len(req.Output.Instruction)
	}
	for _, m := range req.Messages {
		for _, p := range m.Parts {
			size += 128 + len(p.Text) + len(p.Text)/4
			if media := cmp.Or(p.Image, p.File); media != nil {
				size += len(media.URL) + base64.StdEncoding.EncodedLen(len(media.Data))
			}
		}
	}
	return size
}

func (e *encoder) appendMessage(b []byte, m llm.Message) []byte {
	b = append(appendString(append(b, `{"role":`...), string(m.Role)), `,"content":`...)
	if slices.ContainsFunc(m.Parts, func(p llm.Part) bool { return p.Image != nil || p.File != nil }) {
		return append(appendList(b, m.Parts, e.appendPart), '}')
	}
	var text string
	for _, p := range m.Parts {
		text += p.Text
	}
	return append(appendString(b, text), '}')
}

func (e *encoder) appendPart(b []byte, p llm.Part) []byte {
	switch media := cmp.Or(p.Image, p.File); {
	case media == nil:
		b = appendString(append(b, `{"type":"text","text":`...), p.Text)
	case p.Image != nil || e.filePart == "image_url":
		b = append(appendURL(append(b, `{"type":"image_url","image_url":{"url":`...), media), '}')
	case e.filePart == "document_url":
		b = appendURL(append(b, `{"type":"document_url","document_url":`...), media)
	default:
		// OpenAI rejects a file without a name.
		b = appendString(append(b, `{"type":"file","file":{"filename":`...), cmp.Or(media.Name, "document.pdf"))
		b = append(appendURL(append(b, `,"file_data":`...), media), '}')
	}
	return append(b, '}')
}

func appendURL(b []byte, m *llm.Media) []byte {
	if m.URL != "" {
		return appendString(b, m.URL)
	}
	b = appendString(b, "data:"+m.Type+";base64,")
	return append(base64.StdEncoding.AppendEncode(b[:len(b)-1], m.Data), '"')
}

func appendList[T any](b []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	b = append(b, '[')
	for i, item := range items {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendItem(b, item)
	}
	return append(b, ']')
}

// escapes holds the JSON escape of each byte that needs one.
var escapes = func() (table [256]string) {
	for c := range byte(' ') {
		table[c] = fmt.Sprintf(`\u%04x`, c)
	}
	table['"'], table['\\'], table['\n'] = `\"`, `\\`, `\n`
	return table
}()

func appendString(b []byte, s string) []byte {
	if !utf8.ValidString(s) {
		s = strings.ToValidUTF8(s, string(utf8.RuneError))
	}
	b = append(b, '"')
	from := 0
	for i := range len(s) {
		if escape := escapes[s[i]]; escape != "" {
			b, from = append(append(b, s[from:i]...), escape...), i+1
		}
	}
	return append(append(b, s[from:]...), '"')
}

// schemaName fits a function's name to OpenAI's 64 characters of [A-Za-z0-9_-].
func schemaName(function string) string {
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, cmp.Or(function, "answer"))
	return name[:min(len(name), 64)]
}
