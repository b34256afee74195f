package typemodel

import (
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// member is a Go field that claims a key of the JSON object.
type member struct {
	reflect.StructField // its Index starts at the outermost struct

	key     string
	tagged  bool     // the key comes from the json tag
	options []string // of the json tag
	// pointer is the index of the innermost embedded pointer on the way.
	pointer []int
	// unsettable is an unexported embedded pointer on the way.
	unsettable reflect.Type
}

// members returns the fields that encoding/json reads, in its order.
func members(t reflect.Type) []member {
	claims := claimsOf(t)
	// Of the claims to one key, the shallowest wins, then the tagged. A tie
	// leaves the key to no one.
	rank := func(m member) int {
		if m.tagged {
			return 2 * len(m.Index)
		}
		return 2*len(m.Index) + 1
	}
	rivals := map[string][]member{}
	for _, m := range claims {
		rivals[m.key] = append(rivals[m.key], m)
	}
	var winners []member
	for _, r := range rivals {
		slices.SortFunc(r, func(a, b member) int { return rank(a) - rank(b) })
		if len(r) == 1 || rank(r[0]) < rank(r[1]) {
			winners = append(winners, r[0])
		}
	}
	slices.SortFunc(winners, func(a, b member) int { return slices.Compare(a.Index, b.Index) })
	return winners
}

// claimsOf walks the embedded structs of t level by level.
func claimsOf(t reflect.Type) []member {
	var claims []member
	firstDepth := map[reflect.Type]int{}
	for level := []member{{StructField: reflect.StructField{Type: t}}}; len(level) > 0; {
		var next []member
		for _, outer := range level {
			st := indirect(outer.Type)
			// A struct embedded twice at one depth ties with itself; deeper, it is hidden.
			depth, again := firstDepth[st]
			if again && depth < len(outer.Index) {
				continue
			}
			firstDepth[st] = len(outer.Index)
			for sf := range st.Fields() {
				m, ok := readMember(sf, outer)
				switch {
				case !ok:
				case !m.Anonymous || m.tagged || indirect(m.Type).Kind() != reflect.Struct:
					claims = append(claims, m)
				case !again:
					if m.Type.Kind() == reflect.Pointer {
						m.pointer = m.Index
					}
					next = append(next, m)
				}
			}
		}
		level = next
	}
	return claims
}

// readMember reads the json tag of a field of outer; ok is false if the field
// has no part in JSON.
func readMember(sf reflect.StructField, outer member) (m member, ok bool) {
	tag := sf.Tag.Get("json")
	embeddedStruct := sf.Anonymous && indirect(sf.Type).Kind() == reflect.Struct
	if tag == "-" || !sf.IsExported() && !embeddedStruct {
		return member{}, false
	}
	parts := strings.Split(tag, ",")
	m = member{StructField: sf, key: sf.Name, options: parts[1:], pointer: outer.pointer, unsettable: outer.unsettable}
	m.Index = slices.Concat(outer.Index, sf.Index)
	if usableKey(parts[0]) {
		m.key, m.tagged = parts[0], true
	}
	if !sf.IsExported() && sf.Type.Kind() == reflect.Pointer {
		m.unsettable = sf.Type
	}
	return m, true
}

// usableKey reports whether encoding/json accepts the name in a tag.
func usableKey(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		punctuation := r >= ' ' && r <= '~' && !strings.ContainsRune("\"'`\\", r)
		return !punctuation && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// indirect looks through one unnamed pointer.
func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		return t.Elem()
	}
	return t
}
