package llm_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/adapters/openai"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/internal/fakeprovider"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/validate"
)

// typist is a streaming client. Call n writes the pieces of scripts[n], with a
// pause before each.
type typist struct {
	llm.Client
	scripts []script
	calls   atomic.Int32
}

type script struct {
	pause  time.Duration
	pieces []string
	err    error
}

func types(scripts ...script) *typist { return &typist{Client: says(good, good), scripts: scripts} }

func (c *typist) Stream(ctx context.Context, _ llm.Request, emit func(string)) (llm.Reply, error) {
	s := c.scripts[c.calls.Add(1)-1]
	for _, piece := range s.pieces {
		select {
		case <-time.After(s.pause):
			emit(piece)
		case <-ctx.Done():
			return llm.Reply{}, ctx.Err()
		}
	}
	return llm.Reply{Text: strings.Join(s.pieces, ""), Stop: llm.StopComplete}, s.err
}

// about writes a person in two pieces.
func about(name string, age int, pause time.Duration) script {
	return script{pause: pause, pieces: []string{`{"name": "` + name + `", "age": `, fmt.Sprint(age, "}")}}
}

func transcript[T, R any](updates iter.Seq2[llm.Update[T, R], error]) string {
	var steps []string
	for u, err := range updates {
		switch u.Kind {
		case llm.Partial:
			steps = append(steps, fmt.Sprint(u.Partial.SoFar))
		case llm.Restart:
			steps = append(steps, "restart")
		case llm.Done:
			steps = append(steps, strings.TrimSpace(fmt.Sprint("done ", u.Result, " ", report.ClassOf(err))))
		}
	}
	return strings.Join(steps, "; ")
}

// leaveAtOnce runs body at the first partial value, and breaks.
func leaveAtOnce(t *testing.T, updates iter.Seq2[llm.Update[person, person], error], body func()) {
	for u, err := range updates {
		if u.Kind != llm.Partial {
			t.Errorf("the stream began with %s, %v", u.Kind, err)
		}
		body()
		break
	}
}

func TestStreamThroughPolicies(t *testing.T) {
	const (
		s       = time.Second
		anaDone = "{Ana 0}; {Ana 31}; done {Ana 31}"
		bo      = "{Bo 0}; {Bo 5}; "
	)
	type chain = builder.Builder[string, person]
	fn := findPerson()
	adult := validate.New("adult", func(p person) bool { return p.Age >= 18 }, "is a child")
	cached := func(context.Context, string) (person, error) { return ana, nil }
	broken := script{pieces: []string{`{"name": "B`}, err: errors.New("reset")}
	hedged := func(b chain) chain { return b.WithHedge(hedge.Policy{Delay: 3 * s}) }
	slowEvidence := validate.NewEvidence("slow", func(_ context.Context, _ string, p person) error {
		time.Sleep(time.Duration(20-min(p.Age, 20)) * s)
		return nil
	})

	for _, tt := range []struct {
		reason  string
		scripts []script
		with    func(chain) chain
		want    string
	}{
		{"one attempt", []script{about("Ana", 31, s)}, nil, anaDone},
		{"a retry after output restarts", []script{broken, about("Ana", 31, s)}, nil, "{B 0}; restart; " + anaDone},
		{"a retry before output does not", []script{{err: broken.err}, about("Ana", 31, s)}, nil, anaDone},
		{"the last failure is only an error", []script{broken, broken}, nil, "{B 0}; restart; {B 0}; done { 0} provider"},
		{"a failed assertion", []script{about("Bo", -1, s), about("Ana", 31, s)}, nil, "{Bo 0}; {Bo -1}; restart; " + anaDone},
		{
			"a timeout", []script{about("Bo", 5, 2*s), about("Ana", 31, s)},
			func(b chain) chain { return b.WithTimeout(3 * s) }, "{Bo 0}; restart; " + anaDone,
		},
		{
			"validation, then a fallback that streams", []script{about("Bo", 5, s)},
			func(b chain) chain {
				return b.WithRetries(0).WithValidation(adult).WithFallback("b", fn.On(types(about("Ana", 31, s))))
			},
			bo + "restart; " + anaDone,
		},
		{
			"validation, then a fallback that is no model", []script{about("Bo", 5, s)},
			func(b chain) chain { return b.WithRetries(0).WithValidation(adult).WithFallback("b", cached) }, bo + "restart; done {Ana 31}",
		},
		{
			"a fallback that cannot stream", []script{broken},
			func(b chain) chain { return b.WithRetries(0).WithFallback("b", fn.On(says(good))) }, "{B 0}; restart; {Ana 31}; done {Ana 31}",
		},
		{"a flagged value", []script{about("Bo", 5, s)}, func(b chain) chain { return b.WithChecks(adult) }, bo + "done {Bo 5} review"},
		{
			"evidence that calls the same function", []script{about("Ana", 31, s)},
			func(b chain) chain {
				return b.WithEvidence(validate.NewEvidence("again", func(ctx context.Context, in string, _ person) error {
					_, err := fn.On(says(`{"name": "Bo", "age": 5}`))(ctx, in)
					return err
				}))
			},
			anaDone,
		},
		{"a hedge that loses is never seen", []script{about("Ana", 31, 4*s), about("Bo", 5, 3*s)}, hedged, anaDone},
		{"a hedge that writes first is followed", []script{about("Bo", 5, 9*s), about("Ana", 31, s)}, hedged, anaDone},
		{"a hedge that overtakes restarts", []script{about("Bo", 5, 4*s), about("Ana", 31, 2*s)}, hedged, "{Bo 0}; restart; " + anaDone},
		{
			"a hedge that overtakes during evidence", []script{about("Bo", 5, 2*s), about("Ana", 31, 2*s)},
			func(b chain) chain { return hedged(b).WithEvidence(slowEvidence) }, bo + "restart; done {Ana 31}",
		},
	} {
		t.Run(tt.reason, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b := retrying(fn.On(types(tt.scripts...)), 1)
				if tt.with != nil {
					b = tt.with(b)
				}
				if diff := cmp.Diff(tt.want, transcript(llm.Stream(t.Context(), fn, b.MustBuild().Do, "x"))); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
			})
		})
	}
}

func TestOtherCallsStayOutOfTheStream(t *testing.T) {
	fixed := findPerson(llm.WithFixup(1, llm.ModelFixup(types())))
	if got, want := transcript(llm.Stream(t.Context(), fixed, fixed.On(says(vague)), "x")), "{Ana 0}; done {Ana 31}"; got != want {
		t.Errorf("with a fixup: got %q, want %q", got, want)
	}
	first, second := findPerson(), llm.Must(llm.New[person, person]("older", "{{.Name}}"))
	pipeline := builder.Then(first.On(says(`{"name": "Bo", "age": 5}`)), second.On(says(good)))
	if got, want := transcript(llm.Stream(t.Context(), second, pipeline, "x")), "{Ana 31}; done {Ana 31}"; got != want {
		t.Errorf("in a pipeline: got %q, want %q", got, want)
	}
}

func TestASlowLoopCostsTheAttemptNoTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fn := findPerson()
		exec := builder.New[person](fn.On(types(about("Ana", 31, time.Second)))).WithTimeout(3 * time.Second).MustBuild()
		var complete []bool
		for u, err := range llm.Stream(t.Context(), fn, exec.Run, "x") {
			time.Sleep(time.Hour)
			if complete = append(complete, u.Partial.Complete("age")); err != nil || u.Result.Report.Duration > 2*time.Second {
				t.Errorf("got %v\n%s", err, u.Result.Report)
			}
		}
		if want := []bool{false, true, false}; !slices.Equal(complete, want) {
			t.Errorf("age was complete in %v, want %v", complete, want)
		}
	})
}

func TestStreamOverHTTP(t *testing.T) {
	server := fakeprovider.Script(fakeprovider.Begin(good), fakeprovider.Stall(fakeprovider.Begin(good)))
	defer server.Close()
	client, _ := openai.New(openai.Config{BaseURL: server.URL, Model: "m"})
	fn := findPerson()
	updates := llm.Stream(t.Context(), fn, retrying(fn.On(client), 0).MustBuild().Do, "x")
	if got := transcript(updates); !strings.HasSuffix(got, "{Ana 31}; done { 0} provider") {
		t.Errorf("a stream that just stops gave %q", got)
	}
	leaveAtOnce(t, updates, func() {})
	select {
	case <-server.Requests()[1].HTTP.Context().Done():
	case <-time.After(time.Minute):
		t.Error("leaving the loop left the connection open")
	}
}

func TestEveryWayOutEndsTheRun(t *testing.T) {
	fn := findPerson()
	for name, tt := range map[string]struct {
		inRun, inLoop func()
		want          any
	}{
		"the run panics":  {inRun: func() { panic("run") }, want: "run"},
		"the run exits":   {inRun: runtime.Goexit},
		"the loop panics": {inLoop: func() { panic("loop") }, want: "loop"},
		"the loop exits":  {inLoop: runtime.Goexit},
	} {
		synctest.Test(t, func(t *testing.T) {
			ended, got := false, make(chan any)
			run := func(ctx context.Context, in string) (person, error) {
				defer func() { ended = true }()
				if tt.inRun != nil {
					tt.inRun()
				}
				return fn.On(types(about("Ana", 31, time.Hour)))(ctx, in)
			}
			go func() {
				defer func() { got <- recover() }()
				leaveAtOnce(t, llm.Stream(t.Context(), fn, run, "x"), tt.inLoop)
				panic("the loop ended")
			}()
			if v := <-got; v != tt.want || !ended {
				t.Errorf("%s: recovered %v; the run had ended: %t", name, v, ended)
			}
		})
	}
}

func TestCancelSkipsTheBacklog(t *testing.T) {
	fn := findPerson()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var kinds []llm.UpdateKind
	for u, err := range llm.Stream(ctx, fn, fn.On(types(about("Ana", 31, 0))), "x") {
		if kinds = append(kinds, u.Kind); err != nil && !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
		cancel()
	}
	if want := []llm.UpdateKind{llm.Partial, llm.Done}; !slices.Equal(kinds, want) {
		t.Errorf("got %v, want %v", kinds, want)
	}
}

func TestAnIdempotentExecutionOutlivesItsStream(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fn := findPerson()
		policy := idempotency.Policy[string]{Key: func(in string) string { return in }, TTL: time.Hour}
		exec := builder.New[person](fn.On(types(about("Ana", 31, time.Second)))).WithIdempotency(policy).MustBuild()
		joined := make(chan string)
		leaveAtOnce(t, llm.Stream(t.Context(), fn, exec.Do, "x"), func() {
			go func() { joined <- transcript(llm.Stream(t.Context(), fn, exec.Do, "x")) }()
			synctest.Wait()
		})
		if got := <-joined; got != "done {Ana 31}" {
			t.Errorf("the caller that joined got %q", got)
		}
	})
}
