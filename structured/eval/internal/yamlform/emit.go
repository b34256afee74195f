package yamlform

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Emit writes a mapping that an [Encoder] made. The YAML library would put a
// text on one long line as soon as it held an emoji, a tab or a trailing space.
func Emit(n *yaml.Node) []byte {
	var w emitter
	w.block(n, "")
	return w.Bytes()
}

type emitter struct{ bytes.Buffer }

// block writes a collection, from a place that is already indented.
func (w *emitter) block(n *yaml.Node, indent string) {
	for i := 0; i < len(n.Content); i++ {
		if i > 0 {
			w.WriteString(indent)
		}
		if n.Kind == yaml.SequenceNode {
			w.WriteByte('-')
		} else {
			w.WriteString(inline(n.Content[i].Value) + ":")
			i++
		}
		w.value(n.Content[i], indent+"  ", n.Kind == yaml.SequenceNode)
	}
}

func (w *emitter) value(n *yaml.Node, indent string, inList bool) {
	if n.Tag != "" {
		w.WriteString(" " + n.Tag)
	}
	switch {
	case n.Kind == yaml.ScalarNode && n.Style == 0:
		w.WriteString(" " + n.Value + "\n")
	case n.Kind == yaml.ScalarNode:
		w.text(n.Value, indent)
	case len(n.Content) == 0 && n.Kind == yaml.MappingNode:
		w.WriteString(" {}\n")
	case len(n.Content) == 0:
		w.WriteString(" []\n")
	case inList && n.Tag == "":
		w.WriteByte(' ')
		w.block(n, indent)
	default:
		w.WriteString("\n" + indent)
		w.block(n, indent)
	}
}

func (w *emitter) text(s, indent string) {
	switch {
	case !utf8.ValidString(s):
		w.WriteString(" !!binary " + base64.StdEncoding.EncodeToString([]byte(s)) + "\n")
	case !strings.ContainsAny(s, "\n\""):
		w.WriteString(" " + inline(s) + "\n")
	case fitsLiteral(s):
		w.literal(s, indent)
	default:
		w.quoted(s, indent)
	}
}

// fitsLiteral is false for a text whose spaces an editor or Git might change.
func fitsLiteral(s string) bool {
	for line := range strings.Lines(s) {
		if line = strings.TrimSuffix(line, "\n"); line != strings.TrimRight(line, " \t") {
			return false
		}
	}
	return s != "\n" && !strings.HasSuffix(s, "\n\n") &&
		!strings.ContainsFunc(s, func(r rune) bool { return r != '\n' && r != '\t' && !strconv.IsPrint(r) })
}

func (w *emitter) literal(s, indent string) {
	w.WriteString(" |")
	if strings.ContainsAny(s[:1], " \t\n") {
		w.WriteByte('2')
	}
	body, ended := strings.CutSuffix(s, "\n")
	if !ended {
		w.WriteByte('-')
	}
	for line := range strings.SplitSeq(body, "\n") {
		if w.WriteByte('\n'); line != "" {
			w.WriteString(indent + line)
		}
	}
	w.WriteByte('\n')
}

// quoted writes s with escapes, and still a line for each of its lines. Go's
// escapes are all YAML's too.
func (w *emitter) quoted(s, indent string) {
	w.WriteString(` "`)
	separator := ""
	for line := range strings.Lines(s) {
		if w.WriteString(separator); line[0] == ' ' {
			w.WriteByte('\\')
		}
		escaped := strconv.Quote(line)
		w.WriteString(escaped[1 : len(escaped)-1])
		separator = "\\\n" + indent
	}
	w.WriteString("\"\n")
}

var (
	bare     = regexp.MustCompile(`^\pL([\pL\pN_./ -]*[\pL\pN_.])?$`)
	reserved = regexp.MustCompile(`^(?i:null|true|false|yes|no|on|off|y|n)$`)
)

func inline(s string) string {
	if bare.MatchString(s) && !reserved.MatchString(s) {
		return s
	}
	return strconv.Quote(s)
}
