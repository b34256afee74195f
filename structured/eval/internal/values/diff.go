package values

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"strconv"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Difference is one place at which two values differ.
type Difference struct {
	Path, Want, Got string
	// Place is Path without the keys of maps, which are data.
	Place string
}

func (d Difference) String() string {
	return strings.TrimPrefix(fmt.Sprintf("%s: want %s, got %s", d.Path, d.Want, d.Got), ": ")
}

// Diff compares want and got with go-cmp, unexported fields too. Nil and empty
// are alike, numbers are equal within tolerance, and raw JSON by its meaning.
func Diff(want, got any, tolerance float64, opts ...cmp.Option) []Difference {
	return diff("", want, got, options(tolerance, opts))
}

func diff(path string, want, got any, opts cmp.Options) []Difference {
	r := reporter{prefix: path}
	cmp.Equal(want, got, opts, cmp.Reporter(&r))
	return r.found
}

var standard = cmp.Options{
	cmp.Exporter(func(reflect.Type) bool { return true }),
	cmp.FilterPath(func(p cmp.Path) bool {
		x, y := p.Last().Values()
		return isEmpty(x) && isEmpty(y)
	}, cmp.Ignore()),
	cmpopts.AcyclicTransformer("JSON", func(raw json.RawMessage) (value any) {
		decoder := json.NewDecoder(bytes.NewReader(raw))
		if decoder.UseNumber(); decoder.Decode(&value) != nil {
			return string(raw)
		}
		return value
	}),
}

// AnyCollection makes a []string in an interface equal to the []any that a file
// gives for it, and likewise a map. A template cannot tell them apart.
var AnyCollection = cmp.FilterValues(func(x, y any) bool {
	a, b := reflect.TypeOf(x), reflect.TypeOf(y)
	return a != b && isCollection(a) && isCollection(b)
}, cmp.Transformer("members", func(collection any) any {
	v := reflect.ValueOf(collection)
	if v.Kind() == reflect.Slice {
		list := make([]any, v.Len())
		for i := range list {
			list[i] = v.Index(i).Interface()
		}
		return list
	}
	members := map[string]any{}
	for key, member := range v.Seq2() {
		members[key.String()] = member.Interface()
	}
	return members
}))

// isCollection leaves out bytes, which are media, and types that may have methods.
func isCollection(t reflect.Type) bool {
	return t != nil && t.Name() == "" &&
		(t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8 || t.Kind() == reflect.Map && t.Key() == reflect.TypeFor[string]())
}

func isEmpty(v reflect.Value) bool {
	return (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0
}

// options ignores what is close enough rather than compare it, so that it never
// competes with a comparer of the user's.
func options(tolerance float64, extra []cmp.Option) cmp.Options {
	margin, _ := new(big.Rat).SetString(strconv.FormatFloat(tolerance, 'g', -1, 64))
	near := cmp.FilterPath(func(p cmp.Path) bool {
		x, y := p.Last().Values()
		return within(numberText(x), numberText(y), margin)
	}, cmp.Ignore())
	return cmp.Options{standard, near, cmp.Options(extra)}
}

// within works in decimal, where 1.01 is within 0.01 of 1.
func within(x, y string, margin *big.Rat) bool {
	if x == "" || y == "" || x == y {
		return x != "" && y != ""
	}
	a, aok := new(big.Rat).SetString(x)
	b, bok := new(big.Rat).SetString(y)
	return aok && bok && a.Abs(a.Sub(a, b)).Cmp(margin) <= 0
}

// numberText returns "" for what is not a number.
func numberText(v reflect.Value) string {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.IsValid() && v.Type() == reflect.TypeFor[json.Number]():
		return v.String()
	}
	return ""
}

// reporter names differences as a reply would. cmp.Diff speaks in Go, and varies
// its spacing on purpose.
type reporter struct {
	prefix string
	path   cmp.Path
	found  []Difference
}

func (r *reporter) PushStep(s cmp.PathStep) { r.path = append(r.path, s) }
func (r *reporter) PopStep()                { r.path = r.path[:len(r.path)-1] }

func (r *reporter) Report(result cmp.Result) {
	if result.Equal() {
		return
	}
	path, place := r.prefix, ""
	for i, s := range r.path {
		switch s := s.(type) {
		case cmp.StructField:
			field := r.path[i-1].Type().Field(s.Index())
			path, place = fieldPath(path, field), fieldPath(place, field)
		case cmp.SliceIndex:
			x, y := s.SplitKeys()
			path, place = Index(path, max(x, y)), place+"[*]"
		case cmp.MapIndex:
			path, place = Key(path, KeyText(s.Key())), place+"[*]"
		}
	}
	want, got := r.path.Last().Values()
	d := differ(path, want, got)
	d.Place = place
	r.found = append(r.found, d)
}

func fieldPath(path string, f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	switch {
	case name == "" && f.Anonymous:
		return path
	case name == "" || name == "-":
		name = f.Name
	}
	return Key(path, name)
}

func differ(path string, want, got reflect.Value) Difference {
	d := Difference{Path: path, Want: show(want), Got: show(got)}
	if want.Kind() == reflect.Interface && got.Kind() == reflect.Interface && !want.IsNil() && !got.IsNil() &&
		(want.Type().NumMethod() > 0 || d.Want == d.Got) {
		d.Want, d.Got = want.Elem().Type().String()+" "+d.Want, got.Elem().Type().String()+" "+d.Got
	}
	return d
}

func show(v reflect.Value) string {
	if !v.IsValid() {
		return "nothing"
	}
	return Show(v.Interface(), "")
}

// Show returns value as JSON, or as fmt prints it if it has no JSON form.
func Show(value any, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if encoder.Encode(value) != nil {
		return fmt.Sprintf("%+v", value)
	}
	return strings.TrimSuffix(text.String(), "\n")
}
