package eval_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/eval"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/validate"
)

func TestEachExpectationCanPassAndFail(t *testing.T) {
	whole := &Bill{Shop: "Cafe", Lines: []Line{{"tea", 2}}, Total: 2}
	outage := errors.New("down")
	for name, test := range map[string]struct {
		expect         expect
		passes, misses any
		status         eval.Status
		reason         string
	}{
		"whole value":   {expect{Value: whole}, good, strings.Replace(good, "tea", "pie", 1), eval.Failed, `lines[0].name: want "tea", got "pie"`},
		"no value":      {expect{Value: whole}, good, prose, eval.Failed, "want a value, got parse"},
		"fields":        {expect{Value: &Bill{Total: 2}, Fields: []string{"total"}}, good, `{"shop": "", "total": 3}`, eval.Failed, "total: want 2, got 3"},
		"a zero field":  {expect{Value: &Bill{}, Fields: []string{"total"}}, `{"shop": "x", "total": 0}`, good, eval.Failed, "total: want 0, got 2"},
		"list length":   {expect{Value: whole, Fields: []string{"lines[*].price"}}, good, `{"shop": "", "total": 2}`, eval.Failed, "want a list of 1, got a list of 0"},
		"tolerance":     {expect{Value: &Bill{Total: 1}, Tolerance: 0.01}, `{"shop": "", "total": 1.01}`, `{"shop": "", "total": 1.011}`, eval.Failed, "got 1.011"},
		"clean":         {clean, good, large, eval.Failed, "want outcome clean, got review: small: is large"},
		"refusal":       {expect{Outcome: report.Refusal}, declined, good, eval.Failed, "want outcome refusal, got clean"},
		"review":        {expect{Outcome: report.Review}, large, good, eval.Failed, "want outcome review, got clean"},
		"flagged value": {expect{Outcome: report.Review, Value: &Bill{Shop: "Cafe", Total: 2000}}, large, `{"shop": "Cafe", "total": 300}`, eval.Failed, "got 300"},
		"parse":         {expect{Outcome: report.Parse}, prose, outage, eval.Failed, "want outcome parse, got provider"},
		"provider":      {expect{Outcome: report.Provider}, outage, prose, eval.Failed, "want outcome provider, got parse"},
		"semantic":      {expect{Outcome: report.Semantic}, invented, negative, eval.Failed, "want outcome semantic, got validation"},
		"assertion":     {expect{Rule: "not_negative"}, negative, invented, eval.Failed, "want rule not_negative to fail, got semantic"},
		"evidence":      {expect{Rule: "shop_exists"}, invented, good, eval.Failed, "want rule shop_exists to fail, got clean"},
		"check":         {expect{Rule: "small"}, large, negative, eval.Failed, "want rule small to fail"},
		"hard":          {expect{Assert: rules{itemized}}, good, `{"shop": "", "total": 2}`, eval.Failed, "assertion itemized failed: has no lines"},
		"soft":          {expect{Check: rules{itemized}}, good, `{"shop": "", "total": 2}`, eval.NeedsReview, "itemized: has no lines"},
		"a flag":        {expect{Assert: rules{notNegative}}, good, large, eval.NeedsReview, "small: is large"},
		"fast failure":  {expect{MaxLatency: time.Hour}, good, outage, eval.Failed, "want a value, got provider"},
	} {
		t.Run(name, func(t *testing.T) {
			first(t, one(says(test.passes), test.expect), eval.Passed, "")
			missed := one(says(test.misses), test.expect)
			first(t, missed, test.status, test.reason)
			missed.FailOnReview = true
			first(t, missed, eval.Failed, test.reason)
		})
	}
}

// slow takes d to give what client gives.
func slow(d time.Duration, client llm.Client) llm.Client {
	return clientFunc(func(ctx context.Context, req llm.Request) (llm.Reply, error) {
		select {
		case <-time.After(d):
			return client.Complete(ctx, req)
		case <-ctx.Done():
			return llm.Reply{}, ctx.Err()
		}
	})
}

func TestLatency(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limits := expect{ReviewLatency: time.Second, MaxLatency: 2 * time.Second}
		first(t, one(slow(time.Second, says(good)), limits), eval.Passed, "")
		first(t, one(slow(2*time.Second, says(good)), limits), eval.NeedsReview, "took 2s, over 1s")
		first(t, one(slow(3*time.Second, says(good)), limits), eval.Failed, "took 3s, over the limit of 2s")

		saved := one(nil, limits)
		saved.Models, saved.Cases[0].Reply = nil, &llm.Reply{Text: good}
		first(t, saved, eval.NeedsReview, "latency is not checked")
	})
}

func TestCmpOptions(t *testing.T) {
	s := one(says(good), expect{Value: &Bill{Shop: "CAFE"}, Fields: []string{"shop"}})
	first(t, s, eval.Failed, "shop")
	s.CmpOptions = []cmp.Option{cmp.Comparer(strings.EqualFold)}
	first(t, s, eval.Passed, "")
}

func TestAPanicFailsItsTrialAndMeetsNoExpectation(t *testing.T) {
	panics := clientFunc(func(context.Context, llm.Request) (llm.Reply, error) { panic("in the client") })
	first(t, one(panics, expect{Outcome: report.Provider}), eval.Failed, "panic: in the client")
	bad := validate.New("bad", func(b Bill) bool { return b.Lines[9].Price > 0 }, "never")
	first(t, one(says(good), expect{Check: rules{bad}}), eval.Failed, "index out of range")
}

func TestMistakesInASuite(t *testing.T) {
	setExpect := func(e expect) func(*suite) { return func(s *suite) { s.Cases[0].Expect = e } }
	for want, change := range map[string]func(*suite){
		"Function is nil":          func(s *suite) { s.Function = nil },
		"there are no cases":       func(s *suite) { s.Cases = nil },
		"Parallel is negative":     func(s *suite) { s.Parallel = -1 },
		"Repeats is negative":      func(s *suite) { s.Repeats = -1 },
		"MinPassRate must be":      func(s *suite) { s.MinPassRate = 80 },
		`Record is "yes"`:          func(s *suite) { s.Record = "yes" },
		"Record needs a folder":    func(s *suite) { s.Record = eval.RecordAll },
		"Recordings needs Models":  func(s *suite) { s.Recordings, s.Models = "x", nil },
		"needs a name of its own":  func(s *suite) { s.Models = append(s.Models, s.Models[0]) },
		"has no Client":            func(s *suite) { s.Models[0].Client = (*clientFunc)(nil) },
		"the case has no reply":    func(s *suite) { s.Models = nil },
		"two of one name":          func(s *suite) { s.Validators = rules{small, small} },
		"the name is blank":        func(s *suite) { s.Cases[0].Name = " " },
		`"c" is taken by Cases[0]`: func(s *suite) { s.Cases = append(s.Cases, s.Cases[0]) },
		"WithRetries": func(s *suite) {
			s.Pipeline = func(c llm.Client) builder.Builder[Scan, Bill] { return pipeline(c).WithRetries(-1) }
		},
		"nothing is expected":        setExpect(expect{}),
		"no value to come from":      setExpect(expect{Fields: []string{"total"}}),
		"totl: the expected value":   setExpect(expect{Value: &Bill{}, Fields: []string{"totl"}}),
		"a tolerance needs a value":  setExpect(expect{Outcome: eval.Clean, Tolerance: 1}),
		"must be finite":             setExpect(expect{Value: &Bill{}, Tolerance: math.NaN()}),
		"latency cannot be negative": setExpect(expect{ReviewLatency: -1}),
		"has no value to compare":    setExpect(expect{Outcome: report.Refusal, Value: &Bill{}}),
		"no rule fails":              setExpect(expect{Outcome: eval.Clean, Rule: "small"}),
		"a validator is nil":         setExpect(expect{Assert: rules{nil}}),
	} {
		t.Run(want, func(t *testing.T) {
			s := one(says(good), clean)
			change(&s)
			_, err := s.Evaluate(t.Context())
			wantError(t, err, want)
		})
	}
}
