package shape_test

import (
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/structured/shape"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestOfNamesEveryProblem(t *testing.T) {
	type Plan struct {
		Steps []Action `json:"steps"`
		Done  chan int `json:"done"`
	}
	s, err := shape.Of[Plan]()
	for _, want := range []string{"Plan.steps[]: interface", "Plan.done: type chan int"} {
		if s != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Of = %v, %v; want an error with %q", s, err, want)
		}
	}
}

func TestUnionsAddUp(t *testing.T) {
	type Plan struct{ Steps []Action }
	s, err := shape.Of[Plan](shape.Union[Action](Search{}), nil, shape.Union[Action](&Reply{}))
	if err != nil {
		t.Fatal(err)
	}
	schema, err := s.StrictSchema()
	if err != nil || !strings.Contains(string(schema), `["search"]`) || !strings.Contains(string(schema), `["reply"]`) {
		t.Errorf("StrictSchema = %s, %v; want both variants", schema, err)
	}
}

func TestTheLongSpellingOfDesc(t *testing.T) {
	s, err := shape.Of[struct {
		Total int `json:"total" description:"in cents"`
	}]()
	if err != nil || !strings.Contains(s.OutputFormat(), "// in cents") {
		t.Errorf("got %v, %v", s, err)
	}
}
