package typemodel_test

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"

	tm "github.com/surecall/surecall/internal/typemodel"
)

func problem[T any](unions ...tm.UnionSpec) error {
	_, err := tm.New(reflect.TypeFor[T](), tm.Config{Unions: unions})
	return err
}

// tagged reports on struct{ A T `tag`; B string `alias:"second"` }.
func tagged[T any](tag reflect.StructTag) error {
	_, err := tm.New(reflect.StructOf([]reflect.StructField{
		{Name: "A", Type: reflect.TypeFor[T](), Tag: tag},
		{Name: "B", Type: reflect.TypeFor[string](), Tag: `alias:"second"`},
	}), tm.Config{})
	return err
}

type (
	noMembers string
	counted   int
)

func (noMembers) Enum() []string { return nil }
func (counted) Enum() []string   { return []string{"one"} }

func TestProblemsNameTheirPath(t *testing.T) {
	type (
		pointer *pointer
		list    []list
		twin    leaf
		several struct {
			Items []map[string]struct{ Done chan int } `json:"items"`
			Hook  func()
		}
		unsettable struct{ *leaf }
	)
	for _, tc := range []struct {
		err  error
		want string
	}{
		{problem[several](), "several.items[][*].Done: type chan int has no JSON form"},
		{problem[several](), "several.Hook: type func() has no JSON form"},
		{problem[complex128](), "complex128 has no JSON form"},
		{problem[pointer](), "pointer has no JSON form"},
		{problem[map[float64]int](), "map key float64"},
		{problem[unsettable](), "unsettable.op: embedded pointer"},
		{tagged[sync.Mutex](""), ".A: struct sync.Mutex has no exported fields"},
		{tagged[fmt.Stringer](""), ".A: interface fmt.Stringer has no variants; list them with shape.Union"},
		{tagged[int](`alias:"b"`), `.A: alias "b" also names the field "B"`},
		{tagged[int](`alias:"SECOND"`), `.B: alias "second" also names the field "A"`},
		{tagged[int](`alias:"x,"`), ".A: the alias tag has an empty entry"},
		{tagged[string](`enum:""`), ".A: the enum tag has an empty entry"},
		{tagged[string](`enum:"a,a"`), `"a" is listed twice`},
		{tagged[colour](`enum:"blue"`), `"blue" is not one of`},
		{tagged[int8](`enum:"300"`), `"300" is no value of int8`},
		{tagged[uint](`enum:"01"`), `"01" is no value of uint`},
		{tagged[bool](`enum:"yes"`), `"yes" is no value of bool`},
		{tagged[float64](`enum:"1"`), "float64 cannot be an enum"},
		{tagged[list](`enum:"a"`), "list cannot be an enum"},
		{problem[noMembers](), "has no members"},
		{problem[counted](), "give it an UnmarshalText method"},
		{tagged[string](`desc:"say "hi"" enum:"a"`), ".A: malformed struct tag"},
		{tagged[string](`desc:"matches \d+"`), ".A: malformed struct tag"},
		{tagged[string](`json:"A",enum:"x"`), ".A: malformed struct tag"},
		{tagged[string](`json: "a"`), ".A: malformed struct tag"},
		{problem[leaf](union(leaf{})), "not an interface"},
		{problem[expr](union[expr]()), "no variants"},
		{problem[expr](union[expr](leaf{}, nil)), "variant 2 is nil"},
		{problem[expr](union[expr](leaf{}, leaf{})), "listed twice"},
		{problem[expr](union[expr](leaf{}, twin{})), "have the same literals"},
		{problem[expr](union[expr](new(expr))), "points to an interface"},
		{problem[expr](union[expr](several{})), "expr.(typemodel_test.several).Hook"},
	} {
		if tc.err == nil || !strings.Contains(tc.err.Error(), tc.want) {
			t.Errorf("error = %v\nwant one with %q", tc.err, tc.want)
		}
	}
	if err := tagged[string](`some other convention`); err != nil {
		t.Errorf("a tag that is none of ours: %v", err)
	}
}
