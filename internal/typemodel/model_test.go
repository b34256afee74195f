package typemodel_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	tm "github.com/surecall/surecall/internal/typemodel"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func union[I any](variants ...I) tm.UnionSpec {
	spec := tm.UnionSpec{Interface: reflect.TypeFor[I]()}
	for _, v := range variants {
		spec.Variants = append(spec.Variants, reflect.TypeOf(v))
	}
	return spec
}

func root[T any](t *testing.T, unions ...tm.UnionSpec) *tm.Type {
	t.Helper()
	model, err := tm.New(reflect.TypeFor[T](), tm.Config{Unions: unions})
	if err != nil {
		t.Fatal(err)
	}
	return model.Root()
}

type colour string

func (*colour) Enum() []string { return []string{"red", "green"} }

func TestKinds(t *testing.T) {
	type all struct {
		Bool        bool
		Int         time.Duration
		Uint        uint8
		Float       float32
		String      colour
		Number      json.Number
		Time        time.Time
		Bytes       []byte
		Raw         json.RawMessage
		Any         any
		Unmarshaler big.Int
		Text        netip.Addr
		Pointer     *time.Time
		Slice       []int
		Array       [2]byte
		Map         map[slog.Level]int
		Struct      struct{}
		Union       fmt.Stringer
	}
	model := root[all](t, union[fmt.Stringer](time.Second))
	for i, f := range model.Fields {
		if want := tm.Kind(i + 1); f.Type.Kind != want {
			t.Errorf("%s has kind %d, want %d", f.Name, f.Type.Kind, want)
		}
	}
	if key := model.Field("Map").Type.Key; key.Kind != tm.Text {
		t.Errorf("an integer key with UnmarshalText has kind %d, want Text", key.Kind)
	}
}

func TestFields(t *testing.T) {
	type Place struct {
		City, Street string
		Floor        *int
	}
	type form struct {
		Name string `json:"name" alias:"full name, NAME" desc:" as signed "`
		ID   *int64 `json:"id,string"`
		List []int  `json:",omitempty,string"` //nolint:staticcheck // the option must be ignored, as encoding/json does
		Dash bool   `json:"-,omitzero"`        //nolint:staticcheck // this names the field "-"
		Gone func() `json:"-"`
		*Place
	}
	want := []tm.Field{
		{Name: "name", Aliases: []string{"full name", "NAME"}, Description: "as signed", Index: []int{0}, Required: true},
		{Name: "id", Index: []int{1}, Quoted: true},
		{Name: "List", Index: []int{2}},
		{Name: "-", Index: []int{3}},
		{Name: "City", Index: []int{5, 0}, Needs: []int{5}},
		{Name: "Street", Index: []int{5, 1}, Needs: []int{4}},
		{Name: "Floor", Index: []int{5, 2}, Needs: []int{4, 5}},
	}
	sameType := cmp.Comparer(func(_, _ *tm.Type) bool { return true })
	if diff := cmp.Diff(want, root[form](t).Fields, sameType); diff != "" {
		t.Errorf("fields (-want +got):\n%s", diff)
	}
}

// randomEmbedding makes a struct whose few names clash at many depths.
func randomEmbedding(r *rand.Rand, earlier []reflect.Type) reflect.Type {
	tags := []reflect.StructTag{"", "", `json:"A"`, `json:"B"`, `json:"-"`, `json:"it's"`, `json:"a b"`}
	var fields []reflect.StructField
	for _, i := range r.Perm(4)[:1+r.IntN(3)] {
		f := reflect.StructField{Name: string(rune('A' + i)), Type: reflect.TypeFor[int](), Tag: tags[r.IntN(len(tags))]}
		if len(earlier) > 0 && r.IntN(3) > 0 {
			f.Type, f.Anonymous = earlier[r.IntN(len(earlier))], true
			if r.IntN(4) > 0 {
				f.Tag = ""
			}
		}
		fields = append(fields, f)
	}
	return reflect.StructOf(fields)
}

func number(v reflect.Value, next *int64) {
	if v.Kind() == reflect.Int {
		*next++
		v.SetInt(*next)
		return
	}
	for _, field := range v.Fields() {
		number(field, next)
	}
}

func TestEmbeddingAgreesWithEncodingJSON(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		var types []reflect.Type
		for range 5 {
			types = append(types, randomEmbedding(r, types))
		}
		value := reflect.New(types[4]).Elem()
		number(value, new(int64))
		model, err := tm.New(value.Type(), tm.Config{})
		if err != nil {
			t.Fatal(err)
		}
		var members [][]byte
		for _, f := range model.Root().Fields {
			text, _ := json.Marshal(value.FieldByIndex(f.Index).Interface())
			members = append(members, fmt.Appendf(nil, "%q:%s", f.Name, text))
		}
		got := fmt.Sprintf("{%s}", bytes.Join(members, []byte(",")))
		if want, _ := json.Marshal(value.Interface()); got != string(want) {
			t.Fatalf("%s:\n got %s\nwant %s", value.Type(), got, want)
		}
	}
}

type Loop struct {
	*Loop
	Next []Loop
}

func TestRecursionIsACycle(t *testing.T) {
	if loop := root[Loop](t); len(loop.Fields) != 1 || loop.Fields[0].Type.Elem != loop {
		t.Errorf("fields = %+v, want only a list of the root", loop.Fields)
	}
}

func TestEnums(t *testing.T) {
	type enums struct {
		Declared colour
		Narrowed colour     `enum:"red"`
		Members  []*string  `enum:"a, b"`
		Int      int8       `enum:"-1,2"`
		Uint     uint       `enum:"1"`
		Bool     bool       `enum:"true"`
		Level    slog.Level `enum:"INFO,WARN"`
		Plain    []*string
	}
	var got [][]string
	for _, f := range root[enums](t).Fields {
		at := f.Type
		for at.Elem != nil {
			at = at.Elem
		}
		got = append(got, at.Enum)
	}
	want := [][]string{{"red", "green"}, {"red"}, {"a", "b"}, {"-1", "2"}, {"1"}, {"true"}, {"INFO", "WARN"}, nil}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("enums (-want +got):\n%s", diff)
	}
}

type (
	expr any
	leaf struct {
		Version int    `json:"v" enum:"1"`
		Op      string `json:"op" enum:"leaf"`
	}
	pair struct {
		Version int    `json:"v" enum:"1"`
		Op      string `json:"op" enum:"add,sub"`
		Args    []expr
	}
	page[T any] struct{ Item T }
)

func TestDiscriminator(t *testing.T) {
	// Starting at a variant, the union is met before the variant is complete.
	u := root[pair](t, union[expr](leaf{}), union[expr](leaf{}, &pair{})).Field("Args").Type.Elem
	if u.Discriminator != "op" || len(u.Variants) != 2 || u.Variants[1].Kind != tm.Pointer {
		t.Errorf("discriminator %q and %d variants, want op and a struct and a pointer", u.Discriminator, len(u.Variants))
	}
	if u := root[expr](t, union[expr](leaf{}, "")); u.Discriminator != "" {
		t.Errorf("discriminator = %q for a union with a string", u.Discriminator)
	}
}

func TestNameAndFold(t *testing.T) {
	if got := root[page[leaf]](t).Name(); got != "page" {
		t.Errorf("name = %q, want page", got)
	}
	if got := tm.Fold(" E-Mail_ÄDDRESS\u00a0C++"); got != "emailäddressc++" {
		t.Errorf("Fold = %q", got)
	}
}

type (
	plain    struct{ Next *plain }
	special  int
	fragile  struct{ n *int }
	hidden   struct{ n int }
	yes      struct{}
	asObject struct{}
)

func (*plain) UnmarshalJSON([]byte) error        { return nil }
func (*special) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, new(string)) }
func (*fragile) UnmarshalJSON([]byte) error      { return nil }
func (f fragile) MarshalJSON() ([]byte, error)   { return json.Marshal(*f.n) }
func (h *hidden) UnmarshalJSON([]byte) error     { h.n++; return nil }
func (*yes) UnmarshalJSON([]byte) error          { return nil }
func (yes) MarshalJSON() ([]byte, error)         { return []byte("true"), nil }
func (*asObject) UnmarshalJSON([]byte) error     { return nil }
func (asObject) MarshalJSON() ([]byte, error)    { return []byte(`{"a":1}`), nil }

func TestWrittenFormOfUnmarshalers(t *testing.T) {
	for model, want := range map[*tm.Type]tm.Kind{
		root[slog.Level](t): tm.String,
		root[big.Int](t):    tm.Number,
		root[yes](t):        tm.Bool,
		root[plain](t):      tm.Struct,
		root[special](t):    0,
		root[fragile](t):    0,
		root[hidden](t):     0,
		root[asObject](t):   0,
	} {
		var got tm.Kind
		if model.Written != nil {
			got = model.Written.Kind
		}
		if got != want {
			t.Errorf("%s is written as kind %d, want %d", model.Go, got, want)
		}
	}
}
