package parse_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/structured/parse/testdata/types"
	"github.com/surecall/surecall/validate"
)

func TestErrorSaysWhereAndKeepsTheReply(t *testing.T) {
	const text = "Voilà:\n{\"parts\": [{},\n  {\"name\": \"é\", \"scores\": {\"secret\": \"private\"}}]}"
	_, err := newParser[form](t).Parse(text)
	want := &parse.Error{Kind: parse.Mismatch, Path: "parts[1].scores[*]", Offset: strings.Index(text, `"private`), Line: 3, Column: 38, Raw: text}
	if diff := cmp.Diff(error(want), err, cmpopts.IgnoreFields(*want, "Reason"), cmpopts.IgnoreUnexported(*want)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if report.ClassOf(err) != report.Parse || report.RawReplyOf(err) != text {
		t.Errorf("class %s, reply %q", report.ClassOf(err), report.RawReplyOf(err))
	}
}

func TestErrorTextHoldsNothingOfTheReply(t *testing.T) {
	p := newParser[kitchen](t)
	for _, text := range []string{
		`secret`, `{"secret"`, `{secret secret}`, `{"int":"secret"}`, `{"secret":{"secret":[secret"]}}`, `{"addr":"secret"}`,
		`{"time":"secret"}`, `{"by_id":{"secret":1}}`, `{"any":{"secret":1,"secret":2}}`, `{"action":{"type":"secret"}}`, `{"bytes":"secret"}`,
	} {
		if _, err := p.Parse(text); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: error %v", text, err)
		}
	}
	if _, err := p.Parse(`{"addr":"secret"}`); !strings.Contains(fmt.Sprint(errors.Unwrap(err)), "ParseAddr") {
		t.Errorf("the unmarshaler's error is lost from %v", err)
	}
}

func TestNewListsEveryMistake(t *testing.T) {
	_, err := parse.New[types.Receipt](parse.DecimalMark(';'), parse.MaxBytes(0), parse.MaxDepth(1e6), parse.Assert[string](),
		parse.Check(validate.Range(0, 1)), parse.RemoveInvalid[types.Receipt](), parse.Assert[float64](nil))
	for _, want := range []string{"DecimalMark", "MaxBytes", "MaxDepth", "Assert[string]", "Check[int]", "RemoveInvalid[types.Receipt]", "Assert[float64]"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("no %s in %v", want, err)
		}
	}
	if _, err := parse.New[chan int](); err == nil {
		t.Error("a channel is accepted")
	}
}

func TestLimits(t *testing.T) {
	nest := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	outcomes(t, newParser[any](t), nest(256), nest(256), nest(257), "limit", strings.Repeat(" ", 16<<20)+"1", "limit")
	outcomes(t, newParser[form](t, parse.MaxDepth(2), parse.MaxBytes(30)),
		`{"parts":[]}`, `{}`, `{"parts":[{}]}`, "limit", `{"count":1,"x":[[]]}`, "limit", `{"name":"a name that is too long"}`, "limit")
	outcomes(t, newParser[form](t), strings.Repeat("see [a, /* ", 1<<12), "limit")
}

func TestLongRepliesAreNotKeptByTheirStrings(t *testing.T) {
	text := `{"name":"short","x":"` + strings.Repeat("a", 1<<17) + `"}`
	res, err := newParser[form](t).Parse(text)
	offset := reflect.ValueOf(res.Value.Name).Pointer() - reflect.ValueOf(text).Pointer()
	if err != nil || res.Value.Name != "short" || offset < uintptr(len(text)) {
		t.Errorf("name %q, %d bytes into the reply; error %v", res.Value.Name, offset, err)
	}
}

func TestResultsAreIndependent(t *testing.T) {
	p := newParser[[]types.Ticket](t)
	reply := func(i int) string {
		return fmt.Sprintf(`[{"category":"other","priority":%d,"urgent":true,"summary":"a\n%[1]d","assignee":"b%[1]d","tags":["c%[1]d"]}]`, i)
	}
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			var kept []parse.Result[[]types.Ticket]
			for i := range 200 {
				_, _ = p.Parse(reply(i)[:i%100])
				res, _ := p.Parse(reply(i))
				kept = append(kept, res)
			}
			for i, res := range kept {
				if got := asJSON(res.Value); got != reply(i) {
					t.Errorf("result %d became %s", i, got)
				}
			}
		})
	}
	wg.Wait()
}

func TestATextTargetLosesOnlyItsByteOrderMark(t *testing.T) {
	const want = " \"Hi\" she said, \"bye\"\r\n"
	if res, err := newParser[string](t).Parse("\ufeff" + want); err != nil || res.Value != want {
		t.Errorf("got %q, %v", res.Value, err)
	}
}
