// Package retry decides whether and when a failed call is made again.
//
// A [Policy] holds the rules and [Do] applies them to a call. An operation can
// steer them by wrapping its error with [Permanent] or [After], and can read
// the failure that led to a retry with [Previous].
//
// # Nesting
//
// An error whose RetriesSpent method returns true is not retried by default.
// The errors of [Do] and of executors have one, so that nesting them does not
// multiply calls.
package retry
