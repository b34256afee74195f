package llm_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/structured/shape"
	"github.com/surecall/surecall/validate"
)

func noFixup(t *testing.T) llm.Option {
	return llm.WithFixup(1, func(_ context.Context, u llm.Unreadable) (string, error) {
		t.Errorf("the fixup ran on %s", u.Reply)
		return "", errors.New("no")
	})
}

func TestAGapInAnyWordsIsAskedAfresh(t *testing.T) {
	for _, age := range []string{`"[illegible]"`, `"unavailable"`, `"cannot be determined"`, `"N/A (torn)"`, `"XX"`, `"unbekannt"`, `undefined`, ``} {
		synctest.Test(t, func(t *testing.T) {
			m := says(`{"name": "Ana", "age": ` + age + `}`)
			_, err := retrying(findPerson(noFixup(t)).On(m), 1).MustBuild().Do(t.Context(), "x")
			if turns := m.turns(); err == nil || len(turns) != 2 || turns[1] != turns[0] {
				t.Errorf("age %s: got %v after asks of %v turns", age, err, turns)
			}
		})
	}
	for _, reply := range []string{"N/A", "The age is torn off.", `{"note": "x", "surecall_answer": {"name": "Ana"}}`} {
		if _, err := findPerson(noFixup(t)).On(says(reply))(t.Context(), "x"); report.ClassOf(err) != report.Parse {
			t.Errorf("%s: got %v", reply, err)
		}
	}
}

type (
	deed interface{}
	pay  struct {
		Kind   string `json:"kind" enum:"pay"`
		Amount int    `json:"amount"`
		To     string `json:"to"`
	}
	wait struct {
		Kind string `json:"kind" enum:"wait"`
	}
)

func TestAGapInAVariantStopsTheFixup(t *testing.T) {
	f := llm.Must(llm.New[deed, string]("act", "{{.}}", shape.Union[deed](pay{}, wait{}), noFixup(t)))
	if _, err := f.On(says(`{"kind": "pay", "amount": "about 5"}`))(t.Context(), "x"); report.ClassOf(err) != report.Parse {
		t.Errorf("got %v", err)
	}
}

type rejectedJSONError string

func (rejectedJSONError) Error() string              { return "the provider rejected the JSON" }
func (rejectedJSONError) FailureClass() report.Class { return report.Parse }
func (e rejectedJSONError) RawReply() string         { return string(e) }

func TestAReplyThatTheProviderRejectedIsStillRead(t *testing.T) {
	for reply, want := range map[string]struct {
		class             report.Class
		asks, turnsOfLast int
	}{
		`{"cannot_answer": "torn"}`:    {report.Refusal, 1, 1},
		`{"name": "Ana"}`:              {report.Parse, 2, 1},
		`{"name": "Ana", "age": 31,,}`: {report.Parse, 2, 3},
	} {
		synctest.Test(t, func(t *testing.T) {
			asks, turns := 0, 0
			client := clientFunc(func(_ context.Context, req llm.Request) (llm.Reply, error) {
				asks, turns = asks+1, len(req.Messages)
				return llm.Reply{}, rejectedJSONError(reply)
			})
			_, err := retrying(llm.Must(llm.New[person, string]("find", "{{.}}")).On(client), 1).MustBuild().Do(t.Context(), "x")
			if report.ClassOf(err) != want.class || asks != want.asks || turns != want.turnsOfLast {
				t.Errorf("%s: got %v after %d asks, the last of %d turns", reply, err, asks, turns)
			}
		})
	}
}

func TestATextLosesOnlyReasoning(t *testing.T) {
	f := llm.Must(llm.New[string, string]("write", "{{.}}"))
	for _, tc := range [][2]string{
		{"Strip all up to </think> first."},
		{"Close it:\n```xml\n</think>\n```\nDone."},
		{"<analysis>Sales fell.</analysis><advice>Sell.</advice>"},
		{"<think>hm</think>\n<analysis>Sales fell.</analysis>", "<analysis>Sales fell.</analysis>"},
		{"hm </think>\nSell.", "Sell."},
		{`{"surecall_answer": "hi", "cannot_answer": null}`, "hi"},
	} {
		reply, want := tc[0], tc[1]
		if want == "" {
			want = reply
		}
		if got, err := f.On(says(reply))(t.Context(), "x"); got != want {
			t.Errorf("%q gave %q, %v", reply, got, err)
		}
	}
}

func TestDoubtfulEndsAreNoValues(t *testing.T) {
	cut := clientFunc(func(context.Context, llm.Request) (llm.Reply, error) {
		return llm.Reply{Text: `{"surecall_answer": 12`}, nil
	})
	if n, err := llm.Must(llm.New[int, string]("count", "{{.}}")).On(cut)(t.Context(), "x"); report.ClassOf(err) != report.Parse {
		t.Errorf("a wrapper that was cut gave %d, %v", n, err)
	}
	if p, err := findPerson().On(says(`{"name": "", "age": 0, "cannot answer": "blurry"}`))(t.Context(), "x"); report.ClassOf(err) != report.Refusal {
		t.Errorf("a decline beside an answer gave %v, %v", p, err)
	}
}

type timedReply struct {
	text  string
	takes time.Duration
}

// timedModel writes each reply at once, and ends it later.
type timedModel struct {
	llm.Client
	replies chan timedReply
}

func (m timedModel) Stream(ctx context.Context, _ llm.Request, emit func(string)) (llm.Reply, error) {
	r := <-m.replies
	emit(r.text)
	return llm.Reply{Text: r.text, Stop: llm.StopComplete}, pause(ctx, r.takes)
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}

func TestAHedgeThatWinsDuringEvidenceRestartsTheStream(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := timedModel{replies: make(chan timedReply, 3)}
		for _, r := range []timedReply{{"A", 2200 * time.Millisecond}, {"B", 500 * time.Millisecond}, {"Z", time.Hour}} {
			m.replies <- r
		}
		f := llm.Must(llm.New[string, string]("write", "{{.}}"))
		slow := validate.NewEvidence("slow", func(ctx context.Context, _, _ string) error { return pause(ctx, time.Second) })
		exec := builder.New[string](f.On(m)).WithHedge(hedge.Policy{Delay: time.Second, Hedges: 2}).WithEvidence(slow).MustBuild()
		var shown, result string
		for u, err := range llm.Stream(t.Context(), f, exec.Do, "x") {
			if err != nil {
				t.Error(err)
			}
			if result = u.Result; u.Kind != llm.Done {
				shown = u.Partial.SoFar
			}
		}
		if result != "B" || shown != "" && shown != result {
			t.Errorf("showed %q, and ended with %q", shown, result)
		}
	})
}
