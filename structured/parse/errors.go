package parse

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/surecall/surecall/report"
)

// Kind says why a reply gave no value.
type Kind string

// The kinds of [Error].
const (
	NoValue   Kind = "no_value"  // nothing but prose, reasoning or an echo of the format
	Ambiguous Kind = "ambiguous" // two different answers, or a value with two readings
	Syntax    Kind = "syntax"    // text that no repair reads in one way
	Truncated Kind = "truncated" // the text ends inside the value, or leaves members out
	Missing   Kind = "missing"   // a required value is absent or null
	Mismatch  Kind = "mismatch"  // a value does not fit its type
	Limit     Kind = "limit"     // the reply is too long or too deep
)

// Error is the refusal of a reply. Its text holds nothing that came from the
// reply, so it is safe to log; a map's key or an unknown key prints as [*].
type Error struct {
	Kind   Kind
	Path   string // such as items[2].price; empty for the answer as a whole
	Reason string
	Offset int    // in bytes from the start of Raw
	Line   int    // from 1
	Column int    // in characters, from 1
	Raw    string `json:"-"`

	cause error
}

// Error gives the kind, path, position and reason.
func (e *Error) Error() string {
	at := ""
	if e.Path != "" {
		at = " at " + e.Path
	}
	return fmt.Sprintf("parse: %s%s (line %d, column %d): %s", e.Kind, at, e.Line, e.Column, e.Reason)
}

// Unwrap returns the error of the target's own unmarshaler, if that is what
// refused the value. Its text may quote the reply.
func (e *Error) Unwrap() error { return e.cause }

// FailureClass returns [report.Parse].
func (e *Error) FailureClass() report.Class { return report.Parse }

// RawReply returns Raw.
func (e *Error) RawReply() string { return e.Raw }

// fault is an Error in the making. Most are dropped, as the search goes on.
type fault struct {
	kind         Kind
	offset       int
	path, reason string
	cause        error
}

func (f *fault) in(text string) *Error {
	before := text[:min(f.offset, len(text))]
	return &Error{
		Kind: f.kind, Path: f.path, Reason: f.reason, Raw: text, cause: f.cause,
		Offset: len(before),
		Line:   1 + strings.Count(before, "\n"),
		Column: 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]),
	}
}
