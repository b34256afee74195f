package structtag_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-playground/validator/v10"
	"go.uber.org/goleak"

	"github.com/surecall/surecall/adapters/structtag"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type line struct {
	Quantity int    `json:"quantity,omitempty" validate:"gte=0"`
	Code     string `validate:"omitempty,len=3|len=5"`
}

type audit struct {
	By string `json:"by" validate:"omitempty,email"`
}

type amount struct{ cents int }

func (a amount) ValidatorValue() any { return a.cents }

type order struct {
	audit
	Lines    []line            `json:"lines" validate:"dive"`
	Grid     [][]int           `json:"grid" validate:"dive,dive,lt=10"`
	ByName   map[string]line   `json:"by_name" validate:"dive,keys,max=30,endkeys"`
	Pages    []map[string]int  `json:"pages" validate:"dive,dive,lt=10"`
	Lists    map[string][]int  `json:"lists" validate:"dive,dive,lt=10"`
	Parent   *order            `json:"parent"`
	Hidden   int               `json:"-" validate:"lt=10"`
	Extra    any               `json:"extra" validate:"omitempty,dive,max=3"`
	From     time.Time         `json:"from"`
	To       time.Time         `json:"to" validate:"gtefield=From"`
	Why      string            `json:"why" validate:"required_if=Hidden 7"`
	Distinct []*line           `json:"distinct" validate:"unique=Code"`
	Amount   amount            `json:"amount" validate:"gte=0"`
	Skipped  map[string]broken `validate:"-"`
}

type broken struct {
	N int `validate:"no_such_rule"`
}

func reason[T any](t *testing.T, value T) string {
	t.Helper()
	v, err := structtag.New[T]()
	if err != nil {
		t.Fatal(err)
	}
	result := v.Validate(value)
	if result.ValidatorName() != "struct_tags" || v.Name() != "struct_tags" {
		t.Errorf("names = %q, %q, want struct_tags", result.ValidatorName(), v.Name())
	}
	return result.Reason()
}

func TestReasons(t *testing.T) {
	const secret = "a].Code[7].secret"
	bad := line{Quantity: -41}
	const negative, notApplied = `quantity: fails the rule "gte=0"`, "a tag cannot be applied to its field's value"
	for _, tc := range []struct{ name, got, want string }{
		{"valid", reason(t, order{}), ""},
		{"list member", reason(t, order{Lines: []line{{}, bad}}), "lines[1]." + negative},
		{"embedded", reason(t, order{audit: audit{secret}}), `by: fails the rule "email"`},
		{"alternatives", reason(t, line{Code: secret}), `Code: fails the rule "len=3|len=5"`},
		{"list of lists", reason(t, order{Grid: [][]int{{}, {1, 11}}}), `grid[1][1]: fails the rule "lt=10"`},
		{"map value", reason(t, order{ByName: map[string]line{secret: bad}}), "by_name[*]." + negative},
		{"map key", reason(t, order{ByName: map[string]line{secret + secret: {}}}), `by_name[*]: fails the rule "max=30"`},
		{"digits as a key", reason(t, order{Pages: []map[string]int{{"4111": 11}}}), `pages[0][*]: fails the rule "lt=10"`},
		{"list in a map", reason(t, order{Lists: map[string][]int{"1][2": {11}}}), `lists[*]: fails the rule "lt=10"`},
		{"map in an interface", reason(t, order{Extra: map[string]int{secret: 4}}), `extra[*]: fails the rule "max=3"`},
		{"recursion", reason(t, order{Parent: &order{Hidden: 10}}), `parent.Hidden: fails the rule "lt=10"`},
		{"other field", reason(t, order{From: time.Unix(0, 0)}), `to: fails the rule "gtefield=From"`},
		{"condition", reason(t, order{Hidden: 7}), `why: fails the rule "required_if=Hidden 7"`},
		{"valuer", reason(t, order{Amount: amount{-1}}), `amount: fails the rule "gte=0"`},
		{"root pointer", reason(t, &bad), negative},
		{"root list", reason(t, []*line{nil, &bad}), "[1]." + negative},
		{"root map", reason(t, map[string]line{secret: bad}), "[*]." + negative},
		{"root interface", reason[any](t, bad), negative},
		{"nil", reason[*line](t, nil), "the value is nil or not a struct"},
		{"bad tag behind an interface", reason[any](t, broken{}), notApplied},
		{"unsuited value in an interface", reason(t, order{Extra: secret}), notApplied},
	} {
		if tc.got != tc.want {
			t.Errorf("%s: reason = %q, want %q", tc.name, tc.got, tc.want)
		}
	}
}

func TestSameReasonWhateverTheMapOrder(t *testing.T) {
	v, err := structtag.New[order]()
	if err != nil {
		t.Fatal(err)
	}
	value := order{ByName: map[string]line{"a": {Quantity: -1}, "b": {Code: "x"}, "c": {Quantity: -2}}, Hidden: 10}
	var wg sync.WaitGroup
	for range 30 {
		wg.Go(func() {
			if got := v.Validate(value).Path(); got != "by_name[*].Code" {
				t.Errorf("path = %q, want by_name[*].Code", got)
			}
		})
	}
	wg.Wait()
}

func failure[T any](opts ...structtag.Option) error {
	_, err := structtag.New[T](opts...)
	return err
}

func TestBadTagsAreErrors(t *testing.T) {
	type tags struct {
		Parameter   *int           `validate:"omitempty,min=ten"`
		AfterFailed string         `validate:"required,max=x"`
		Alternative string         `validate:"len=0|len=x"`
		Unsuited    bool           `validate:"min=1"`
		NoList      string         `validate:"dive"`
		Member      []float64      `validate:"dive,oneof=1 2"`
		Key         map[int]string `validate:"dive,keys,lt=x,endkeys"`
		ListKeys    []string       `validate:"dive,keys,min=1,endkeys"`
		LoneEnd     []string       `validate:"dive,endkeys"`
		Sibling     string         `validate:"required_with=Unsuited Missing.Inner"`
		Pairs       string         `validate:"required_if=NoList"`
		Unique      []line         `validate:"unique=Missing"`
		Empty       string         `validate:"required,,email"`
		Deep        []map[string]*broken
	}
	err := failure[tags]()
	for _, field := range strings.Fields("Parameter AfterFailed Alternative Unsuited NoList Member Key ListKeys LoneEnd Sibling Pairs Unique Empty N") {
		if err == nil || !strings.Contains(err.Error(), "."+field+": ") {
			t.Errorf("the error does not name %s: %v", field, err)
		}
	}
}

func TestBadConfiguration(t *testing.T) {
	type nested []nested
	pass := func(validator.FieldLevel) bool { return true }
	for want, err := range map[string]error{
		"string holds no struct": failure[string](),
		"nested holds no struct": failure[nested](),
		"name is blank":          failure[line](structtag.WithName(" ")),
		`rule "dive"`:            failure[line](structtag.WithRule("dive", pass)),
		`rule "even"`:            failure[line](structtag.WithRule("even", nil)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one with %q", err, want)
		}
	}
}
