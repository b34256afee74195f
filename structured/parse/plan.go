package parse

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/internal/typemodel"
)

// plan is what the decoder needs to know of a target, worked out once.
type plan struct {
	root  *node
	nodes []*node
	sites int // the number of fields, plus one for the root
	// Members of an `any` are decoded as these.
	anyList, anyMap *node
	anyBoxes        struct{ float, text, list box }
	boxCount        int
	echo            *echo
}

// node is one type of the model, ready for decoding.
type node struct {
	kind typemodel.Kind
	slot.Type
	model *typemodel.Type
	id    int
	bits  int // of a number

	elem, key *node
	// entries are the slice types in which a map's keys and values are collected.
	entries [2]*node
	enum    *names

	fields   []field
	keys     *names
	required fieldSet
	embeds   bool // some field lies behind an embedded pointer

	variants []*node
	boxes    []box // by variant
	tag      *tagChoice

	nullable bool // null is a value of it, not the lack of one
}

// field is a member of a struct.
type field struct {
	name     string
	expected expectedKey
	// plain says that the field has no option, no embedded pointer, and a bit in fieldSet.low.
	plain bool
	bit   uint64
	*node
	via      []hop // the embedded pointers on the way
	offset   uintptr
	index    int
	site     int
	needs    []int
	optional bool
	quoted   bool
	// fragile says that null must not bring the field's embedded struct into
	// being, whose required fields would then be zeros that were never given.
	fragile bool
}

// box is a type that an interface can hold.
type box struct {
	slot.Box
	id int
}

// hop is an embedded pointer.
type hop struct {
	offset uintptr
	target slot.Type
}

// tagChoice picks a union's variant by the value of one field.
type tagChoice struct {
	union    *node
	field    *field // of one of the variants
	key      *names
	values   *names
	variants []*node // by index in values
}

type planner struct {
	plan
	known map[*typemodel.Type]*node
}

func newPlan(root *typemodel.Type) *plan {
	p := &planner{plan: plan{sites: 1}, known: map[*typemodel.Type]*node{}}
	p.root = p.node(root)
	for _, n := range p.nodes {
		if n.kind == typemodel.Union && n.model.Discriminator != "" {
			n.tag = newTagChoice(n)
		}
		for i := range n.fields {
			f := &n.fields[i]
			f.fragile = f.via != nil && (!f.nullable || slices.ContainsFunc(f.needs, func(j int) bool { return !n.fields[j].nullable }))
		}
	}
	return &p.plan
}

func (p *planner) node(t *typemodel.Type) *node {
	if n, ok := p.known[t]; ok {
		return n
	}
	n := &node{kind: t.Kind, Type: slot.TypeOf(t.Go), model: t, id: len(p.nodes)}
	p.known[t], p.nodes = n, append(p.nodes, n)
	if t.Enum != nil {
		n.enum = newNames(t.Enum)
	}
	if t.Elem != nil {
		n.elem = p.node(t.Elem)
	}
	switch t.Kind {
	case typemodel.Int, typemodel.Uint, typemodel.Float:
		n.bits = t.Go.Bits()
	case typemodel.Pointer, typemodel.Slice, typemodel.Raw:
		n.nullable = true
	case typemodel.Bytes:
		n.nullable, n.elem = true, p.node(&typemodel.Type{Kind: typemodel.Uint, Go: t.Go.Elem()})
	case typemodel.Unmarshaler, typemodel.Text:
		n.nullable = marshalsAsNull(t.Go)
	case typemodel.Any:
		n.nullable = true
		p.planAny()
	case typemodel.Map:
		n.nullable, n.key = true, p.node(t.Key)
		n.entries = [2]*node{p.node(sliceOf(t.Key)), p.node(sliceOf(t.Elem))}
	case typemodel.Struct:
		p.planStruct(n)
	case typemodel.Union:
		for _, v := range t.Variants {
			n.variants, n.boxes = append(n.variants, p.node(v)), append(n.boxes, p.box(t.Go, v.Go))
		}
	}
	return n
}

func sliceOf(t *typemodel.Type) *typemodel.Type {
	return &typemodel.Type{Kind: typemodel.Slice, Go: reflect.SliceOf(t.Go), Elem: t}
}

var (
	anyType    = &typemodel.Type{Kind: typemodel.Any, Go: reflect.TypeFor[any]()}
	stringType = &typemodel.Type{Kind: typemodel.String, Go: reflect.TypeFor[string]()}
	anyList    = sliceOf(anyType)
	anyMap     = &typemodel.Type{Kind: typemodel.Map, Go: reflect.TypeFor[map[string]any](), Key: stringType, Elem: anyType}
)

func (p *planner) planAny() {
	p.anyList, p.anyMap = p.node(anyList), p.node(anyMap)
	p.anyBoxes.float = p.box(anyType.Go, reflect.TypeFor[float64]())
	p.anyBoxes.text, p.anyBoxes.list = p.box(anyType.Go, stringType.Go), p.box(anyType.Go, anyList.Go)
}

func (p *planner) box(iface, held reflect.Type) box {
	p.boxCount++
	return box{slot.NewBox(iface, held), p.boxCount - 1}
}

// marshalsAsNull reports whether the zero value of t is written as null. If it
// is not, an unmarshaler that lets null pass would supply a value never given.
func marshalsAsNull(t reflect.Type) (null bool) {
	defer func() { _ = recover() }() // not every marshaler takes a zero value
	text, err := json.Marshal(reflect.New(t).Interface())
	return err == nil && string(text) == "null"
}

func (p *planner) planStruct(n *node) {
	fields := n.model.Fields
	n.fields = make([]field, len(fields))
	n.required.reset(len(fields))
	keys := make([]string, len(fields))
	for i, f := range fields {
		via, offset := locate(n.model.Go, f.Index)
		keys[i], n.embeds = f.Name, n.embeds || via != nil
		n.fields[i] = field{
			name: f.Name, expected: expectKey(f.Name), plain: via == nil && !f.Quoted && i < 64, bit: 1 << i,
			via: via, offset: offset,
			index: i, site: p.sites, needs: f.Needs, optional: !f.Required, quoted: f.Quoted,
		}
		p.sites++
		n.fields[i].node = p.node(f.Type)
		if f.Required {
			n.required.add(i)
		}
	}
	n.keys = newNames(keys)
	for i, f := range fields {
		for _, alias := range f.Aliases {
			n.keys.addSpelling(alias, i)
		}
	}
}

// locate turns a field's index into offsets.
func locate(t reflect.Type, index []int) (via []hop, offset uintptr) {
	for _, i := range index {
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
			via, offset = append(via, hop{offset, slot.TypeOf(t)}), 0
		}
		f := t.Field(i)
		t, offset = f.Type, offset+f.Offset
	}
	return via, offset
}

func newTagChoice(union *node) *tagChoice {
	name := union.model.Discriminator
	tag := &tagChoice{union: union, key: newNames([]string{name})}
	var values []string
	for _, v := range union.variants {
		tag.field = tag.fieldOf(v)
		for _, alias := range v.deref().model.Field(name).Aliases {
			tag.key.addSpelling(alias, 0)
		}
		for _, value := range tag.field.model.Enum {
			values, tag.variants = append(values, value), append(tag.variants, v)
		}
	}
	tag.values = newNames(values)
	return tag
}

func (t *tagChoice) fieldOf(variant *node) *field {
	s := variant.deref()
	return &s.fields[s.keys.find(t.union.model.Discriminator)]
}

func (n *node) deref() *node {
	for n.kind == typemodel.Pointer {
		n = n.elem
	}
	return n
}

func (n *node) isList() bool { return n.kind == typemodel.Slice || n.kind == typemodel.Array }

// subject returns the type of n's members if it is a list, and otherwise n.
func (n *node) subject() *node {
	if n = n.deref(); n.isList() {
		return n.elem.deref()
	}
	return n
}

// isKeyed reports whether n is an object whose keys are known.
func (n *node) isKeyed() bool { return n.kind == typemodel.Struct || n.tag != nil }

// isScalar reports whether JSON always writes n without brackets.
func (n *node) isScalar() bool {
	switch n.kind {
	case typemodel.Bool, typemodel.Int, typemodel.Uint, typemodel.Float, typemodel.String,
		typemodel.Number, typemodel.Time, typemodel.Text:
		return true
	}
	return n.enum != nil
}

// isText reports whether any text at all is a value of n.
func (n *node) isText() bool { return n.kind == typemodel.String && n.enum == nil }

// hasField reports whether key names a field of n, or of a variant of n.
func (n *node) hasField(key string) bool {
	if n = n.deref(); n.keys != nil {
		return n.keys.knows(key)
	}
	for _, v := range n.variants {
		if v.hasField(key) {
			return true
		}
	}
	return false
}
