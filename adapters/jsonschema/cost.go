package jsonschema

import "fmt"

// measure refuses a schema that cannot finish on even one value, and works out
// how the cost of the others grows with a value's depth.
func (g *graph) measure() error {
	m := meter{loads: map[*node]*load{}}
	for _, n := range g.nodes {
		if err := m.visit(n); err != nil {
			return err
		}
	}
	// Round d bounds how many subschemas can be applied to one value d levels down.
	tolerable := min(4*len(g.nodes)+64, maxApplications-1)
	for range maxDepth {
		for _, l := range m.order {
			l.previous = max(l.object, l.array)
		}
		for _, l := range m.order {
			m.descend(l)
		}
		root := m.loads[g.root]
		switch most := max(root.object, root.array); {
		case most == 0:
			return nil
		case most > tolerable:
			g.recursive, g.repeats = true, true
			return nil
		}
	}
	g.recursive = true
	return nil
}

// A load counts the subschemas that a node causes to be applied to one value
// at the depth under study, when the node itself meets an object or an array.
type load struct {
	node          *node
	object, array int
	previous      int // the larger of the two, one level up
	chain         int // the longest run of subschemas on the node's own value
}

type meter struct {
	loads map[*node]*load
	order []*load // each after those that it applies to its own value
}

// visit measures depth zero: what n applies to the very value that it meets.
func (m *meter) visit(n *node) error {
	if l := m.loads[n]; l != nil {
		if l.object == 0 {
			return fmt.Errorf("%s: refers to itself without moving into the value, so it never finishes", n.schema.Location)
		}
		return nil
	}
	l := &load{node: n}
	m.loads[n] = l
	follow := func(to *node) (int, error) {
		if err := m.visit(to); err != nil {
			return 0, err
		}
		l.chain = max(l.chain, m.loads[to].chain+1)
		return m.loads[to].object, nil
	}
	total, picked := 1, 0
	for _, e := range n.edges {
		if e.reach == sameValue {
			count, err := follow(e.to)
			if err != nil {
				return err
			}
			total += count
		}
	}
	for _, to := range n.dynamic {
		count, err := follow(to)
		if err != nil {
			return err
		}
		picked = max(picked, count)
	}
	if total += picked; total > maxApplications || l.chain > maxChain {
		return fmt.Errorf("%s: applies more than %d subschemas, or a chain of more than %d, to one value (limit)",
			n.schema.Location, maxApplications, maxChain)
	}
	l.object, l.array = total, total
	m.order = append(m.order, l)
	return nil
}

// descend moves l one level further down.
func (m *meter) descend(l *load) {
	var object, array, member, item int
	for _, to := range l.node.dynamic {
		object, array = max(object, m.loads[to].object), max(array, m.loads[to].array)
	}
	for _, e := range l.node.edges {
		switch to := m.loads[e.to]; e.reach {
		case sameValue:
			object, array = object+to.object, array+to.array
		case oneMember:
			member = max(member, to.previous)
		case everyMember:
			object += to.previous
		case oneItem:
			item = max(item, to.previous)
		case everyItem:
			array += to.previous
		}
	}
	// Saturating keeps the sums from overflowing.
	l.object, l.array = min(object+member, maxApplications), min(array+item, maxApplications)
}
