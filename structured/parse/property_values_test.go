package parse_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"strings"
	"time"

	"github.com/surecall/surecall/structured/parse/testdata/types"
)

// propRand makes random types and values.
type propRand struct{ *rand.Rand }

func propPick[T any](r propRand, from ...T) T { return from[r.IntN(len(from))] }

func (r propRand) oneIn(n int) bool { return r.IntN(n) == 0 }

var propLeaves = []any{
	false, "", "", 0, int8(0), int64(0), uint16(0), uint64(0), float32(0), 0.0, 0.0, json.Number(""), time.Time{},
	[]byte{}, json.RawMessage{}, netip.Addr{}, types.Category(""), types.Tree{},
}

func (r propRand) anyType(depth int) reflect.Type {
	if depth == 0 || r.oneIn(2) {
		if r.oneIn(8) {
			return propPick(r, reflect.TypeFor[any](), reflect.TypeFor[types.Action](), reflect.TypeFor[types.Figure]())
		}
		return reflect.TypeOf(propPick(r, propLeaves...))
	}
	switch elem := r.anyType(depth - 1); r.IntN(7) {
	case 0, 1:
		return reflect.SliceOf(elem)
	case 2:
		return reflect.ArrayOf(r.IntN(3), elem)
	case 3:
		return reflect.MapOf(reflect.TypeOf(propPick[any](r, "", "", 0, types.Category(""), netip.Addr{})), elem)
	case 4:
		return reflect.PointerTo(elem)
	}
	return r.structType(depth - 1)
}

// structType has at least one required field.
func (r propRand) structType(depth int) reflect.Type {
	names := []string{"id", "unit_price", "firstName", "note", "größe", "x", "is_open", "line items", "count"}
	fields := []reflect.StructField{{Name: "Key", Type: reflect.TypeFor[string](), Tag: `json:"key"`}}
	for i, n := range r.Perm(len(names))[:r.IntN(6)] {
		t, options := r.anyType(depth), propPick(r, "", "", "", ",omitzero", ",omitempty", ",string")
		// encoding/json would write an absent struct or array as one full of zeros.
		if options == ",omitempty" && (t.Kind() == reflect.Struct || t.Kind() == reflect.Array) {
			options = ",omitzero"
		}
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", i), Type: t, Tag: reflect.StructTag(`json:"` + names[n] + options + `"`)})
	}
	if r.oneIn(6) {
		fields = append(fields, reflect.StructField{Name: "Payer", Anonymous: true, Type: reflect.TypeOf(propPick[any](r, types.Payer{}, &types.Payer{}))})
	}
	r.Shuffle(len(fields), reflect.Swapper(fields))
	return reflect.StructOf(fields)
}

// text is full of what the finder and the scanner look for.
func (r propRand) text() string {
	var b strings.Builder
	for range r.IntN(4) {
		b.WriteString(propPick(r, "pear", "plum", "Oslo", " ", "é", "小林", "😀", `"`, "'", `\`, "\n", "\t", "\x00", "“", "”", "，",
			"{", "}", "[", "]", ",", ":", "//", "/*", "#", "...", "```", "<think>", "</think>", "null", "12", "1,234", `{"key":"x"}`))
	}
	return b.String()
}

func (r propRand) float() float64 {
	return propPick(r, 0, 1.234, -0.5, 1e21, 5e-324, float64(r.IntN(2000)), float64(r.IntN(1e6))/100, r.NormFloat64(), math.Exp(r.NormFloat64()*20))
}

// fill gives v a random value that survives encoding/json.
func (r propRand) fill(v reflect.Value, depth int) {
	if special := r.special(v.Type(), depth); special != nil {
		v.Set(reflect.ValueOf(special))
		return
	}
	switch t := v.Type(); {
	case t.Kind() == reflect.Bool:
		v.SetBool(r.oneIn(2))
	case v.CanInt():
		v.SetInt(int64(r.Uint64()) >> r.IntN(64))
	case v.CanUint():
		v.SetUint(r.Uint64() >> r.IntN(64))
	case v.CanFloat():
		v.SetFloat(min(r.float(), math.MaxFloat32))
	case t.Kind() == reflect.String:
		v.SetString(r.text())
	case t.Kind() == reflect.Pointer && !r.oneIn(3):
		target := r.value(t.Elem(), depth)
		if text, _ := json.Marshal(target.Interface()); string(text) != "null" {
			v.Set(target.Addr())
		}
	case t.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			r.fill(field, depth-1)
		}
	case t.Kind() == reflect.Array:
		for i := range v.Len() {
			r.fill(v.Index(i), depth-1)
		}
	case depth <= 0 || r.oneIn(8):
	case t.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(t, 0, 0))
		for range r.IntN(4) {
			v.Set(reflect.Append(v, r.value(t.Elem(), depth-1)))
		}
	case t.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range r.IntN(4) {
			v.SetMapIndex(r.value(t.Key(), 0), r.value(t.Elem(), depth-1))
		}
	}
}

func (r propRand) value(t reflect.Type, depth int) reflect.Value {
	v := reflect.New(t).Elem()
	r.fill(v, depth)
	return v
}

// special returns a value of a type that has rules of its own, or nil.
func (r propRand) special(t reflect.Type, depth int) any {
	some := func(examples ...any) any {
		return r.value(reflect.TypeOf(propPick(r, examples...)), depth-1).Interface()
	}
	switch t {
	case reflect.TypeFor[json.Number]():
		return propPick[json.Number](r, "0", "-1.50", "1e400", "12345678901234567890123")
	case reflect.TypeFor[json.RawMessage]():
		return json.RawMessage(propPick(r, `1.0`, `"x"`, `{"a":[true,null]}`, `[]`))
	case reflect.TypeFor[time.Time]():
		return time.Unix(r.Int64N(4e9), r.Int64N(2)*r.Int64N(1e9)).In(time.FixedZone("", 1800*(r.IntN(40)-20)))
	case reflect.TypeFor[netip.Addr]():
		return netip.AddrFrom4([4]byte{10, 0, 0, byte(r.IntN(256))})
	case reflect.TypeFor[types.Category]():
		return types.Category(propPick(r, types.Category("").Enum()...))
	case reflect.TypeFor[types.Action]():
		return propPick[any](r, types.Search{Type: "search", Query: r.text()}, types.Reply{Type: "reply", Text: r.text()},
			types.Transfer{Type: "transfer", Account: r.text(), Amount: r.float()})
	case reflect.TypeFor[types.Figure]():
		return some(types.Circle{}, types.Square{})
	case reflect.TypeFor[any]():
		if r.oneIn(3) {
			return propPick[any](r, nil, []any{some(0.0, ""), nil}, map[string]any{r.text(): some(false, "")})
		}
		return some(false, 0.0, "")
	}
	return nil
}
