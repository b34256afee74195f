package jsonform

import (
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/surecall/surecall/internal/typemodel"
)

// OpenAI's limits on a strict schema.
const (
	maxProperties = 5000
	maxDepth      = 10
	maxEnumValues = 1000
	maxCharacters = 120_000
	// One enum of more than longEnum values has a limit of its own.
	longEnum              = 250
	maxLongEnumCharacters = 15_000
)

// Strict returns root's schema in OpenAI's strict subset, or an error that
// names everything that does not fit.
func Strict(root *typemodel.Type) (json.RawMessage, error) {
	w := strictWriter(root)
	if asked(root).Kind != typemodel.Struct {
		w.strict.reject(root.Go.String(), "the root must be an object with fixed keys; put the value in a struct's field")
	}
	return w.finish(w.top(asked(root)), root, 0)
}

// Envelope returns the schema of an object whose one member, answerKey, holds
// either root, of any kind, or an object with a reason under declineKey. The
// schema is strict if root fits the strict subset, and ordinary if not.
func Envelope(root *typemodel.Type, answerKey, declineKey string) (schema json.RawMessage, strict bool) {
	wrap := func(w *schemaWriter) object {
		decline := w.lone(declineKey, `{"type":"string"}`)
		answer := object{}.with("anyOf", list(w.use(root, false, "").String(), decline.String()))
		return w.lone(answerKey, answer.String())
	}
	w := strictWriter(root)
	if schema, err := w.finish(wrap(w), root, 1); err == nil {
		return schema, true
	}
	w = &schemaWriter{see: asked, defs: w.defs}
	return w.document(wrap(w)), false
}

// lone returns the schema of an object with a single property.
func (w *schemaWriter) lone(key, schema string) object {
	w.strict.spend(1, 0, key)
	return object{}.with("type", `"object"`).with("properties", object{}.with(key, schema).String()).
		with("required", list(quote(key))).with("additionalProperties", "false")
}

func strictWriter(root *typemodel.Type) *schemaWriter {
	return &schemaWriter{see: asked, defs: define(root, asked), strict: &budget{}}
}

// finish checks the limits for a schema whose root lies inside so many objects.
func (w *schemaWriter) finish(top object, root *typemodel.Type, inside int) (json.RawMessage, error) {
	schema, b, path := w.document(top), w.strict, root.Go.String()
	b.limit(path, "properties", b.properties, maxProperties)
	b.limit(path, "enum values", b.enumValues, maxEnumValues)
	b.limit(path, "characters of names and enum values", b.characters, maxCharacters)
	b.limit(path, "levels of objects", inside+depth(root, map[*typemodel.Type]int{}), maxDepth)
	if err := errors.Join(b.errs...); err != nil {
		return nil, fmt.Errorf("no strict schema: %w", err)
	}
	return schema, nil
}

// depth counts nested objects. Recursion adds none.
func depth(t *typemodel.Type, known map[*typemodel.Type]int) int {
	t = asked(t)
	if d, ok := known[t]; ok {
		return d
	}
	known[t] = 0
	d := 0
	if t.Elem != nil {
		d = depth(t.Elem, known)
	}
	for _, v := range t.Variants {
		d = max(d, depth(v, known))
	}
	for _, f := range t.Fields {
		d = max(d, depth(f.Type, known))
	}
	if t.Kind == typemodel.Struct {
		d++
	}
	known[t] = d
	return d
}

// budget gathers what counts against a strict schema. A nil budget allows all.
type budget struct {
	properties, enumValues, characters int
	errs                               []error
}

func (b *budget) spend(properties, enumValues int, text string) {
	if b != nil {
		b.properties += properties
		b.enumValues += enumValues
		b.characters += utf8.RuneCountInString(text)
	}
}

func (b *budget) spendEnum(members []string, path string) {
	if b == nil {
		return
	}
	before := b.characters
	for _, member := range members {
		b.spend(0, 1, member)
	}
	if len(members) > longEnum {
		b.limit(path, "characters in one long enum", b.characters-before, maxLongEnumCharacters)
	}
}

func (b *budget) limit(path, what string, have, most int) {
	if have > most {
		b.reject(path, fmt.Sprintf("%d %s, over the limit of %d", have, what, most))
	}
}

func (b *budget) reject(path, why string) {
	if b != nil {
		b.errs = append(b.errs, errors.New(path+": "+why))
	}
}
