package parse

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/surecall/surecall/internal/option"
	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/validate"
)

// Assert applies validators to every value of type V in the target, inner
// values first. Use [validate.Field] to reach one field of V. The first failure
// is returned as an error that wraps a [*validate.FailedError] with the path.
func Assert[V any](validators ...validate.Validator[V]) Option {
	return attach("Assert", asserts, validators)
}

// Check is like [Assert], but a failure only adds to [Result.Flags].
func Check[V any](validators ...validate.Validator[V]) Option {
	return attach("Check", flags, validators)
}

// RemoveInvalid removes a member of type V, or pointer to V, from its list or
// map if an assertion fails on it or inside it. Each removal is listed in
// [Result.Removed] and flags the result. A member that does not parse still
// fails the whole reply.
func RemoveInvalid[V any]() Option {
	return option.New(func(s *settings) {
		s.rules = append(s.rules, rule{option: "RemoveInvalid", effect: removes, target: reflect.TypeFor[V]()})
	})
}

type effect uint8

const (
	asserts effect = iota
	flags
	removes
)

type rule struct {
	option   string
	effect   effect
	target   reflect.Type
	validate func(slot.Slot) validate.Result
}

func attach[V any](name string, e effect, validators []validate.Validator[V]) Option {
	validators, target := slices.Clone(validators), reflect.TypeFor[V]()
	return option.New(func(s *settings) {
		s.require(len(validators) > 0 && !slices.Contains(validators, nil), "%s[%s]: want one or more validators, none nil", name, target)
		for _, v := range validators {
			s.rules = append(s.rules, rule{name, e, target, func(at slot.Slot) validate.Result { return v.Validate(*slot.As[V](at)) }})
		}
	})
}

// nodeRules are the rules of one node.
type nodeRules struct {
	asserts, checks []func(slot.Slot) validate.Result
	removing        bool // its members that fail are removed
	reached         bool // it, or something inside it, has a validator
}

// placeRules returns the rules by node, or nil if there are none. A rule that
// could never apply is a mistake.
func placeRules(p *plan, rules []rule) ([]nodeRules, error) {
	if len(rules) == 0 {
		return nil, nil
	}
	placed, nodes := make([]nodeRules, len(p.nodes)), reachable(p.root)
	var errs []error
	for _, r := range rules {
		used := false
		for _, n := range nodes {
			used = placed[n.id].add(r, n) || used
		}
		if !used && r.effect == removes {
			errs = append(errs, fmt.Errorf("parse: %s[%s]: no list or map in %s has members of that type", r.option, r.target, p.root.model.Go))
		} else if !used {
			errs = append(errs, fmt.Errorf("parse: %s[%s]: %s holds no value of that type", r.option, r.target, p.root.model.Go))
		}
	}
	for _, n := range nodes {
		placed[n.id].reached = slices.ContainsFunc(reachable(n), func(m *node) bool {
			return placed[m.id].asserts != nil || placed[m.id].checks != nil
		})
	}
	return placed, errors.Join(errs...)
}

func (nr *nodeRules) add(r rule, n *node) (applies bool) {
	switch t := n.model.Go; {
	case r.effect == removes:
		applies = (t.Kind() == reflect.Slice || t.Kind() == reflect.Map) && n.elem != nil &&
			(n.elem.model.Go == r.target || n.elem.deref().model.Go == r.target)
		nr.removing = nr.removing || applies
		return applies
	case t != r.target:
		return false
	case r.effect == asserts:
		nr.asserts = append(nr.asserts, r.validate)
	default:
		nr.checks = append(nr.checks, r.validate)
	}
	return true
}

// reachable lists root and the nodes of the values inside it.
func reachable(root *node) []*node {
	nodes, seen := []*node{root}, map[*node]bool{root: true, nil: true}
	for i := 0; i < len(nodes); i++ {
		n := nodes[i]
		inner := append([]*node{n.elem, n.key}, n.variants...)
		for j := range n.fields {
			inner = append(inner, n.fields[j].node)
		}
		for _, m := range inner {
			if !seen[m] {
				seen[m], nodes = true, append(nodes, m)
			}
		}
	}
	return nodes
}
