package eval

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/structured/shape"
	"github.com/surecall/surecall/validate"
)

// Suite is a function, its cases and the models to try them on. It needs
// Function, and Dir or Cases.
type Suite[In, T any] struct {
	Function *llm.Function[In, T]
	// Pipeline puts Function on the given client, under the policies and rules
	// that it has in production. The default is Function alone. It is called for
	// each trial, so that no breaker or idempotency key links one to another.
	// Only the given client is recorded and replayed.
	Pipeline func(llm.Client) builder.Builder[In, T]
	// Models are the clients to compare. Without any, each case is answered by
	// its own Reply.
	Models []Model

	// Dir holds case files, ending in .yaml or .yml, at any depth.
	Dir   string
	Cases []Case[In, T]
	// Validators are those that case files can name under assert and check.
	Validators []validate.Validator[T]
	// InputUnions holds a [shape.Union] for each interface in In.
	InputUnions []shape.Option
	// CmpOptions join each comparison of values.
	CmpOptions []cmp.Option

	// Include and Exclude select cases. An entry is "tag:" and a tag, or a
	// regular expression for the name. Each entry of Include must match a case.
	Include, Exclude []string
	// Parallel is how many cases run at once. The default is 4.
	Parallel int
	// Repeats is the number of trials for each case and model. The default is 1.
	Repeats int
	// MinPassRate is the share of those trials that must pass. The default is 1.
	MinPassRate float64
	// FailOnReview makes soft failures fail.
	FailOnReview bool

	// Recordings is a folder of the models' replies. With it, no model is asked
	// unless Record says so.
	Recordings string
	Record     RecordMode

	// Progress, if set, gets a line as each case ends.
	Progress io.Writer
	// Out, if set, is the folder for [Result.Save].
	Out string
}

// Model is a client under the name that it has in results and recordings.
type Model struct {
	Name string
	// Client may be nil while its replies are only replayed.
	Client llm.Client
	// ReportOnly marks a model that is on trial: its failures are shown, but only
	// a stale recording fails the run.
	ReportOnly bool
}

// RecordMode says which recordings a run makes anew.
type RecordMode string

// The modes. They are strings so that a flag or a variable can supply one.
const (
	// RecordNone only replays.
	RecordNone RecordMode = ""
	// RecordStale asks where a recording is stale or missing, or where its case
	// fails because the provider gave no reply.
	RecordStale RecordMode = "stale"
	// RecordAll asks for every selected case.
	RecordAll RecordMode = "all"
)

// checkTypes finds the mistakes that would get in the way of loading.
func (s *Suite[In, T]) checkTypes() error {
	if s.Function == nil {
		return errors.New("Suite.Function is nil")
	}
	seen := map[string]bool{}
	for _, v := range s.Validators {
		if v == nil || seen[v.Name()] {
			return errors.New("Suite.Validators holds a nil validator, or two of one name")
		}
		seen[v.Name()] = true
	}
	return nil
}

// check reports every mistake in the settings of a run.
func (s *Suite[In, T]) check() error {
	var problems []error
	unless := func(ok bool, format string, args ...any) {
		if !ok {
			problems = append(problems, fmt.Errorf("eval: "+format, args...))
		}
	}
	unless(s.Dir != "" || len(s.Cases) > 0, "there are no cases; set Dir or Cases")
	unless(s.Parallel >= 0, "Parallel is negative")
	unless(s.Repeats >= 0, "Repeats is negative")
	unless(s.MinPassRate >= 0 && s.MinPassRate <= 1, "MinPassRate must be from 0 to 1")
	unless(slices.Contains([]RecordMode{RecordNone, RecordStale, RecordAll}, s.Record), `Record is %q; want "", "stale" or "all"`, s.Record)
	unless(s.Record == RecordNone || s.Recordings != "", "Record needs a folder in Recordings")
	unless(s.Recordings == "" || len(s.Models) > 0, "Recordings needs Models; while replaying, a name is enough")
	seen := map[string]bool{}
	for i, m := range s.Models {
		unless(strings.TrimSpace(m.Name) != "" && !seen[m.Name], "Models[%d] needs a name of its own", i)
		client := reflect.ValueOf(m.Client)
		hasClient := client.IsValid() && (client.Kind() != reflect.Pointer || !client.IsNil())
		unless(hasClient || s.Recordings != "" && s.Record == RecordNone, "Models[%d] has no Client", i)
		seen[m.Name] = true
	}
	return errors.Join(problems...)
}

func (s *Suite[In, T]) executor(client llm.Client) (*builder.Executor[In, T], error) {
	if s.Pipeline == nil {
		return builder.New[T](s.Function.On(client)).Named(s.Function.Name()).Build()
	}
	return s.Pipeline(client).Build()
}
