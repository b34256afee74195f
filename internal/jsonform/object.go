package jsonform

import (
	"slices"
	"strings"
)

// object is a JSON object that keeps its order, which matters: a model held to
// a schema writes properties in the order listed.
type object []entry

type entry struct{ key, json string }

func (o object) with(key, json string) object { return append(o, entry{key, json}) }

func (o object) index(key string) int {
	return slices.IndexFunc(o, func(e entry) bool { return e.key == key })
}

func (o object) String() string {
	members := make([]string, len(o))
	for i, e := range o {
		members[i] = quote(e.key) + ":" + e.json
	}
	return "{" + strings.Join(members, ",") + "}"
}

func list(members ...string) string { return "[" + strings.Join(members, ",") + "]" }

// extend adds a member to the non-empty JSON list under key, if there is one.
func (o object) extend(key, member string) {
	if i := o.index(key); i >= 0 {
		o[i].json = strings.TrimSuffix(o[i].json, "]") + "," + member + "]"
	}
}
