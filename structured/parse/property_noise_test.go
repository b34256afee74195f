package parse_test

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/surecall/surecall/structured/parse/testdata/types"
)

// propNoise writes a value as a careless model would, with only the faults
// that the parser promises to forgive.
type propNoise struct {
	propRand
	space string // between tokens
	rate  int    // each fault happens one time in so many
}

func newPropNoise(r propRand) propNoise {
	return propNoise{r, propPick(r, "", " ", "\n  ", "\r\n\t"), propPick(r, 3, 8, 30)}
}

func (n propNoise) fault() bool { return n.oneIn(n.rate) }

// reply puts the value among other text.
func (n propNoise) reply(v reflect.Value) string {
	text := n.write(v)
	switch n.IntN(12) {
	case 0:
		text = `{"data":` + n.space + text + "}"
	case 1:
		text = propJSON(propJSON(v.Interface()))
	case 2:
		text += "\n\nOnce more:\n" + n.write(v)
	}
	text = fmt.Sprintf(propPick(n.propRand, "%s", "%s", "```json\n%s\n```", "<answer>\n%s\n</answer>", "\ufeff%s\r\n",
		"Here's what I found [1]:\n\n%s\n\nIs that what you'd like?"), text)
	if n.oneIn(4) {
		text = `<think>Perhaps {"key": "draft"} or [{"key":</think>` + text
	}
	return text
}

func propJSON(v any) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(err)
	}
	return strings.TrimSpace(b.String())
}

func (n propNoise) write(v reflect.Value) string {
	clean := propJSON(v.Interface())
	switch value := v.Interface().(type) {
	case json.RawMessage, json.Number, []byte:
		return clean
	case encoding.TextMarshaler:
		if clean != "null" {
			return n.str(strings.Trim(clean, `"`))
		}
	case types.Category:
		return n.str(n.respell(string(value)))
	}
	switch kind := v.Kind(); {
	case clean == "null":
		return n.either("null", "None")
	case kind == reflect.Interface && v.NumMethod() == 0:
		return clean
	case kind == reflect.Pointer || kind == reflect.Interface:
		return n.write(v.Elem())
	case kind == reflect.Bool && v.Bool():
		return n.either("true", "True", `"true"`, "yes")
	case kind == reflect.Bool:
		return n.either("false", "False", `"FALSE"`, `"no"`)
	case v.CanInt() || v.CanUint():
		return n.either(clean, clean+".0", `"`+clean+`"`)
	case v.CanFloat():
		if propCents.MatchString(clean) {
			return n.either(clean, `"`+clean+`"`, `"$`+clean+`"`, `"`+strings.Replace(clean, ".", ",", 1)+` €"`)
		}
		return clean
	case kind == reflect.String:
		return n.str(v.String())
	case kind == reflect.Struct:
		return n.object(v, clean)
	case kind == reflect.Map:
		return n.mapping(v)
	}
	var members []string
	for i := range v.Len() {
		members = append(members, n.write(v.Index(i)))
	}
	// One bare word in brackets reads as a remark, like [sic].
	if len(members) == 1 && propWord.MatchString(members[0]) {
		members[0] = n.quoted(members[0])
	}
	return n.join("[", members, "]")
}

var (
	propCents = regexp.MustCompile(`^\d+(\.\d\d?)?$`)
	propWord  = regexp.MustCompile(`^(pear|plum|Oslo|billing|other)+$`)
	propPlain = regexp.MustCompile(`^[\pL\d _]*$`)
	propName  = regexp.MustCompile(`^\pL[\pL\d_]*$`)
)

func (n propNoise) either(clean string, faults ...string) string {
	if n.fault() {
		return propPick(n.propRand, faults...)
	}
	return clean
}

func (n propNoise) respell(name string) string {
	return n.either(name, strings.ToUpper(name), strings.ReplaceAll(name, "_", "-"), strings.ReplaceAll(name, "_", " "))
}

func (n propNoise) str(s string) string {
	if propWord.MatchString(s) && n.fault() {
		return s
	}
	return n.quoted(s)
}

func (n propNoise) quoted(s string) string {
	clean := propJSON(s)
	inside := clean[1 : len(clean)-1]
	styles := []string{
		"'" + strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "'", `\'`).Replace(inside) + "'",
		strings.NewReplacer(`\\`, `\\`, `\n`, "\n", `\t`, "\t", "'", `\'`).Replace(clean),
	}
	if s != "" && propPlain.MatchString(s) {
		styles = append(styles, "“"+s+"”", "`"+s+"`")
	}
	return n.either(clean, styles...)
}

func (n propNoise) member(key, value string) string {
	space := strings.Repeat(" ", min(1, len(n.space)))
	if propName.MatchString(key) && n.fault() {
		return key + ":" + space + value
	}
	return n.quoted(key) + n.either(":", " :", "：") + space + value
}

func (n propNoise) object(v reflect.Value, clean string) string {
	var written map[string]json.RawMessage
	if err := json.Unmarshal([]byte(clean), &written); err != nil {
		panic(err)
	}
	var members []string
	for _, f := range reflect.VisibleFields(v.Type()) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		text := string(written[name])
		if text == "" {
			continue
		}
		switch field := v.FieldByIndex(f.Index); {
		case options == "string":
		case f.Type == reflect.TypeFor[[]types.Tree]() && field.Len() == 1 && n.fault():
			text = n.write(field.Index(0))
		case f.Type.Kind() == reflect.String && f.Tag.Get("enum") == "" && n.fault() && n.oneIn(3):
			text = "[" + n.write(field) + "]"
		default:
			text = n.write(field)
		}
		members = append(members, n.member(n.respell(name), text))
	}
	if n.fault() {
		members = append(members, propPick(n.propRand, members[0], n.member("remark", `{"key": ["}", 1]}`), n.member("why", n.quoted(n.text()))))
	}
	n.Shuffle(len(members), reflect.Swapper(members))
	return n.join("{", members, "}")
}

func (n propNoise) mapping(v reflect.Value) string {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	var members []string
	for _, key := range keys {
		members = append(members, n.member(fmt.Sprint(key), n.write(v.MapIndex(key))))
	}
	return n.join("{", members, "}")
}

func (n propNoise) join(opener string, members []string, closer string) string {
	text := opener + n.space
	for i, m := range members {
		if i == len(members)-1 {
			text += m + n.either("", ",", " // that's all\n")
		} else {
			text += m + n.either(",", "\n", ", // it's \"here\"\n", ", /* see } */", ", # noted\n")
		}
		text += n.space
	}
	return text + closer
}
