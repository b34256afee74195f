// Package schema compares the JSON Schema adapter with its engines used bare.
package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	santhosh "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/xeipuuv/gojsonschema"

	"github.com/surecall/surecall/adapters/jsonschema"
)

const orderSchema = `{
	"$schema": %q, "type": "object", "additionalProperties": false, "required": ["id", "currency", "items"],
	"properties": {
		"id": {"type": "string", "pattern": "^ord_[0-9]+$"},
		"currency": {"enum": ["EUR", "GBP", "USD"]},
		"items": {"type": "array", "minItems": 1, "items": {"$ref": "#/definitions/item"}}
	},
	"definitions": {"item": {
		"type": "object", "additionalProperties": false, "required": ["name", "quantity", "price"],
		"properties": {
			"name": {"type": "string", "minLength": 1, "maxLength": 80},
			"quantity": {"type": "integer", "minimum": 1},
			"price": {"type": "number", "minimum": 0},
			"tags": {"type": "array", "items": {"type": "string"}}
		}
	}}
}`

type order struct {
	ID       string `json:"id"`
	Currency string `json:"currency"`
	Items    []item `json:"items"`
}

type item struct {
	Name     string   `json:"name"`
	Quantity int      `json:"quantity"`
	Price    float64  `json:"price"`
	Tags     []string `json:"tags"`
}

func orderOf(items int) order {
	o := order{ID: "ord_20270102", Currency: "EUR"}
	for i := range items {
		o.Items = append(o.Items, item{fmt.Sprintf("Café crème no. %05d", i), 1 + i%7, float64(199+i%5000) / 100, []string{"drink", "hot"}})
	}
	return o
}

const treeSchema = `{
	"$schema": %q, "type": "object", "required": ["name", "size"],
	"properties": {
		"name": {"type": "string"}, "size": {"type": "integer"},
		"children": {"type": "array", "items": {"$ref": "#"}}
	}
}`

func treeOf(depth int) map[string]any {
	children := []any{}
	for i := 0; depth > 0 && i < 3; i++ {
		children = append(children, treeOf(depth-1))
	}
	return map[string]any{"name": "a folder of files", "size": 4096.0, "children": children}
}

// A contender reports whether JSON text, a struct or a decoded map is valid.
type contender func(value any) bool

func bareGojsonschema(b *testing.B, schema string) contender {
	s, err := gojsonschema.NewSchema(gojsonschema.NewStringLoader(schema))
	check(b, err)
	return func(value any) bool {
		loader := gojsonschema.NewGoLoader(value)
		if text, ok := value.(json.RawMessage); ok {
			loader = gojsonschema.NewBytesLoader(text)
		}
		result, err := s.Validate(loader)
		return err == nil && result.Valid()
	}
}

func bareSanthosh(b *testing.B, schema string) contender {
	doc, err := santhosh.UnmarshalJSON(strings.NewReader(schema))
	check(b, err)
	compiler := santhosh.NewCompiler()
	check(b, compiler.AddResource("mem:///order.json", doc))
	s, err := compiler.Compile("mem:///order.json")
	check(b, err)
	return func(value any) bool {
		if o, ok := value.(order); ok { // it takes only decoded JSON
			text, err := json.Marshal(o)
			if err != nil {
				return false
			}
			value = json.RawMessage(text)
		}
		if text, ok := value.(json.RawMessage); ok {
			if value, err = santhosh.UnmarshalJSON(bytes.NewReader(text)); err != nil {
				return false
			}
		}
		return s.Validate(value) == nil
	}
}

func adapter(b *testing.B, schema string) contender {
	v, err := jsonschema.New([]byte(schema))
	check(b, err)
	return func(value any) bool { return v.Validate(value).Valid() }
}

func BenchmarkSchema(b *testing.B) {
	for _, engine := range []struct {
		name, draft, url string
		bare             func(*testing.B, string) contender
	}{
		{"gojsonschema", "draft7", "http://json-schema.org/draft-07/schema#", bareGojsonschema},
		{"santhosh", "draft2020", "https://json-schema.org/draft/2020-12/schema", bareSanthosh},
	} {
		schema := fmt.Sprintf(orderSchema, engine.url)
		ours, bare := adapter(b, schema), engine.bare(b, schema)
		compare := func(name string, value any, want bool) {
			b.Run(engine.draft+"-"+name+"/surecall", func(b *testing.B) { measure(b, ours, value, want) })
			b.Run(engine.draft+"-"+name+"/"+engine.name, func(b *testing.B) { measure(b, bare, value, want) })
		}
		for _, size := range []struct {
			name  string
			items int
		}{{"400B", 4}, {"20KB", 240}, {"1MB", 12_500}} {
			o := orderOf(size.items)
			var decoded map[string]any
			check(b, json.Unmarshal(textOf(b, o), &decoded))
			compare("text-"+size.name, textOf(b, o), true)
			compare("struct-"+size.name, o, true)
			compare("map-"+size.name, decoded, true)
		}
		bad := orderOf(240)
		bad.Items[120].Quantity = 0
		compare("invalid-text-20KB", textOf(b, bad), false)

		schema = fmt.Sprintf(treeSchema, engine.url)
		ours, bare = adapter(b, schema), engine.bare(b, schema)
		compare("recursive-map-20KB", treeOf(5), true)
	}
}

func measure(b *testing.B, valid contender, value any, want bool) {
	b.ReportAllocs()
	for b.Loop() {
		if valid(value) != want {
			b.Fatalf("want valid = %v", want)
		}
	}
}

func textOf(b *testing.B, o order) json.RawMessage {
	text, err := json.Marshal(o)
	check(b, err)
	return text
}

func check(b *testing.B, err error) {
	if err != nil {
		b.Fatal(err)
	}
}
