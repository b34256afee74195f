package httpclient

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
)

// maxErrorDepth is far deeper than any provider's error.
const maxErrorDepth = 32

// errorBody is what the body of a failure says, whichever provider wrote it.
type errorBody struct {
	code, kind, message string

	names      []string // every code and type in lower case, the most specific first
	retryDelay string   // from google.rpc.RetryInfo
	generation string   // model output that the server rejected
	flagged    bool     // moderation stopped the input
}

func readErrorBody(body []byte) errorBody {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff")))
	if len(body) == 0 {
		return errorBody{}
	}
	dec := json.NewDecoder(bytes.NewReader(body))
	dec.UseNumber()
	root, _ := decodePrefix(dec, maxErrorDepth)
	switch e := findError(root).(type) {
	case map[string]any:
		return readErrorObject(e)
	case string:
		return errorBody{message: e}
	}
	return errorBody{message: string(body)}
}

// findError opens the envelopes that providers put around an error.
func findError(v any) any {
	v = first(v)
	for _, inner := range []any{member(v, "error"), member(first(member(v, "choices")), "error"), member(v, "x_groq", "error")} {
		if inner != nil {
			return inner
		}
	}
	return v
}

func readErrorObject(e map[string]any) errorBody {
	code, kind := text(e["code"]), cmp.Or(text(e["type"]), text(e["status"]))
	stableKind := cmp.Or(text(member(e, "metadata", "error_type")), text(e["error_type"]))
	said := errorBody{
		code:       code,
		kind:       cmp.Or(stableKind, kind),
		message:    cmp.Or(text(e["message"]), text(e["detail"])),
		generation: text(e["failed_generation"]),
		flagged:    member(e, "metadata", "flagged_input") != nil,
	}
	for _, name := range []string{text(member(e, "details", "error_code")), text(member(e, "innererror", "code")), stableKind, code, kind} {
		said.names = append(said.names, strings.ToLower(name))
	}
	details, _ := e["details"].([]any)
	for _, d := range details {
		if strings.HasSuffix(text(member(d, "@type")), "google.rpc.RetryInfo") {
			said.retryDelay = text(member(d, "retryDelay"))
		}
	}
	return said
}

// decodePrefix decodes one value. Where the JSON is cut, broken or too deep, it
// returns what came before, so that a long message cannot hide the code.
func decodePrefix(dec *json.Decoder, depth int) (v any, whole bool) {
	token, err := dec.Token()
	if err != nil || depth == 0 {
		return nil, false
	}
	whole = true
	switch token {
	case json.Delim('{'):
		object := map[string]any{}
		for whole && dec.More() {
			key, err := dec.Token()
			if err != nil {
				return object, false
			}
			object[text(key)], whole = decodePrefix(dec, depth-1)
		}
		v = object
	case json.Delim('['):
		var list []any
		for whole && dec.More() {
			v, whole = decodePrefix(dec, depth-1)
			list = append(list, v)
		}
		v = list
	default:
		return token, true
	}
	if whole {
		_, err = dec.Token()
	}
	return v, whole && err == nil
}

func member(v any, path ...string) any {
	for _, key := range path {
		object, _ := v.(map[string]any)
		v = object[key]
	}
	return v
}

// first returns the first member of a list, and anything else as it is.
func first(v any) any {
	if list, ok := v.([]any); ok && len(list) > 0 {
		return list[0]
	}
	return v
}

// text returns a string as it is, null as "", and any other value as JSON.
func text(v any) string {
	if s, ok := v.(string); ok || v == nil {
		return s
	}
	encoded, _ := json.Marshal(v) // v came from JSON
	return string(encoded)
}
