package parse_test

import (
	"encoding/json"
	"errors"
	"testing"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/structured/parse/testdata/types"
	"github.com/surecall/surecall/structured/shape"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var actions = shape.Union[types.Action](types.Search{}, types.Reply{}, &types.Transfer{})

func newParser[T any](t testing.TB, opts ...parse.Option) *parse.Parser[T] {
	t.Helper()
	p, err := parse.New[T](append(opts, actions)...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func asJSON(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// outcome is the value as JSON, or the kind and path of the refusal.
func outcome[T any](res parse.Result[T], err error) string {
	if refusal, ok := errors.AsType[*parse.Error](err); ok {
		if refusal.Path == "" {
			return string(refusal.Kind)
		}
		return string(refusal.Kind) + " at " + refusal.Path
	}
	if err != nil {
		return err.Error()
	}
	return asJSON(res.Value)
}

// outcomes checks pairs of a reply and its outcome.
func outcomes[T any](t *testing.T, p *parse.Parser[T], pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := outcome(p.Parse(pairs[i])); got != pairs[i+1] {
			t.Errorf("%.200q\n got %.200s\nwant %.200s", pairs[i], got, pairs[i+1])
		}
	}
}
