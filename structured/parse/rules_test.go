package parse_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/structured/parse/testdata/types"
	"github.com/surecall/surecall/validate"
)

type (
	amount int
	line   struct {
		Amount amount  `json:"amount"`
		Tip    amount  `json:"tip,omitempty"`
		Extras []*line `json:"extras,omitempty"`
	}
	ledger struct {
		Lines  []line          `json:"lines,omitempty"`
		ByName map[string]line `json:"by_name,omitempty"`
		Pair   *[2]amount      `json:"pair,omitempty"`
		Action types.Action    `json:"action,omitempty"`
	}
)

var (
	positive = parse.Assert(validate.New("positive", func(a amount) bool { return a > 0 }, "is not positive"))
	small    = parse.Check(validate.New("small", func(a amount) bool { return a < 100 }, "is large"))
	funded   = parse.Assert(validate.Field("amount", func(t types.Transfer) float64 { return t.Amount }, validate.Range(1.0, 9)))
)

func TestFailedAssertionKeepsNameAndPath(t *testing.T) {
	p := newParser[ledger](t, positive, funded)
	for text, want := range map[string]string{
		`{"lines":[{"amount":1},{"amount":0}]}`:                  "positive lines[1].amount",
		`{"lines":[{"amount":1,"extras":[null,{"amount":-1}]}]}`: "positive lines[0].extras[1].amount",
		`{"by_name":{"secret":{"amount":1,"tip":-1}}}`:           "positive by_name[*].tip",
		`{"pair":[1,0]}`: "positive pair[1]",
		`{"action":{"type":"transfer","account":"a","amount":10}}`: "range action.amount",
	} {
		_, err := p.Parse(text)
		failed, ok := errors.AsType[*validate.FailedError](err)
		if !ok || failed.ValidatorName+" "+failed.Path != want || report.ClassOf(err) != report.Validation || report.RawReplyOf(err) != text {
			t.Errorf("%s: error %v, want %s", text, err, want)
		}
		if result := p.Validate(text); result.ValidatorName()+" "+result.Path() != want {
			t.Errorf("%s: Validate gives %v, want %s", text, result, want)
		}
	}
	// Neither a draft nor the zero of an absent field is judged.
	outcomes(t, p, `{"lines":[{"amount":0}]}</think>{"lines":[{"amount":1}]}`, `{"lines":[{"amount":1}]}`)
}

func flagPaths(flags []validate.Result) (paths []string) {
	for _, flag := range flags {
		paths = append(paths, flag.ValidatorName()+" "+flag.Path())
	}
	return paths
}

func TestRemovalIsListedAndFlagged(t *testing.T) {
	p := newParser[ledger](t, positive, small, parse.RemoveInvalid[line]())
	const text = `{"lines":[{"amount":500,"tip":-1},{"amount":100,"extras":[{"amount":0},{"amount":2}]}],` +
		`"by_name":{"b":{"amount":0},"a":{"amount":3}}}`
	res, err := p.Parse(text)
	if got, want := outcome(res, err), `{"lines":[{"amount":100,"extras":[{"amount":2}]}],"by_name":{"a":{"amount":3}}}`; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	var removed []string
	for _, r := range res.Removed {
		removed = append(removed, fmt.Sprint(r.Path, " ", r.Key, " ", asJSON(r.Value), " ", r.Cause.ValidatorName()))
	}
	want := []string{
		`lines[0] <nil> {"amount":500,"tip":-1} positive`, `lines[1].extras[0] <nil> {"amount":0} positive`, `by_name[*] b {"amount":0} positive`,
		"positive lines[0].tip", "small lines[1].amount", "positive lines[1].extras[0].amount", "positive by_name[*].amount",
	}
	if diff := cmp.Diff(want, append(removed, flagPaths(res.Flags)...)); diff != "" || !res.NeedsReview() {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if p.Validate(text).Valid() {
		t.Error("text that holds invalid members is valid")
	}
	outcomes(t, p, `{"lines":[{"amount":"many"}]}`, "mismatch at lines[0].amount")
}

func TestRulesReachMapKeysInOrder(t *testing.T) {
	res, err := newParser[map[amount]bool](t, positive, parse.RemoveInvalid[bool]()).Parse(`{"0":true,"1":true,"-10":true}`)
	if err != nil || asJSON(res.Value) != `{"1":true}` || len(res.Removed) != 2 || res.Removed[0].Key != amount(-10) {
		t.Errorf("got %+v, %v", res, err)
	}
}

func TestParserAsStageAndValidator(t *testing.T) {
	p := newParser[line](t, small)
	value, err := p.Do(t.Context(), `{"amount":100}`)
	review, exact := err.(*validate.ReviewError)
	if !exact || value.Amount != 100 || !cmp.Equal(review.Value, value) || !cmp.Equal(flagPaths(review.Flags), []string{"small amount"}) {
		t.Errorf("got %v, %#v", value, err)
	}
	if value, err := p.Do(t.Context(), `{"amount":1}`); err != nil || value.Amount != 1 {
		t.Errorf("got %v, %v", value, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.Do(ctx, `{"amount":1}`); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancellation, error %v", err)
	}
	var v validate.Validator[string] = p
	if flagged, broken := v.Validate(`{"amount":100}`), v.Validate(`{}`); !flagged.Valid() || broken.Valid() || broken.ValidatorName() != v.Name() {
		t.Errorf("got %v and %v", flagged, broken)
	}
}
