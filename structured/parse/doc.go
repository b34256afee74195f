// Package parse reads a model's reply as a Go value. It repairs how a thing was
// written, and never supplies, drops or picks what was said: a reply with no
// reading, or with two, is an [*Error].
//
//	p, err := parse.New[Receipt]()
//	res, err := p.Parse(reply) // res.Value, res.Repairs
//
// Package shape describes the types and tags. JSON that fits the type exactly,
// with no repeated key, is read as encoding/json reads it, with no repair.
//
// # Repairs
//
// Each [Repair] has a path and one of these kinds. [Without] turns a family off.
//
//	FindingRepairs    prose, fence, reasoning, repeated_answer, double_encoding,
//	                  json_lines, wrapper
//	SyntaxRepairs     trailing_comma, missing_comma, quote_style, bare_key,
//	                  bare_value, comment, literal, punctuation, doubled_braces,
//	                  extra_bracket, missing_bracket, control_character, escape,
//	                  inner_quote
//	KeyRepairs        key_spelling, alias, unknown_key, repeated_key
//	NumberRepairs     quoted_number, number_format, whole_float, number_as_string
//	WordRepairs       enum_spelling, bool_spelling
//	DateRepairs       date_format
//	ContainerRepairs  one_for_list, list_of_one
//
// A repair of punctuation or of unknown keys is listed once for its object or list.
//
// # Targets that are no object or list
//
// A number, boolean, enum or date must be set apart from prose: by a line of its
// own, a label such as "Answer:", or markup. A string is the whole reply less
// its reasoning, unless all of that is one JSON string.
//
// A date needs day, month and a four-digit year. With no time it is midnight,
// and with no zone it is in UTC.
//
// # Rules
//
// [Assert], [Check] and [RemoveInvalid] attach validators to any type inside the
// target. They run once, on the answer, and pass over an optional field that
// holds its zero value. A [Parser] is itself a validator of text, and
// [Parser.Do] is a stage of a pipeline.
//
// # Cost
//
// Time and memory are linear in the reply, which [MaxBytes] and [MaxDepth] bound.
// Strings in the value share the memory of a reply of up to 64 KiB. Those of a
// longer reply are copied, so that keeping one does not keep the reply.
package parse

// The code has three jobs, done in one pass: find*.go looks for the answer,
// scan*.go reads its syntax, and fit*.go stores it as the type that plan.go
// compiled. stream*.go drives the same scanner and rules one member at a time.
