package values

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/internal/typemodel"
)

// DiffAt is [Diff] for some paths inside two values that t describes. A list
// that a path goes through must have the same length in both. The error says
// that a path leads nowhere in want.
func DiffAt[T any](t *typemodel.Type, want, got *T, paths []string, tolerance float64, opts ...gocmp.Option) ([]Difference, error) {
	var w walker
	all := options(tolerance, opts)
	w.reach = func(path string, want, got any) { w.note(diff(path, want, got, all)...) }
	err := w.walkAll(t, want, got, paths)
	return w.found, err
}

// ShowAt returns the parts of value at the paths, each as "path = JSON".
func ShowAt[T any](t *typemodel.Type, value *T, paths []string) (parts []string, err error) {
	w := walker{reach: func(path string, part, _ any) {
		parts = append(parts, cmp.Or(path, "value")+" = "+Show(part, ""))
	}}
	err = w.walkAll(t, value, value, paths)
	return parts, err
}

// walkAll takes no paths to mean the whole value.
func (w *walker) walkAll(t *typemodel.Type, want, got any, paths []string) error {
	if len(paths) == 0 {
		paths = []string{""}
	}
	w.seen = map[Difference]bool{}
	for _, path := range paths {
		steps, err := parsePath(path)
		if err == nil {
			err = w.walk(t, reflect.ValueOf(want).Elem(), reflect.ValueOf(got).Elem(), "", steps)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

// A walker follows paths through two values at once.
type walker struct {
	reach func(path string, want, got any)
	found []Difference
	seen  map[Difference]bool
}

func (w *walker) note(differences ...Difference) {
	for _, d := range differences {
		if !w.seen[d] {
			w.seen[d], w.found = true, append(w.found, d)
		}
	}
}

var errNoPart = errors.New("the expected value has no such part")

func (w *walker) walk(t *typemodel.Type, want, got reflect.Value, path string, steps []step) error {
	switch {
	case !want.IsValid():
		return errNoPart
	case !got.IsValid():
		w.note(differ(path, want, got))
		return nil
	case len(steps) == 0:
		w.reach(path, want.Interface(), got.Interface())
		return nil
	}
	s, rest := steps[0], steps[1:]
	switch {
	case t.Kind == typemodel.Pointer:
		return w.walk(t.Elem, want.Elem(), got.Elem(), path, steps)
	case t.Kind == typemodel.Union && !want.IsNil():
		return w.union(t, want, got, path, steps)
	case t.Kind == typemodel.Struct && s.index == byKey && t.Field(s.key) != nil:
		f := t.Field(s.key)
		x, _ := want.FieldByIndexErr(f.Index) // not valid behind a nil pointer
		y, _ := got.FieldByIndexErr(f.Index)
		return w.walk(f.Type, x, y, Key(path, s.key), rest)
	case t.Kind == typemodel.Map && s.index == byKey:
		if key := findKey(want, s.key); key.IsValid() {
			return w.walk(t.Elem, want.MapIndex(key), got.MapIndex(key), Key(path, s.key), rest)
		}
	case (t.Kind == typemodel.Slice || t.Kind == typemodel.Array) && s.index != byKey && s.index < want.Len():
		return w.list(t, want, got, path, steps)
	}
	return errNoPart
}

func findKey(m reflect.Value, text string) reflect.Value {
	if key := reflect.ValueOf(text); key.Type() == m.Type().Key() {
		return key
	}
	for key := range m.Seq() {
		if KeyText(key) == text {
			return key
		}
	}
	return reflect.Value{}
}

func (w *walker) union(t *typemodel.Type, want, got reflect.Value, path string, steps []step) error {
	i := slices.IndexFunc(t.Variants, func(v *typemodel.Type) bool { return v.Go == want.Elem().Type() })
	if i < 0 {
		return fmt.Errorf("%s is not a listed variant of %s", want.Elem().Type(), t.Go)
	}
	if got.IsNil() || got.Elem().Type() != want.Elem().Type() {
		w.note(Difference{Path: path, Want: "a " + want.Elem().Type().String(), Got: fmt.Sprintf("%T %s", got.Interface(), show(got))})
		return nil
	}
	return w.walk(t.Variants[i], want.Elem(), got.Elem(), path, steps)
}

func (w *walker) list(t *typemodel.Type, want, got reflect.Value, path string, steps []step) error {
	if want.Len() != got.Len() {
		w.note(Difference{Path: path, Want: fmt.Sprintf("a list of %d", want.Len()), Got: fmt.Sprintf("a list of %d", got.Len())})
		return nil
	}
	from, to := steps[0].index, steps[0].index+1
	if from == every {
		from, to = 0, want.Len()
	}
	for i := from; i < to; i++ {
		if err := w.walk(t.Elem, want.Index(i), got.Index(i), Index(path, i), steps[1:]); err != nil {
			return err
		}
	}
	return nil
}
