package builder

import (
	"context"
	"fmt"
	"time"

	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/internal/flagged"
	"github.com/surecall/surecall/report"
)

type idempotencyPolicy[In any] = idempotency.Policy[In]

// WithIdempotency runs the whole execution once for each key.
func (b Builder[In, T]) WithIdempotency(p idempotency.Policy[In]) Builder[In, T] {
	b.idempotency = &p
	return b
}

type idempotent[In, T any] struct {
	policy idempotency.Policy[In]
	group  *idempotency.Group[In, T]
}

func (i *idempotent[In, T]) String() string { return fmt.Sprintf("keys kept for %v", i.policy.TTL) }

func (b *Builder[In, T]) buildIdempotency(e *Executor[In, T]) error {
	if b.idempotency == nil {
		return nil
	}
	group, err := idempotency.New[T](or(b.name, ""), *b.idempotency)
	e.idempotency = &idempotent[In, T]{*b.idempotency, group}
	return err
}

// executeOnce is execute under the input's key.
func (e *Executor[In, T]) executeOnce(ctx context.Context, in In, rep *report.Report) (T, error) {
	res, err := e.idempotency.group.Do(ctx, in, e.executeShared)
	rep.Idempotency, rep.Duration = res.Source, time.Since(rep.StartedAt)
	if !flagged.Usable(err) {
		return res.Value, e.fail(rep, err)
	}
	rep.SetChecks(verdictsOf(flagsOf(err)))
	return res.Value, err
}

func (e *Executor[In, T]) executeShared(ctx context.Context, in In) (T, error) {
	return e.execute(ctx, in, &report.Report{Operation: e.name, StartedAt: time.Now()})
}

// outcomeUnknown reports whether err bars any further call under the key.
func (e *Executor[In, T]) outcomeUnknown(ctx context.Context, err error) bool {
	return e.idempotency != nil && !e.idempotency.policy.KeyHonored && idempotency.IsUnknown(ctx, err)
}
