package llm

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/surecall/surecall/internal/reasoning"
	"github.com/surecall/surecall/internal/typemodel"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/parse"
)

// blame says what was wrong with a reply, which decides how it is recovered.
type blame int

const (
	blameNothing blame = iota // there is nothing useful to tell a model
	blameWriting              // how the answer was written
	blameFacts                // what the answer said, or left out
)

// placeholder matches a value that is a model's way of leaving a field out.
var placeholder = regexp.MustCompile(`(?i)^["']?(?:n/?a|none|null|nil|nan|unknown|unclear|illegible|unreadable|missing|tbd|not [a-z]+|[-?–— ]*)["']?\s*(?:[,\]}\n]|$)`)

// apology matches prose in which a model says that it has no answer.
var apology = regexp.MustCompile(`(?i)\b(?:sorry|unable|not able|cannot|(?:can|couldn|won|don)['’]t|(?:could|do) not)\b`)

var untyped = sync.OnceValues(func() (*parse.Parser[any], error) { return parse.New[any]() })

func (p *protocol) blame(err error, reply string) blame {
	class := report.ClassOf(err)
	if class != report.Parse && class != report.Validation || report.IsPermanent(err) ||
		strings.TrimSpace(reply[reasoning.End(reply):]) == "" {
		return blameNothing
	}
	e, ok := errors.AsType[*parse.Error](err)
	switch {
	case class == report.Validation:
		return blameFacts
	case !ok: // the provider rejected the model's JSON
		return blameWriting
	case e.Kind == parse.Limit:
		return blameNothing
	case e.Kind == parse.Missing, e.Kind == parse.Mismatch && placeholder.MatchString(near(e)):
		return blameFacts
	}
	// The parser stops at the first fault. Whoever is asked to mend that one
	// would also fill a gap further on.
	if parser, err := untyped(); err == nil && e.Path != "" {
		if res, err := parser.ParseWhole(e.Raw); err == nil && hasGap(p.root, res.Value) {
			return blameFacts
		}
	}
	return blameWriting
}

// fixable reports whether the reply still holds the whole answer. Unlike a
// retry, a fixup does not see the input, so it could only invent the rest.
func (p *protocol) fixable(e *parse.Error) bool {
	if e.Kind == parse.Truncated || e.Kind == parse.NoValue && apology.MatchString(e.Raw[reasoning.End(e.Raw):]) {
		return false
	}
	return p.blame(e, e.Raw) == blameWriting
}

// hasGap reports whether the JSON value v leaves out something that t requires.
func hasGap(t *typemodel.Type, v any) bool {
	t = t.Deref()
	switch v := v.(type) {
	case string:
		scalar := t.Kind == typemodel.Int || t.Kind == typemodel.Uint || t.Kind == typemodel.Float || t.Kind == typemodel.Time
		return scalar && placeholder.MatchString(v)
	case []any:
		return t.Elem != nil && slices.ContainsFunc(v, func(member any) bool { return hasGap(t.Elem, member) })
	case map[string]any:
		return objectHasGap(t, v)
	}
	return false
}

func objectHasGap(t *typemodel.Type, object map[string]any) bool {
	given := map[string]bool{}
	for key, v := range object {
		var inner *typemodel.Type
		switch f := fieldFor(t, key); {
		case f != nil:
			inner = f.Type
			given[f.Name] = v != nil || inner.Kind == typemodel.Slice || inner.Kind == typemodel.Map
		case t.Kind == typemodel.Map:
			inner = t.Elem
		case len(object) == 1: // a wrapper
			return hasGap(t, v)
		}
		if inner != nil && hasGap(inner, v) {
			return true
		}
	}
	return slices.ContainsFunc(t.Fields, func(f typemodel.Field) bool { return f.Required && !given[f.Name] })
}

func fieldFor(t *typemodel.Type, key string) *typemodel.Field {
	if f := t.Field(key); f != nil {
		return f
	}
	same := func(name string) bool { return typemodel.Fold(name) == typemodel.Fold(key) }
	for i, f := range t.Fields {
		if same(f.Name) || slices.ContainsFunc(f.Aliases, same) {
			return &t.Fields[i]
		}
	}
	return nil
}

// near returns the start of the text that e points at.
func near(e *parse.Error) string {
	rest := e.Raw[min(max(e.Offset, 0), len(e.Raw)):]
	return strings.ToValidUTF8(rest[:min(len(rest), 40)], "")
}
