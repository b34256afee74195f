// Package nowait marks a context whose failures are replayed, so that waiting
// before a retry would help nobody.
package nowait

import "context"

type key struct{}

// With returns a context under which retries do not wait.
func With(ctx context.Context) context.Context { return context.WithValue(ctx, key{}, true) }

// Is reports whether ctx derives from With.
func Is(ctx context.Context) bool { return ctx.Value(key{}) != nil }
