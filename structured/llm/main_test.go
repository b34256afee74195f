package llm_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/validate"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type person struct {
	Name string `json:"name"`
	Age  int    `json:"age"`
}

var ana = person{"Ana", 31}

// Replies about a person.
const (
	good     = `{"name": "Ana", "age": 31}`
	vague    = `{"name": "Ana", "age": "about 31"}`
	ageless  = `{"name": "Ana"}`
	negative = `{"name": "Ana", "age": -1}`
	declined = `{"cannot_answer": "no idea"}`
)

func findPerson(opts ...llm.Option) *llm.Function[string, person] {
	born := parse.Assert(validate.New("born", func(p person) bool { return p.Age >= 0 }, "age is negative"))
	return llm.Must(llm.New[person, string]("find_person", "Who? {{.}}", append(opts, born)...))
}

// model is a client with scripted replies, which fails when they run out.
type model struct {
	mu       sync.Mutex
	replies  []llm.Reply
	requests []llm.Request
}

func says(texts ...string) *model {
	m := &model{}
	for _, text := range texts {
		m.replies = append(m.replies, llm.Reply{Text: text, Stop: llm.StopComplete, Model: "m", Usage: report.Usage{InputTokens: 10, OutputTokens: 1}})
	}
	return m
}

func (m *model) Complete(_ context.Context, req llm.Request) (llm.Reply, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.requests = append(m.requests, req); len(m.requests) > len(m.replies) {
		return llm.Reply{}, errors.New("the script has ended")
	}
	return m.replies[len(m.requests)-1], nil
}

// turns returns the number of messages in each request: 1 is a fresh ask, and 3
// an ask with feedback.
func (m *model) turns() (counts []int) {
	for _, req := range m.requests {
		counts = append(counts, len(req.Messages))
	}
	return counts
}

type clientFunc func(context.Context, llm.Request) (llm.Reply, error)

func (f clientFunc) Complete(ctx context.Context, req llm.Request) (llm.Reply, error) {
	return f(ctx, req)
}

func retrying[In, T any](op func(context.Context, In) (T, error), retries int) builder.Builder[In, T] {
	return builder.New[T](op).WithRetry(retry.Policy{Retries: retries, Backoff: retry.Constant(0)})
}
