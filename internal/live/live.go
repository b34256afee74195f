// Package live lets an executor tell a stream of model output what became of
// it, although neither package imports the other.
package live

import "context"

// Watcher follows the model calls made under a context.
type Watcher interface {
	// Rejected says that the attempt running under ctx has failed.
	Rejected(ctx context.Context)
}

type watcherKey struct{}

// Watch returns a context under which w is the watcher.
func Watch(ctx context.Context, w Watcher) context.Context {
	return context.WithValue(ctx, watcherKey{}, w)
}

// From returns the watcher of ctx, or nil.
func From(ctx context.Context) Watcher {
	w, _ := ctx.Value(watcherKey{}).(Watcher)
	return w
}

// Mute returns a context for work whose model calls are not the answer.
func Mute(ctx context.Context) context.Context {
	if From(ctx) == nil {
		return ctx
	}
	return Watch(ctx, nil)
}

// Reject tells the watcher, if any, that the attempt running under ctx has failed.
func Reject(ctx context.Context) {
	if w := From(ctx); w != nil {
		w.Rejected(ctx)
	}
}
