package parse

import (
	"slices"

	"github.com/surecall/surecall/internal/slot"
)

// unionMemo keeps nested unions linear, though each looks ahead or is read once
// for each variant. It lives as long as the outermost union that needs it.
type unionMemo struct {
	ends    map[int]int
	results map[trialKey]*trial
	trying  int // how many unions are trying their variants
}

type trialKey struct {
	pos   int
	union *node
}

// trial is the outcome of reading a value as one variant.
type trial struct {
	variant *node // nil if the reading failed
	value   slot.Slot
	end     int
	notes   []note
	tally   tally
	fault   fault
}

func (d *decoder) union(n *node, at slot.Slot, c byte) bool {
	if n.tag != nil && c != '{' {
		return d.reshape(n, at, c)
	}
	outermost := d.unions.ends == nil
	var ok bool
	if n.tag == nil {
		ok = d.untagged(n, at)
	} else if variant := d.chooseVariant(n); variant != nil {
		b := &n.boxes[slices.Index(n.variants, variant)]
		value := b.New(&d.batches[b.id])
		if ok = d.value(variant, value); ok {
			b.Store(at, value)
		}
	}
	if outermost && d.unions.ends != nil {
		d.unions = unionMemo{}
	}
	return ok
}

// chooseVariant looks ahead in an object for its tag. It returns nil on a fault.
func (d *decoder) chooseVariant(n *node) *node {
	start, muted := d.mark(), d.log.muted
	d.log.muted = true
	variant, object := d.findTag(n.tag)
	d.log.muted = muted
	if variant != nil {
		d.rewind(start)
	} else if !muted {
		d.fault.path = d.path(object, true)
	}
	return variant
}

// findTag also returns the frame whose current member is at fault, if one is.
func (d *decoder) findTag(tag *tagChoice) (variant *node, at *frame) {
	start, outer := d.pos, d.top
	if !d.open('{') {
		return nil, nil
	}
	object := d.top
	for !d.nextIs(&tag.field.expected) {
		switch d.next() {
		case broken:
			return nil, outer
		case closed:
			object.field, object.count = tag.field, 1
			d.fail(Missing, start, "the field that selects the variant is absent")
			return nil, object
		}
		if !d.key() {
			return nil, outer
		}
		if d.tok.text == tag.field.name || tag.key.findKey(d.tok.text).index == 0 {
			break
		}
		if c := d.peek(); d.unions.ends == nil && (c == '{' || c == '[') {
			d.unions.ends = map[int]int{}
		}
		if !(skipper{scanner: &d.scanner, ends: d.unions.ends}).skip() {
			return nil, outer
		}
	}
	object.field = tag.field
	return d.readTag(tag), object
}

// readTag reads the tag as the field of each variant, until one has it.
func (d *decoder) readTag(tag *tagChoice) *node {
	c := d.peek()
	start := d.mark()
	if c == '"' && d.scalar(c) {
		if i := tag.values.find(d.tok.text); i >= 0 {
			return tag.variants[i]
		}
	}
	var chosen *node
	for _, variant := range tag.union.variants {
		d.rewind(start)
		f := tag.fieldOf(variant)
		switch ok := d.fieldValue(f, f.New()); {
		case ok && chosen != nil:
			d.fail(Ambiguous, start.pos, "the value could select more than one variant")
			return nil
		case ok:
			chosen = variant
		case d.fault.kind != Mismatch:
			return nil
		}
	}
	if chosen == nil {
		d.fail(Mismatch, start.pos, "want "+tag.values.choice())
	}
	return chosen
}

// untagged reads the value as each variant, and takes the one that fits.
func (d *decoder) untagged(n *node, at slot.Slot) bool {
	if d.unions.ends == nil {
		d.unions.ends = map[int]int{}
	}
	key := trialKey{d.pos, n}
	best, known := d.unions.results[key]
	if !known {
		d.unions.trying++
		best = d.tryVariants(n)
		// Only the trials of an enclosing union come this way again.
		if d.unions.trying--; d.unions.trying > 0 {
			if d.unions.results == nil {
				d.unions.results = map[trialKey]*trial{}
			}
			d.unions.results[key] = best
		}
	}
	d.pos = best.end
	if best.variant == nil {
		d.fault = best.fault
		return false
	}
	d.log.replay(best.notes)
	d.log.tally = d.log.plus(best.tally, 1)
	n.Value(at).Set(best.variant.Value(best.value))
	return true
}

// tryVariants prefers the variant that needs the fewest repairs, but does not
// choose between variants if that means dropping a key.
func (d *decoder) tryVariants(n *node) *trial {
	start := d.mark()
	var best, failure trial
	fits, tied := 0, false
	for _, variant := range n.variants {
		t := trial{variant: variant, value: variant.New()}
		ok := d.value(variant, t.value)
		t.end, t.tally = d.pos, d.log.plus(start.tally, -1)
		if !ok {
			if failure.fault.kind == "" || d.fault.kind == Limit || failure.fault.kind != Limit && t.end > failure.end {
				failure = trial{end: t.end, fault: d.fault}
			}
		} else if fits++; fits == 1 || t.tally.lessThan(best.tally) {
			t.notes = slices.Clone(d.log.notes[start.notes:])
			best, tied = t, false
		} else if !best.tally.lessThan(t.tally) {
			tied = true
		}
		d.rewind(start)
	}
	if fits == 0 {
		return &failure
	}
	if tied || fits > 1 && best.tally.dropped > 0 {
		d.fail(Ambiguous, start.pos, "the value fits more than one variant")
		return &trial{end: best.end, fault: d.fault}
	}
	return &best
}

func (t tally) lessThan(u tally) bool {
	return t.dropped < u.dropped || t.dropped == u.dropped && t.fitted < u.fitted
}
