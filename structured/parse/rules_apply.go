package parse

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/internal/typemodel"
	"github.com/surecall/surecall/validate"
)

// inspector applies rules to the chosen answer, so validators never see a draft.
type inspector struct {
	rules   []nodeRules
	path    []pathStep
	flags   []validate.Result
	removed []Removal
	failure validate.Result
}

// pathStep is a field's name, or else an index; a negative one is a map's key.
type pathStep struct {
	name  string
	index int
}

func (in *inspector) here() string {
	var path strings.Builder
	for i, step := range in.path {
		switch {
		case step.name != "" && i > 0:
			path.WriteString("." + step.name)
		case step.name != "":
			path.WriteString(step.name)
		case step.index < 0:
			path.WriteString("[*]")
		default:
			path.WriteString("[" + strconv.Itoa(step.index) + "]")
		}
	}
	return path.String()
}

// inspect returns false, with the failure stored, if an assertion fails.
func (in *inspector) inspect(n *node, at slot.Slot) bool {
	rules := &in.rules[n.id]
	if !rules.reached {
		return true
	}
	if !in.inspectInside(n, at) {
		return false
	}
	for _, assert := range rules.asserts {
		if result := assert(at); !result.Valid() {
			in.failure = result.At(in.here())
			return false
		}
	}
	for _, check := range rules.checks {
		if result := check(at); !result.Valid() {
			in.flags = append(in.flags, result.At(in.here()))
		}
	}
	return true
}

func (in *inspector) inspectAt(step pathStep, n *node, at slot.Slot) bool {
	in.path = append(in.path, step)
	ok := in.inspect(n, at)
	in.path = in.path[:len(in.path)-1]
	return ok
}

func (in *inspector) inspectInside(n *node, at slot.Slot) bool {
	switch n.kind {
	case typemodel.Pointer:
		target, exists := at.Target()
		return !exists || in.inspect(n.elem, target)
	case typemodel.Struct:
		for i := range n.fields {
			f := &n.fields[i]
			// The zero of an optional field stands for a value that was not given.
			if !in.rules[f.id].reached || !f.reachable(at) || f.optional && f.Value(f.in(at)).IsZero() {
				continue
			}
			if !in.inspectAt(pathStep{name: f.name}, f.node, f.in(at)) {
				return false
			}
		}
	case typemodel.Slice, typemodel.Array, typemodel.Bytes:
		return in.inspectList(n, at)
	case typemodel.Map:
		return in.inspectMap(n, n.Value(at))
	case typemodel.Union:
		held := n.Value(at)
		for _, variant := range n.variants {
			if !held.IsNil() && held.Elem().Type() == variant.model.Go {
				value := variant.copyOf(held.Elem())
				ok := in.inspect(variant, value)
				held.Set(variant.Value(value))
				return ok
			}
		}
	}
	return true
}

func (n *node) copyOf(v reflect.Value) slot.Slot {
	at := n.New()
	n.Value(at).Set(v)
	return at
}

func (in *inspector) inspectList(n *node, at slot.Slot) bool {
	list, first, kept := n.Value(at), at, 0
	if n.kind != typemodel.Array {
		first, _ = at.Target() // a slice starts with the address of its members
	}
	for i := range list.Len() {
		keep, ok := in.inspectMember(n, i, reflect.Value{}, n.index(first, i))
		if !ok {
			return false
		}
		if keep {
			if kept < i {
				list.Index(kept).Set(list.Index(i))
			}
			kept++
		}
	}
	if kept < list.Len() {
		list.Slice(kept, list.Len()).Clear()
		list.SetLen(kept)
	}
	return true
}

func (in *inspector) inspectMap(n *node, m reflect.Value) bool {
	keys := m.MapKeys()
	slices.SortFunc(keys, compareKeys) // so that one reply always gives one outcome
	for _, key := range keys {
		value := n.elem.copyOf(m.MapIndex(key))
		switch keep, ok := in.inspectMember(n, -1, key, value); {
		case !ok:
			return false
		case keep:
			m.SetMapIndex(key, n.elem.Value(value))
		default:
			m.SetMapIndex(key, reflect.Value{})
		}
	}
	return true
}

func compareKeys(a, b reflect.Value) int {
	switch {
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}

// inspectMember inspects a member of the list or map n, and says whether it stays.
func (in *inspector) inspectMember(n *node, index int, key reflect.Value, at slot.Slot) (keep, ok bool) {
	step, flags, removed := pathStep{index: index}, len(in.flags), len(in.removed)
	keyOK := !key.IsValid() || !in.rules[n.key.id].reached || in.inspectAt(step, n.key, n.key.copyOf(key))
	if keyOK && in.inspectAt(step, n.elem, at) {
		return true, true
	}
	if !in.rules[n.id].removing {
		return false, false
	}
	in.path = append(in.path, step)
	removal := Removal{Path: in.here(), Value: n.elem.Value(at).Interface(), Cause: in.failure}
	in.path = in.path[:len(in.path)-1]
	if key.IsValid() {
		removal.Key = key.Interface()
	}
	// What was found inside the member goes with it.
	in.flags, in.removed = append(in.flags[:flags], in.failure), append(in.removed[:removed], removal)
	return false, true
}
