package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Decode lays tree over the struct that target points to, and reports every
// unknown key and ill-typed value. Case and separators in keys do not matter.
func Decode(tree, target any) error {
	var d decoder
	if tree != nil {
		d.value("", tree, reflect.ValueOf(target).Elem())
	}
	return errors.Join(d.errs...)
}

type decoder struct{ errs []error }

func (d *decoder) fail(path, problem string) {
	d.errs = append(d.errs, errors.New(strings.TrimPrefix(path+": "+problem, ": ")))
}

func (d *decoder) value(path string, tree any, v reflect.Value) {
	switch {
	case tree == nil:
		v.SetZero()
	case v.Kind() == reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		d.value(path, tree, v.Elem())
	case v.Kind() == reflect.Struct, v.Kind() == reflect.Map:
		d.object(path, tree, v)
	case v.Kind() == reflect.Slice:
		list, ok := tree.([]any)
		if !ok {
			d.fail(path, "want a list")
		}
		v.Set(reflect.MakeSlice(v.Type(), len(list), len(list)))
		for i, item := range list {
			d.value(fmt.Sprintf("%s[%d]", path, i), item, v.Index(i))
		}
	default:
		if want := setScalar(tree, v); want != "" {
			d.fail(path, "want "+want)
		}
	}
}

func (d *decoder) object(path string, tree any, v reflect.Value) {
	members, ok := membersOf(tree)
	if !ok {
		d.fail(path, "want an object")
	}
	seen := map[string]bool{}
	for _, m := range members {
		at := join(path, m.key)
		switch {
		case seen[fold(m.key)]:
			d.fail(at, "the key is given twice")
		case v.Kind() == reflect.Map:
			d.entry(at, m, v)
		default:
			d.field(at, m, v)
		}
		seen[fold(m.key)] = true
	}
}

func (d *decoder) field(path string, m member, v reflect.Value) {
	var known []string
	for key, field := range fields(v) {
		if fold(key) == fold(m.key) {
			before := len(d.errs)
			d.value(path, m.value, field)
			if m.value != nil && len(d.errs) == before {
				d.checkZero(path, key, field)
			}
			return
		}
		known = append(known, key)
	}
	d.fail(path, "unknown key; the keys here are "+strings.Join(known, ", "))
}

// zeroMeansDefault lists the keys for which a zero in Go selects a default, each
// with the way to say "none".
var zeroMeansDefault = map[string]string{
	"max_wait": ", or set no_wait on a limit", "queue": ", or set no_wait", "hedges": ", or set hedge to null",
	"min_retries": "", "ratio": "", "window": "", "min_calls": "", "recovery_timeout": "", "probes": "",
	"failure_threshold": "", "slow_call_rate": "", "per": "", "burst": "", "multiplier": "",
}

// checkZero refuses a zero that would select a default: in a file, 0 means none.
func (d *decoder) checkZero(path, key string, field reflect.Value) {
	if remedy, listed := zeroMeansDefault[key]; listed && field.IsZero() {
		d.fail(path, "zero would mean the default; write null for that"+remedy)
	}
}

func (d *decoder) entry(path string, m member, v reflect.Value) {
	if v.IsNil() {
		v.Set(reflect.MakeMap(v.Type()))
	}
	key := reflect.ValueOf(snake(m.key)).Convert(v.Type().Key())
	if m.value == nil {
		v.SetMapIndex(key, reflect.Value{})
		return
	}
	entry := reflect.New(v.Type().Elem()).Elem()
	if old := v.MapIndex(key); old.IsValid() {
		entry.Set(old)
	}
	d.value(path, m.value, entry)
	v.SetMapIndex(key, entry)
}

// setScalar returns what was wanted, if tree is something else.
func setScalar(tree any, v reflect.Value) (want string) {
	text, quoted := tree.(string)
	if !quoted {
		text = fmt.Sprint(tree)
	}
	number, notNumber := strconv.ParseFloat(text, 64)
	switch {
	case v.Type() == durationType:
		duration, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
		if err != nil {
			return `a duration with its unit, such as "250ms" or "2m"`
		}
		v.SetInt(int64(duration))
	case v.Kind() == reflect.Bool:
		on, ok := tree.(bool)
		if !ok {
			return "true or false"
		}
		v.SetBool(on)
	case v.CanInt():
		if notNumber != nil || number != float64(int32(number)) {
			return "a whole number below 2^31"
		}
		v.SetInt(int64(number))
	case v.CanFloat():
		if notNumber != nil {
			return "a number"
		}
		v.SetFloat(number)
	case !quoted:
		return "a string"
	case v.Type() == reflect.TypeFor[string]():
		v.SetString(text)
	default: // a named constant, such as a failure class
		v.SetString(snake(text))
	}
	return ""
}

// membersOf takes an object from ReadJSON, or a YAML library's map with keys of
// any type.
func membersOf(tree any) ([]member, bool) {
	if members, ok := tree.([]member); ok {
		return members, true
	}
	v := reflect.ValueOf(tree)
	if v.Kind() != reflect.Map {
		return nil, false
	}
	var members []member
	for key, value := range v.Seq2() {
		members = append(members, member{fmt.Sprint(key), value.Interface()})
	}
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	return members, true
}
