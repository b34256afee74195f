package eval

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/surecall/surecall/internal/typemodel"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/eval/internal/values"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/validate"
)

// Case is an input, and what should come of it.
type Case[In, T any] struct {
	Name        string
	Description string
	Tags        []string
	Input       In
	Expect      Expect[T]
	// Reply is the model's reply when the suite has no Models.
	Reply *llm.Reply

	source   string // file and line
	ruledOut bool   // Reply was captured because a rule turned its value down
}

// Clean is the [Expect.Outcome] of a value that nothing has flagged.
const Clean report.Class = "clean"

// Expect says what a case must give. At least one field must be set. Without
// Outcome or Rule there must be a value, and a flag on it is a soft failure.
type Expect[T any] struct {
	// Value is compared with the result by go-cmp. Nil and empty are alike.
	Value *T
	// Fields limits the comparison to paths such as "total", "items[0].name" or
	// "items[*].price", in JSON's names. A list on a path must match in length.
	Fields []string
	// Tolerance is how far each number may be from the one in Value.
	Tolerance float64

	// Outcome is [Clean], [report.Review] for a flagged value, or the class of a
	// failure, such as [report.Refusal].
	Outcome report.Class
	// Rule names the pipeline's assertion, check or evidence that must fail.
	Rule string

	// Assert must accept the value. Check should: its failures are soft.
	Assert, Check []validate.Validator[T]
	// MaxLatency is the longest that the execution may take, with its retries.
	// Going past ReviewLatency is a soft failure.
	MaxLatency, ReviewLatency time.Duration
}

func (e *Expect[T]) judgesValue() bool { return e.Value != nil || len(e.Assert)+len(e.Check) > 0 }

func (e *Expect[T]) wantsFailure() bool {
	return e.Outcome != "" && e.Outcome != Clean && e.Outcome != report.Review
}

// mistake returns the first thing wrong with e, and the key that it has in a file.
func (e *Expect[T]) mistake(t *typemodel.Type) (key string, err error) {
	switch {
	case len(e.Fields) > 0 && e.Value == nil:
		return "fields", errors.New("the fields have no value to come from")
	case e.Tolerance != 0 && e.Value == nil:
		return "tolerance", errors.New("a tolerance needs a value or fields")
	case !(e.Tolerance >= 0) || math.IsInf(e.Tolerance, 0):
		return "tolerance", errors.New("the tolerance must be finite and not negative")
	case e.MaxLatency < 0:
		return "max_latency", errors.New("a latency cannot be negative")
	case e.ReviewLatency < 0:
		return "review_latency", errors.New("a latency cannot be negative")
	case e.wantsFailure() && e.judgesValue():
		return "outcome", fmt.Errorf("the outcome %s has no value to compare or check", e.Outcome)
	case e.Outcome == Clean && e.Rule != "":
		return "rule", errors.New("no rule fails on a clean value")
	case slices.Contains(e.Assert, nil) || slices.Contains(e.Check, nil):
		return "", errors.New("a validator is nil")
	case !e.judgesValue() && e.Outcome == "" && e.Rule == "" && e.MaxLatency == 0 && e.ReviewLatency == 0:
		return "", errors.New("nothing is expected; give a value, fields, an outcome, a rule, an assertion or a latency")
	}
	if len(e.Fields) > 0 {
		_, err = values.ShowAt(t, e.Value, e.Fields)
	}
	return "fields", err
}

// describe puts e in words.
func (e *Expect[T]) describe(t *typemodel.Type) string {
	var parts []string
	add := func(on bool, format string, args ...any) {
		if on {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(e.Outcome != "", "outcome %s", e.Outcome)
	add(e.Rule != "", "rule %s fails", e.Rule)
	if e.Value != nil {
		shown, _ := values.ShowAt(t, e.Value, e.Fields) // mistake has checked the paths
		parts = append(parts, shown...)
	}
	add(e.Tolerance > 0, "within %v", e.Tolerance)
	add(len(e.Assert) > 0, "assert %s", names(e.Assert))
	add(len(e.Check) > 0, "check %s", names(e.Check))
	add(e.MaxLatency > 0, "at most %v", e.MaxLatency)
	add(e.ReviewLatency > 0, "review past %v", e.ReviewLatency)
	return strings.Join(parts, "; ")
}

func names[T any](validators []validate.Validator[T]) string {
	list := make([]string, len(validators))
	for i, v := range validators {
		list[i] = v.Name()
	}
	return strings.Join(list, ", ")
}
