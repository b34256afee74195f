package llm

import (
	"strings"

	"github.com/surecall/surecall/internal/reasoning"
)

// gate does for a reply in pieces what protocol.open does for a whole one: it
// keeps reasoning, the wrapper and a decline from the parser's stream.
type gate struct {
	*protocol
	thinking *reasoning.Tag
	head     string // held back until it is clear how the reply begins
	open     bool
	quoting  bool   // the text starts with a quote, so the parser needs it as JSON
	tail     string // the end of what has passed
	shut     bool   // a decline or a misplaced wrapper has come
}

const (
	maxHead = 256
	// tailSize is more than a decline's key with the punctuation around it.
	tailSize = 64
)

var (
	squeeze = strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", `"`, "", "'", "", `\`, "", "`json", "", "`", "")
	escape  = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
)

// pass returns the text that the parser may see now.
func (g *gate) pass(piece string) string {
	if g.shut {
		return ""
	}
	var prefix string
	if !g.open {
		if g.head += piece; !g.skipReasoning() || g.undecided() {
			return ""
		}
		g.open, piece = true, g.head
		if at := strings.IndexByte(piece, '{'); at >= 0 && g.opening.MatchString(piece[at:]) {
			piece = piece[at+len(g.opening.FindString(piece[at:])):]
		} else if g.quoting = g.plainText && strings.HasPrefix(strings.TrimSpace(piece), `"`); g.quoting {
			prefix = `"`
		}
	}
	g.tail = g.tail[max(0, len(g.tail)-tailSize):] + piece
	if g.shut = g.decline.find(g.tail) != nil || strings.Contains(g.tail, g.answerKey); g.shut {
		return ""
	}
	if g.quoting {
		return prefix + escape.Replace(piece)
	}
	return piece
}

// skipReasoning drops reasoning from the head, and reports whether it is over.
func (g *gate) skipReasoning() bool {
	for {
		if g.thinking != nil {
			end, closed := g.thinking.BlockEnd(g.head, 0)
			if !closed {
				g.head = g.head[max(0, end-reasoning.MaxTagLength):]
				return false
			}
			g.thinking, g.head = nil, g.head[end:]
		}
		rest := strings.TrimLeft(g.head, " \t\r\n")
		tag, undecided := reasoning.TagAt(rest)
		if tag == nil || tag.Closes() {
			return !undecided || len(g.head) > maxHead
		}
		g.thinking, g.head = tag, rest[tag.Len():]
	}
}

// undecided reports whether the head could still become a wrapper or a decline.
func (g *gate) undecided() bool {
	if len(g.head) > maxHead {
		return false
	}
	head := strings.TrimPrefix(squeeze.Replace(g.head), "{")
	if rest, wrapped := strings.CutPrefix(head, g.answerKey+":"); wrapped {
		head = strings.TrimPrefix(rest, "{")
	}
	return strings.HasPrefix(g.answerKey, head) || strings.HasPrefix(g.decline.key, head) || strings.HasPrefix("json", head)
}
