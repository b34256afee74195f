// Package jsonschema checks values against a JSON Schema of draft 4, 6, 7,
// 2019-09 or 2020-12. [New] gives a validator of Go values and [NewText] one of
// JSON text.
//
// # Safety
//
// Nothing is ever fetched: a reference resolves within the schema, to a
// standard metaschema, or to a schema given with [WithReference]. A value that
// is not JSON, or is past a limit, fails validation. A reason gives the path
// and the keyword and never a value; a key that the schema does not name prints
// as [*].
//
// # Engines
//
// A schema that declares draft 4, 6 or 7 runs on
// github.com/xeipuuv/gojsonschema. Other schemas, and any schema or value that
// it would answer wrongly or too slowly, run on
// github.com/santhosh-tekuri/jsonschema. The verdict is the specification's on
// both.
package jsonschema
