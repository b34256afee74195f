// Package breaker stops calls to a service that keeps failing, and lets them
// through again once a probe shows that it has recovered.
//
// A [Breaker] is not generic, so executors of different types can share one.
// Give it to a builder with WithBreaker, wrap a single call with [Do], or
// drive it yourself with [Breaker.Allow] and the [Permit] that it returns.
//
// # When it opens
//
// By default, after five failures in a row. [Config] adds two rules over a
// sliding window: the share of calls that fail and the share that are slow.
// Only failures that say something about the service count; the rest, such as
// a bad request or a caller that gave up, are neutral and change nothing.
//
// # How it closes
//
// After the recovery timeout, the next call goes through as a probe. Its
// success closes the breaker and its failure opens it again. The result of a
// call admitted in an earlier state is ignored.
package breaker
