// Package validate decides whether a value is usable.
//
// A [Validator] looks at a value alone: it never changes it and does no I/O. A
// [Policy] runs validators in order and stops at the first failure. [Field],
// [Each] and [For] lift validators to other types, checked by the compiler.
//
// A check is a validator that only flags: the value comes back, with a
// [ReviewError] or a note in the report. [Evidence] compares a value with its
// input or an outside source.
//
// Reasons end up in errors, reports and logs, so they say what is wrong and
// where, and never quote the value.
//
// Constructors are meant to be fed literals. They panic at once on a blank name,
// a nil function and the like.
package validate
