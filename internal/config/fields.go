package config

import (
	"fmt"
	"iter"
	"reflect"
	"regexp"
	"strings"
	"time"
)

var durationType = reflect.TypeFor[time.Duration]()

// fields yields the fields of a struct that a file can set, by key.
func fields(v reflect.Value) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		for i := range v.NumField() {
			if key := v.Type().Field(i).Tag.Get("json"); key != "" && key != "-" && !yield(key, v.Field(i)) {
				return
			}
		}
	}
}

// Encode returns the tree that Decode would turn into settings.
func Encode(settings any) any { return encode(reflect.ValueOf(settings)) }

func encode(v reflect.Value) any {
	v = reflect.Indirect(v)
	members := map[string]any{}
	switch {
	case v.Type() == durationType:
		return time.Duration(v.Int()).String()
	case v.Kind() == reflect.Struct:
		for key, field := range fields(v) {
			if !field.IsZero() {
				members[key] = encode(field)
			}
		}
	case v.Kind() == reflect.Map:
		for key, value := range v.Seq2() {
			members[key.String()] = encode(value)
		}
	default:
		return v.Interface()
	}
	return members
}

// Check runs the Validate method of each section of a struct that has one, and
// puts the path of the key before each mistake.
func Check(settings any) []error {
	var errs []error
	for key, field := range fields(reflect.ValueOf(settings)) {
		if field.Kind() == reflect.Pointer && field.IsNil() {
			continue
		}
		if section, ok := field.Interface().(interface{ Validate() error }); ok {
			errs = append(errs, locate(key, section.Validate())...)
		}
	}
	return errs
}

// The configs word their mistakes as "... Field.Path is value; rule".
var fieldMistake = regexp.MustCompile(`\b([A-Z][\w.\[\]]*) (is .*)`)

func locate(section string, err error) (errs []error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			errs = append(errs, locate(section, err)...)
		}
		return errs
	}
	if err == nil {
		return nil
	}
	if found := fieldMistake.FindStringSubmatch(err.Error()); found != nil {
		path := mapKey.ReplaceAllString(snake(found[1]), ".$1")
		return []error{fmt.Errorf("%s %s", join(section, path), found[2])}
	}
	return []error{fmt.Errorf("%s: %w", section, err)}
}

var (
	mapKey    = regexp.MustCompile(`\[([a-z]\w*)\]`)
	wordBreak = regexp.MustCompile(`([a-z])[ -]?([A-Z])|(\w)[ -](\w)`)
)

func snake(name string) string {
	return strings.ToLower(wordBreak.ReplaceAllString(strings.TrimSpace(name), "${1}${3}_${2}${4}"))
}

func fold(key string) string { return strings.ReplaceAll(snake(key), "_", "") }

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }
