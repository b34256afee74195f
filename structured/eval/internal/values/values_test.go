package values_test

import (
	"encoding/json"
	"fmt"
	"math"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/surecall/surecall/internal/typemodel"
	"github.com/surecall/surecall/structured/eval/internal/values"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type (
	Pet interface{ pet() }
	Cat struct{ Name string }
	Dog struct{ Name string }

	base struct{ Tags []string }
	node struct {
		base
		Next   *node          `json:"next,omitempty"`
		Scores map[string]int `json:"scores,omitempty"`
		ByID   map[uint]int   `json:"by_id,omitempty"`
		Pets   [1]Pet         `json:"pets,omitzero"`
		Any    any            `json:"any,omitempty"`
		hidden int
	}
)

func (Cat) pet() {}
func (Dog) pet() {}

func TestDiff(t *testing.T) {
	for _, test := range []struct {
		want, got any
		tolerance float64
		diff      string
	}{
		{node{Scores: map[string]int{}}, node{base: base{[]string{}}}, 0, "[]"},
		{node{Any: 3}, node{Any: 3.0}, 0, "[]"},
		{json.Number("1.50"), json.Number("15e-1"), 0, "[]"},
		{json.RawMessage(`{"a": 1.0, "b": 2}`), json.RawMessage(`{"b":2,"a":1}`), 0, "[]"},
		{json.RawMessage(`{`), json.RawMessage(`[`), 0, `[want "{", got "["]`},
		{[]int{100}, []int{101}, 1, "[]"},
		{uint(100), uint(102), 1, "[want 100, got 102]"},
		{node{Any: 1<<53 + 1}, node{Any: float64(1 << 53)}, 0, "[any: want 9007199254740993, got 9007199254740992]"},
		{1.0, math.NaN(), 5, "[want 1, got NaN]"},
		{node{hidden: 1}, node{}, 0, "[hidden: want 1, got 0]"},
		{node{base: base{[]string{"a"}}}, node{base: base{[]string{"a", "b"}}}, 0, `[Tags[1]: want nothing, got "b"]`},
		{node{Pets: [1]Pet{Cat{}}}, node{Pets: [1]Pet{Dog{}}}, 0, `[pets[0]: want values_test.Cat {"Name":""}, got values_test.Dog {"Name":""}]`},
		{map[netip.Addr]int{netip.MustParseAddr("1.2.3.4"): 1}, map[netip.Addr]int{netip.MustParseAddr("1.2.3.4"): 2}, 0, `[["1.2.3.4"]: want 1, got 2]`},
	} {
		if got := fmt.Sprint(values.Diff(test.want, test.got, test.tolerance)); got != test.diff {
			t.Errorf("got %s, want %s", got, test.diff)
		}
	}
}

func TestDiffAt(t *testing.T) {
	pets := typemodel.UnionSpec{Interface: reflect.TypeFor[Pet](), Variants: []reflect.Type{reflect.TypeFor[Cat](), reflect.TypeFor[Dog]()}}
	model, err := typemodel.New(reflect.TypeFor[node](), typemodel.Config{Unions: []typemodel.UnionSpec{pets}})
	if err != nil {
		t.Fatal(err)
	}
	want := node{base{[]string{"a", "b"}}, &node{}, map[string]int{"a.b": 1, "c": 0}, map[uint]int{7: 1}, [1]Pet{Cat{"Tom"}}, nil, 0}
	got := node{base{[]string{"a", "x"}}, nil, map[string]int{"a.b": 2}, map[uint]int{7: 1}, [1]Pet{Cat{"Tim"}}, nil, 1}
	for path, result := range map[string]string{
		"Tags[0]":        "[] <nil>",
		"by_id.7":        "[] <nil>",
		"Tags[*]":        `[Tags[1]: want "b", got "x"]`,
		`scores["a.b"]`:  "want 1, got 2",
		"scores.c":       "want 0, got nothing",
		"next.any":       "next: want {",
		"pets[0].Name":   `want "Tom", got "Tim"`,
		"Tags[2]":        "no such part",
		"scores.d":       "no such part",
		"by_id.8":        "no such part",
		"pets[*].Colour": "no such part",
		"Tags[":          "cannot read the path",
		`scores["\q"]`:   "invalid syntax",
	} {
		if text := fmt.Sprintln(values.DiffAt(model.Root(), &want, &got, []string{path}, 0)); !strings.Contains(text, result) {
			t.Errorf("%s: got %s, want %s", path, text, result)
		}
	}
	shown, err := values.ShowAt(model.Root(), &want, []string{"Tags[*]"})
	if diff := cmp.Diff([]string{`Tags[0] = "a"`, `Tags[1] = "b"`}, shown); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestACloneSharesNothingExported(t *testing.T) {
	fresh := func() node {
		return node{base{[]string{"a"}}, &node{}, map[string]int{"a": 1}, nil, [1]Pet{&Cat{}}, map[string]any{"k": []byte{1}}, 7}
	}
	original := fresh()
	clone, err := values.Clone(original)
	if err != nil || !reflect.DeepEqual(clone, original) {
		t.Fatalf("got %+v, %v", clone, err)
	}
	clone.Tags[0], clone.Next.hidden, clone.Scores["a"], clone.Pets[0].(*Cat).Name = "b", 1, 2, "Tom"
	clone.Any.(map[string]any)["k"].([]byte)[0] = 2
	if !reflect.DeepEqual(fresh(), original) {
		t.Errorf("the original is now %+v", original)
	}
	original.Next, original.Any = &original, &original
	if _, err := values.Clone(original); err == nil {
		t.Error("a cycle was cloned")
	}
}

func TestHash(t *testing.T) {
	distinct := func() []any {
		loop := &node{}
		loop.Next = loop
		return []any{
			nil, node{}, loop, node{hidden: 1}, node{Next: &node{hidden: 1}}, true, false, 1, "1", []byte("1"), []byte("2"),
			[]string{"ab", "c"}, []string{"a", "bc"}, [][]int{{1}, {}}, [][]int{{}, {1}}, Cat{}, Dog{},
			map[string]int{"a": 1, "b": 2, "c": 3}, map[string]int{"a": 2, "b": 1, "c": 3},
			time.Unix(1, 0).UTC(), time.Unix(2, 0).UTC(), struct{ at time.Time }{time.Unix(1, 0)},
		}
	}
	seen, again := map[string]int{}, distinct()
	for i, v := range distinct() {
		hash := values.Hash(v)
		if j, taken := seen[hash]; taken || hash != values.Hash(again[i]) {
			t.Errorf("value %d has an unstable hash, or that of value %d", i, j)
		}
		seen[hash] = i
	}
}
