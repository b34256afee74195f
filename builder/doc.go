// Package builder turns a call that can fail, hang or answer badly into an
// [Executor] that returns a valid value, a value flagged for review, or an error
// that says which kind of failure it was.
//
// Start a chain with [New], add policies, and end it with [Builder.Build].
// Operations, fallbacks and pipeline stages all have one shape,
// func(context.Context, In) (T, error), and so does [Executor.Do].
//
// # Order
//
// The order of the calls on the chain never changes the order of the policies:
//
//	idempotency > total timeout > retry( hedge( breaker( limit( timeout(call) > validation > evidence ))))
//	                            > each fallback( timeout(call) > validation > evidence )
//	                            > checks, on the accepted value
//
// # Cancellation and panics
//
// Timeouts and cancellation reach a call through its context, which it must
// honor. A value that arrives late is kept. A panic releases what the attempt
// held and continues in the caller's goroutine.
package builder
