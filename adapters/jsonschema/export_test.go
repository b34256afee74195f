package jsonschema

import "github.com/surecall/surecall/validate"

// ClassicVerdict gives gojsonschema's own verdict, if it is the engine for v
// and text. No public result shows which engine ran.
func ClassicVerdict(v validate.Validator[any], text string) (valid, ran bool) {
	c := v.(valueValidator).checker
	doc, err := decode(text, c.maxBytes)
	if err != nil || c.classic == nil || !c.classic.suits(doc) {
		return false, false
	}
	return c.classic.accepts(doc), true
}

// Decode is the adapter's JSON reader.
func Decode(text string) (any, error) {
	doc, err := decode(text, defaultMaxBytes)
	return doc.value, err
}
