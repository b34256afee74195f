package typemodel

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func (b *builder) fillStruct(n *Type, path string) {
	all := members(n.Go)
	if len(all) == 0 && hasUnexported(n.Go) {
		b.fail(path, "struct %s has no exported fields, so no reply could fill it", n.Go)
	}
	fields := make([]Field, len(all))
	for i, m := range all {
		fields[i] = b.field(m, path+"."+m.key)
		for j, other := range all {
			if j != i && other.needed() && other.pointer != nil && hasPrefix(m.Index, other.pointer) {
				fields[i].Needs = append(fields[i].Needs, j)
			}
		}
	}
	b.checkAliases(fields, path)
	n.Fields = fields
}

func (b *builder) field(m member, path string) Field {
	if m.unsettable != nil {
		b.fail(path, "embedded pointer %s is unexported and cannot be set; export its type or embed it by value", m.unsettable)
	}
	b.checkTag(m.Tag, path)
	f := Field{
		Name:        m.key,
		Aliases:     b.tagList(m.Tag, "alias", path),
		Description: strings.TrimSpace(cmp.Or(m.Tag.Get("desc"), m.Tag.Get("description"))),
		Type:        b.node(m.Type, path),
		Index:       m.Index,
		Required:    m.needed() && m.pointer == nil,
	}
	if enum := b.tagList(m.Tag, "enum", path); enum != nil {
		f.Type = b.narrow(f.Type, enum, path)
	}
	switch plainKind(indirect(m.Type)) {
	case Bool, Int, Uint, Float, String:
		f.Quoted = slices.Contains(m.options, "string")
	}
	return f
}

// needed reports whether the member is required in the struct that declares it.
func (m member) needed() bool {
	return m.Type.Kind() != reflect.Pointer && !slices.Contains(m.options, "omitempty") && !slices.Contains(m.options, "omitzero")
}

func (b *builder) checkAliases(fields []Field, path string) {
	owners := map[string][]string{}
	for _, f := range fields {
		owners[Fold(f.Name)] = append(owners[Fold(f.Name)], f.Name)
	}
	for _, f := range fields {
		for _, alias := range f.Aliases {
			key := Fold(alias)
			if i := slices.IndexFunc(owners[key], func(name string) bool { return name != f.Name }); i >= 0 {
				b.fail(path+"."+f.Name, "alias %q also names the field %q", alias, owners[key][i])
			}
			owners[key] = append(owners[key], f.Name)
		}
	}
}

// tagList reads a comma-separated tag. It returns nil if the tag is absent.
func (b *builder) tagList(tag reflect.StructTag, key, path string) []string {
	text, ok := tag.Lookup(key)
	if !ok {
		return nil
	}
	list := strings.Split(text, ",")
	for i := range list {
		list[i] = strings.TrimSpace(list[i])
	}
	if slices.Contains(list, "") {
		b.fail(path, "the %s tag has an empty entry", key)
		return nil
	}
	return list
}

var (
	tagPair = regexp.MustCompile(`^ *[^\s:"]+:("(?:[^"\\]|\\.)*") *`)
	ourTags = regexp.MustCompile(`\b(json|desc|alias|enum)\s*[:=]`)
)

// checkTag finds the syntax errors that make reflect skip a tag of ours in silence.
func (b *builder) checkTag(tag reflect.StructTag, path string) {
	if !ourTags.MatchString(string(tag)) {
		return
	}
	for rest := string(tag); rest != ""; {
		pair := tagPair.FindStringSubmatch(rest)
		if pair == nil || strings.HasPrefix(pair[0], ",") || !unquotes(pair[1]) {
			b.fail(path, `malformed struct tag at %#q; write key:"value" pairs with spaces between them, and escape quotes and backslashes`, rest)
			return
		}
		rest = rest[len(pair[0]):]
	}
}

func unquotes(quoted string) bool {
	_, err := strconv.Unquote(quoted)
	return err == nil
}

func hasUnexported(t reflect.Type) bool {
	for sf := range t.Fields() {
		if !sf.IsExported() && !sf.Anonymous && sf.Name != "_" {
			return true
		}
	}
	return false
}

func hasPrefix(index, prefix []int) bool {
	return len(index) >= len(prefix) && slices.Equal(index[:len(prefix)], prefix)
}
