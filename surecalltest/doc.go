// Package surecalltest helps to test code that calls unreliable services.
//
// A [Script] stands in for an operation and records its calls. [Inject] wraps
// a real or scripted operation in seeded errors, delays and bad values.
//
// Neither starts a goroutine, and all waiting is on timers and contexts, so
// inside testing/synctest an hour of delays and backoff takes no time.
package surecalltest
