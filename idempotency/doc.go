// Package idempotency runs an operation once for each key. Callers that arrive
// while it runs join it; callers that arrive later get its value replayed, until
// the key expires. Each gets a copy of its own, with any review flags. Failures
// are not stored, so the next caller runs the operation again.
//
// Use a [Group] alone, or give a [Policy] to the builder's WithIdempotency.
//
// # Unknown outcomes
//
// A call that timed out, was abandoned, lost its connection, panicked or died
// with its process may have taken effect. Its key then refuses every caller with
// [ErrUnknownOutcome] until it expires or is released. A service that honours
// the key makes a second call harmless: pass it the result of [Key] and set
// [Policy.Repeatable]. Set it also to cache a call that only reads.
//
// # Stores
//
// Records live in a [Memory] unless the policy names another [Store], such as
// the one in adapters/redis. Package storetest checks a store of your own.
package idempotency
