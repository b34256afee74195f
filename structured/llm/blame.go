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
var placeholder = regexp.MustCompile(`(?i)^["']?[\[(<]?(?:n/?a|none|null|nil|nan|undefined|unknown|unclear|unavailable|illegible|unreadable|missing|tbd|(?:can)?not(?: [a-z]+)+|[-?–— ]*)[\])>.]*["']?\s*(?:[,(\]}\n]|$)`)

// leftBlank matches a key with no value.
var leftBlank = regexp.MustCompile(`"\s*:\s*[,}]`)

// figure matches what any number or date must hold: a digit, or a number's name.
var figure = regexp.MustCompile(`(?i)\pN|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million)\b`)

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
	case e.Kind == parse.Syntax && leftBlank.MatchString(e.Raw):
		return blameFacts
	}
	// The parser stops at the first fault. Whoever is asked to mend that one
	// would also fill a gap further on.
	if parser, err := untyped(); err == nil {
		if res, err := parser.ParseWhole(e.Raw); err == nil && (res.Value == nil || hasGap(p.root, res.Value)) {
			return blameFacts
		}
	}
	return blameWriting
}

// fixable reports whether the reply still holds the whole answer. Unlike a
// retry, a fixup does not see the input, so it could only invent the rest.
func (p *protocol) fixable(e *parse.Error) bool {
	prose := strings.TrimSpace(e.Raw[reasoning.End(e.Raw):])
	lacking := apology.MatchString(prose) || placeholder.MatchString(prose) || needsFigure(p.root) && !figure.MatchString(prose)
	if e.Kind == parse.Truncated || e.Kind == parse.NoValue && lacking {
		return false
	}
	return p.blame(e, e.Raw) == blameWriting
}

// needsFigure reports whether t is a number or a date, or requires one.
func needsFigure(t *typemodel.Type) bool {
	switch t.Kind {
	case typemodel.Int, typemodel.Uint, typemodel.Float, typemodel.Time:
		return true
	default:
		return slices.ContainsFunc(t.Fields, func(f typemodel.Field) bool { return f.Required && needsFigure(f.Type) })
	}
}

// hasGap reports whether the JSON value v leaves out something that t requires.
// A number or date without a figure is a gap, in whatever words or language.
func hasGap(t *typemodel.Type, v any) bool {
	if t = t.Deref(); len(t.Variants) > 0 {
		return !slices.ContainsFunc(t.Variants, func(variant *typemodel.Type) bool { return !hasGap(variant, v) })
	}
	switch v := v.(type) {
	case string:
		otherVariant := len(t.Enum) == 1 && typemodel.Fold(v) != typemodel.Fold(t.Enum[0])
		return otherVariant || len(t.Fields) == 0 && needsFigure(t) && !figure.MatchString(v)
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
			return v == nil || hasGap(t, v)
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
