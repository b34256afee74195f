package jsonform

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/surecall/surecall/internal/typemodel"
)

// Format returns the instruction that tells a model how to write root.
func Format(root *typemodel.Type) string {
	w := formatter{defs: define(root, asked)}
	w.WriteString("Answer with JSON in this format:\n")
	w.use(root, false, false)
	for _, t := range w.defs.order {
		fmt.Fprintf(&w, "\nwhere %s = ", w.defs.names[t])
		w.body(t)
	}
	return w.String()
}

type formatter struct {
	strings.Builder
	defs  definitions
	depth int
}

// use writes a type where a value of it goes.
func (w *formatter) use(declared *typemodel.Type, optional, quoted bool) {
	t := asked(declared)
	switch name := w.defs.names[t]; {
	case quoted && t.Enum != nil:
		w.WriteString(strings.Join(literals(t, true), " or "))
	case quoted && declared.Deref().Kind != typemodel.Text:
		w.body(t)
		w.WriteString(" (as JSON inside a string)")
	case name != "":
		w.WriteString(name)
	default:
		w.body(t)
	}
	if optional || declared.Kind == typemodel.Pointer {
		w.WriteString(" or null")
	}
}

func (w *formatter) body(t *typemodel.Type) {
	switch {
	case t.Enum != nil:
		w.WriteString(strings.Join(literals(t, false), " or "))
	case t.Kind == typemodel.Struct:
		w.object(t)
	case t.Kind == typemodel.Union:
		for i, v := range t.Variants {
			if i > 0 {
				w.WriteString(" or ")
			}
			w.use(v.Deref(), false, false)
		}
	case t.Kind == typemodel.Map:
		w.WriteString("{")
		w.key(t.Key)
		w.WriteString(": ")
		w.use(t.Elem, false, false)
		w.WriteString(", ...}")
	case t.Elem != nil:
		w.WriteString("[")
		w.use(t.Elem, false, false)
		w.WriteString(", ...]")
		if t.Kind == typemodel.Array {
			fmt.Fprintf(w, " (exactly %d)", t.Go.Len())
		}
	case typeWord(t) == "":
		w.WriteString("any")
	case hint(t) != "":
		fmt.Fprintf(w, "%s (%s)", typeWord(t), hint(t))
	default:
		w.WriteString(typeWord(t))
	}
}

func (w *formatter) key(t *typemodel.Type) {
	if t.Enum != nil {
		w.WriteString(strings.Join(literals(t, isBareEnum(t)), " or "))
		return
	}
	w.WriteString(typeWord(t))
	if typeWord(t) != "string" {
		w.WriteString(" (quoted)")
	}
}

func (w *formatter) object(t *typemodel.Type) {
	if len(t.Fields) == 0 {
		w.WriteString("{}")
		return
	}
	w.WriteString("{")
	w.depth++
	for i, f := range t.Fields {
		if i > 0 {
			w.WriteString(",")
		}
		// Each line is marked, so no description can pass for a field.
		for line := range strings.FieldsFuncSeq(f.Description, breaksLine) {
			w.newline()
			w.WriteString("// " + strings.TrimSpace(line))
		}
		w.newline()
		w.WriteString(quote(f.Name) + ": ")
		w.use(f.Type, !f.Required, f.Quoted)
	}
	w.depth--
	w.newline()
	w.WriteString("}")
}

func (w *formatter) newline() {
	w.WriteString("\n" + strings.Repeat("  ", w.depth))
}

func breaksLine(r rune) bool {
	return r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp)
}
