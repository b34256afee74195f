package retry

import "context"

type previousKey struct{}

type previousContext struct {
	context.Context
	err error
}

func (c *previousContext) Value(key any) any {
	if key == (previousKey{}) {
		return c
	}
	return c.Context.Value(key)
}

// Previous returns the failure that led to the running attempt. It is nil in a
// first attempt, a fallback and evidence, and is not inherited by a nested
// executor.
func Previous(ctx context.Context) error {
	if c, ok := ctx.Value(previousKey{}).(*previousContext); ok {
		return c.err
	}
	return nil
}

// WithPrevious returns a context for which [Previous] gives err, which may be
// nil. It also lets a test show an operation a failure.
func WithPrevious(ctx context.Context, err error) context.Context {
	if err == nil && Previous(ctx) == nil {
		return ctx
	}
	return &previousContext{ctx, err}
}
