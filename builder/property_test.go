package builder_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/fallback"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/validate"
)

func TestExecutorAgreesWithTheModel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for seed := range uint64(3000) {
			rng := rand.New(rand.NewPCG(seed, 0))
			s := randomSettings(rng)
			m := &model{settings: s, next: outcomes(seed), state: "closed"}
			subject := &subject{settings: s, next: outcomes(seed)}
			exec := subject.build(rng)
			for run := range 4 {
				want := m.run()
				got, reported := subject.run(exec)
				if !s.Listen {
					want.Events = nil
				}
				if !reported {
					want.Attempts, want.Stop, want.Retries = nil, "", 0
				}
				for i := range want.Events {
					want.Events[i] = strings.TrimSpace(want.Events[i])
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Fatalf("seed %d, run %d, %+v (-model +executor):\n%s", seed, run, s, diff)
				}
				pause := time.Duration(rng.IntN(3)) * 100 * time.Millisecond
				time.Sleep(pause)
				m.now += pause
			}
		}
	})
}

func randomSettings(rng *rand.Rand) settings {
	coin := func() bool { return rng.IntN(2) == 0 }
	return settings{
		Retries: rng.IntN(4), ThrottleRetries: rng.IntN(3), Threshold: rng.IntN(4), Fallbacks: rng.IntN(3),
		Backoff: time.Duration(rng.IntN(3)) * 80 * time.Millisecond,
		Timeout: coin(), Validation: coin(), Evidence: coin(), Check: coin(),
		RefusalFallsBack: coin(), Listen: coin(), UseDo: coin(),
	}
}

func outcomes(seed uint64) func() outcome {
	rng := rand.New(rand.NewPCG(seed, 1))
	all := []outcome{
		good, good, invalid, invalid, suspicious, preflagged, wrong, unverifiable, down, down, down, down,
		gone, badKey, declined, throttled, throttled, throttledFar, stalls, stalls, abandoned,
	}
	return func() outcome { return all[rng.IntN(len(all))] }
}

// subject drives a real executor and notes what the model predicts.
type subject struct {
	settings
	next   func() outcome
	cancel context.CancelFunc
	seen   trace
}

func (s *subject) call(name string) operation {
	return func(ctx context.Context, _ string) (string, error) {
		s.seen.Calls = append(s.seen.Calls, name)
		got := s.next()
		var err error
		switch got {
		case preflagged:
			err = &validate.ReviewError{Flags: []validate.Result{validate.Failure(string(got), "odd")}}
		case down:
			err = context.Canceled // from inside the service, so not the caller's doing
		case gone:
			err = retry.Permanent(errBoom)
		case badKey:
			err = report.WithClass(errBoom, report.Request)
		case declined:
			err = report.WithClass(errBoom, report.Refusal)
		case throttled:
			err = retry.After(report.WithClass(errBoom, report.RateLimited), throttleTime)
		case throttledFar:
			err = retry.After(report.WithClass(errBoom, report.RateLimited), time.Hour)
		case abandoned:
			s.cancel()
			err = errBoom
		case stalls:
			select {
			case <-ctx.Done():
				err = errBoom
			case <-time.After(stallTime):
			}
		}
		return string(got), err
	}
}

func isNot(o outcome) validate.Validator[string] {
	return validate.New(string(o), func(v string) bool { return v != string(o) }, "bad")
}

func verifyOutcome(_ context.Context, _, value string) error {
	return map[outcome]error{wrong: validate.Contradicted("no"), unverifiable: errBoom}[outcome(value)]
}

// build makes the calls on the chain in a random order.
func (s *subject) build(rng *rand.Rand) *builder.Executor[string, string] {
	b := builder.New[string](s.call(""))
	policy := retry.Policy{Retries: s.Retries, Backoff: retry.Constant(s.Backoff)}
	if s.ThrottleRetries > 0 {
		policy.Classes = map[report.Class]retry.Rule{report.RateLimited: {Retries: s.ThrottleRetries}}
	}
	var chain fallback.Chain[string, string]
	for i := range s.Fallbacks {
		name := fmt.Sprint("spare", i)
		chain.Candidates = append(chain.Candidates, fallback.Candidate[string, string]{Name: name, Call: s.call(name)})
	}
	if s.RefusalFallsBack {
		chain.On = func(err error) bool { return report.ClassOf(err) != report.Unverified }
	}
	cb := must(breaker.New(breaker.Config{FailureThreshold: s.Threshold, RecoveryTimeout: recoveryTime}))
	for _, step := range rng.Perm(8) {
		switch {
		case step == 0:
			b = b.WithRetry(policy)
		case step == 1:
			b = b.WithFallbackChain(chain)
		case step == 2 && s.Threshold > 0:
			b = b.WithBreaker(cb)
		case step == 3 && s.Timeout:
			b = b.WithTimeout(attemptTimeout)
		case step == 4 && s.Validation:
			b = b.WithValidation(isNot(invalid))
		case step == 5 && s.Evidence:
			b = b.WithEvidence(validate.NewEvidence("source", verifyOutcome))
		case step == 6 && s.Check:
			b = b.WithChecks(isNot(suspicious))
		case step == 7 && s.Listen:
			b = b.WithEvents(sinkFunc(s.hear))
		}
	}
	return b.MustBuild()
}

func (s *subject) hear(e report.Event) {
	if e.Kind == report.CheckFailed {
		e.Fallback = ""
	}
	s.seen.Events = append(s.seen.Events, strings.TrimSpace(fmt.Sprintf("%s %s%s", e.Kind, e.Fallback, e.To)))
}

func (s *subject) run(exec *builder.Executor[string, string]) (_ trace, reported bool) {
	var ctx context.Context
	ctx, s.cancel = context.WithCancel(context.Background())
	defer s.cancel()
	s.seen = trace{}
	start := time.Now()
	var res builder.Result[string]
	var err error
	if s.UseDo {
		res.Value, err = exec.Do(ctx, "")
	} else {
		res, err = exec.Run(ctx, "")
	}
	if review, ok := err.(*validate.ReviewError); ok && s.UseDo {
		s.seen.Flags, err = []string{review.Flags[0].ValidatorName()}, nil
	} else if failure, ok := errors.AsType[*builder.ExecutionError](err); ok && s.UseDo {
		res.Report = failure.Report
	}
	s.seen.Value, s.seen.Class, s.seen.Took = res.Value, report.ClassOf(err), time.Since(start)
	s.seen.Stop, s.seen.Retries = res.Report.StopReason, res.Report.RetryCount()
	if !s.UseDo {
		s.seen.Took = res.Report.Duration
	}
	for _, check := range res.Report.Checks() {
		if !check.Valid && res.NeedsReview() {
			s.seen.Flags = append(s.seen.Flags, check.Name)
		}
	}
	for _, a := range res.Report.Attempts() {
		s.seen.Attempts = append(s.seen.Attempts, a.Fallback+":"+string(a.Class))
	}
	return s.seen, !s.UseDo || err != nil
}
