package yamlform

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/surecall/surecall/internal/typemodel"
)

var (
	durationType = reflect.TypeFor[time.Duration]()
	jsonNumber   = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
	decimal      = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	nonFinite    = map[string]float64{".nan": math.NaN(), ".inf": math.Inf(1), "-.inf": math.Inf(-1)}
)

// leaf fills a value that is compared as a whole.
func (d *Decoder) leaf(n *yaml.Node, t *typemodel.Type, v reflect.Value) error {
	switch {
	case t.Kind == typemodel.Raw || t.Kind == typemodel.Unmarshaler:
		return unmarshalJSON(n, v)
	case isNull(n) && n.Value == "" && t.Kind == typemodel.String:
		return nil
	case isNull(n):
		if !slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface}, v.Kind()) {
			return errors.New("the value is missing")
		}
		return nil
	case t.Go == mediaType:
		return d.media(n, v)
	case t.Kind == typemodel.Bytes:
		file, err := d.file(n)
		v.SetBytes(file.Data)
		return err
	case t.Kind == typemodel.Any:
		value, err := untyped(n, goNumber)
		if err == nil {
			v.Set(reflect.ValueOf(value))
		}
		return err
	}
	return d.scalar(n, t, v)
}

func (d *Decoder) scalar(n *yaml.Node, t *typemodel.Type, v reflect.Value) error {
	text, err := textOf(n)
	switch {
	case err != nil:
		return err
	case t.Kind == typemodel.String:
		v.SetString(text)
	case t.Kind == typemodel.Text:
		err = v.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text))
	case t.Kind == typemodel.Time:
		err = setTime(n, v)
	case t.Go == durationType:
		duration, bad := time.ParseDuration(text)
		if bad != nil {
			return wrong(n, "a duration such as 250ms")
		}
		v.SetInt(int64(duration))
	case t.Kind == typemodel.Bool:
		if text = strings.ToLower(text); !isPlain(n) || text != "true" && text != "false" {
			return wrong(n, "true or false")
		}
		v.SetBool(text == "true")
	default:
		err = setNumber(n, t.Kind, v)
	}
	if err == nil && d.Mode != Sparse && t.Enum != nil && !slices.Contains(t.Enum, text) {
		return wrong(n, "one of "+strings.Join(t.Enum, ", "))
	}
	return err
}

func setTime(n *yaml.Node, v reflect.Value) error {
	if stamp := (yaml.Node{Kind: yaml.ScalarNode, Tag: "!!timestamp", Value: n.Value}); stamp.Decode(v.Addr().Interface()) != nil {
		return wrong(n, "a time such as 2026-03-04 or 2026-03-04T15:04:05Z")
	}
	return nil
}

func setNumber(n *yaml.Node, kind typemodel.Kind, v reflect.Value) (err error) {
	if special, ok := nonFinite[n.Value]; ok && isPlain(n) && kind == typemodel.Float {
		v.SetFloat(special)
		return nil
	}
	if !isPlain(n) || !decimal.MatchString(n.Value) {
		return wrong(n, "a number")
	}
	exact := true
	switch kind {
	case typemodel.Int:
		var i int64
		i, err = strconv.ParseInt(n.Value, 10, v.Type().Bits())
		v.SetInt(i)
	case typemodel.Uint:
		var u uint64
		u, err = strconv.ParseUint(n.Value, 10, v.Type().Bits())
		v.SetUint(u)
	case typemodel.Float:
		var f float64
		f, err = strconv.ParseFloat(n.Value, v.Type().Bits())
		v.SetFloat(f)
		exact = strings.ContainsAny(n.Value, ".eE") ||
			strings.TrimLeft(n.Value, "+-0") == strings.TrimLeft(strconv.FormatFloat(f, 'f', -1, v.Type().Bits()), "-0")
	default:
		v.SetString(n.Value)
		exact = jsonNumber.MatchString(n.Value)
	}
	if err != nil || !exact {
		return wrong(n, fmt.Sprintf("a number that %s holds exactly", v.Type()))
	}
	return nil
}

func unmarshalJSON(n *yaml.Node, v reflect.Value) error {
	value, err := untyped(n, func(text string) any { return json.Number(text) })
	if err != nil {
		return err
	}
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return v.Addr().Interface().(json.Unmarshaler).UnmarshalJSON(data)
}

// goNumber keeps integers apart from floats, which templates print differently.
func goNumber(text string) any {
	if i, err := strconv.Atoi(text); err == nil {
		return i
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, ".eE") {
		return f
	}
	return json.Number(text)
}

// untyped reads n as JSON's kinds of value. What JSON would not take for a
// number, such as 007 or a date, stays text.
func untyped(n *yaml.Node, number func(string) any) (_ any, err error) {
	switch {
	case n.Kind == yaml.MappingNode:
		object := map[string]any{}
		for key, value := range pairs(n) {
			if object[key.Value], err = untyped(value, number); err != nil {
				break
			}
		}
		return object, err
	case n.Kind == yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i := 0; i < len(list) && err == nil; i++ {
			list[i], err = untyped(n.Content[i], number)
		}
		return list, err
	case isNull(n):
		return nil, nil
	case n.Tag == "!!bool":
		return strings.EqualFold(n.Value, "true"), nil
	case isPlain(n) && jsonNumber.MatchString(n.Value):
		return number(n.Value), nil
	}
	return textOf(n)
}

func textOf(n *yaml.Node) (text string, err error) {
	switch {
	case n.Kind != yaml.ScalarNode:
		return "", fmt.Errorf("%w; if it is text, quote it or write it as a block after |", wrong(n, "a single value"))
	case n.Tag != "!!binary":
		return n.Value, nil
	}
	err = n.Decode(&text)
	return text, err
}

// isPlain reports whether n has no quotes, and no tag but a variant's.
func isPlain(n *yaml.Node) bool {
	return n.Style == 0 || n.Style == yaml.TaggedStyle && !strings.HasPrefix(n.Tag, "!!")
}

func wrong(n *yaml.Node, want string) error {
	got := fmt.Sprintf("%.40q", n.Value)
	switch {
	case n.Kind == yaml.MappingNode:
		got = "a mapping"
	case n.Kind == yaml.SequenceNode:
		got = "a list"
	case !isPlain(n):
		got = "the text " + got
	}
	return fmt.Errorf("want %s, got %s", want, got)
}
