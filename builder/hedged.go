package builder

import (
	"context"
	"time"

	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/internal/flagged"
	"github.com/surecall/surecall/internal/live"
	"github.com/surecall/surecall/report"
)

// A leg is a hedged attempt that gave a value.
type leg[T any] struct {
	value  T
	review error
	record *record
}

// hedgesThatFit leaves out the hedges that would take the fallback's time.
func (e *Executor[In, T]) hedgesThatFit(rep *report.Report) hedge.Policy {
	policy := *e.hedge
	if policy.Hedges = max(policy.Hedges, 1); e.reserves {
		policy.Hedges = min(policy.Hedges, int((e.lastStart-time.Since(rep.StartedAt))/policy.Delay))
	}
	return policy
}

// hedged races attempts. Each has a record of its own, and they join the report
// only when all have returned.
func (e *Executor[In, T]) hedged(ctx context.Context, in In, rep *report.Report, policy hedge.Policy) (T, error) {
	records := make([]*record, policy.Hedges+1)
	made, origin, first := rep.AttemptCount(), rep.StartedAt, e.elapsed(rep)
	winner, err := hedge.Do(ctx, policy, func(ctx context.Context, n int) (leg[T], error) {
		r := new(record)
		records[n] = r
		offset := first
		if n > 0 {
			offset = time.Since(origin)
		}
		r.open(made+n+1, origin, offset)
		if r.Hedge = n > 0; r.Hedge && e.listening() {
			e.emit(ctx, r.began(report.HedgeStarted))
		}
		value, err := e.attempt(ctx, in, &e.primary, r)
		if !flagged.Usable(err) {
			return leg[T]{}, err
		}
		return leg[T]{value, err, r}, nil
	}, func(loser leg[T]) {
		loser.record.Status = report.Discarded
		live.Reject(ctx)
		if e.discard != nil {
			e.discard(loser.value)
		}
	})
	for _, r := range records {
		if r != nil {
			r.close(rep)
		}
	}
	if err != nil {
		return winner.value, err
	}
	return winner.value, winner.review
}
