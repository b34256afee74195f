// Package eval keeps a model function's hard cases as tests, and compares models
// on them.
//
// A [Suite] holds the function, its cases and the models to ask. [Suite.Run]
// makes each case a subtest; [Suite.Evaluate] does the same work outside a test.
// Both give a [Result], which prints as a table and saves as JSON, JUnit XML and
// a web page.
//
// # Case files
//
// A case is a [Case] in Go, or a YAML file with its media beside it:
//
//	version: 1
//	tags: [cafe]
//	input:
//	  photo: cafe.png
//	expect:
//	  fields: {merchant: Corner Cafe, total: 12.5}
//
// # Offline runs
//
// With [Suite.Recordings], replies are recorded once and replayed after that. A
// recording that was made for another prompt, schema or input is [Stale].
//
// # Capture
//
// [Capture] makes a failure hook for an executor, which writes live failures as
// case files.
package eval
