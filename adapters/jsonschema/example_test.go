package jsonschema_test

import (
	"fmt"
	"log"

	"github.com/surecall/surecall/adapters/jsonschema"
	"github.com/surecall/surecall/validate"
)

func ExampleNew() {
	type Item struct {
		Quantity int `json:"quantity"`
	}
	type Order struct {
		Items []Item `json:"items"`
	}

	schema, err := jsonschema.New([]byte(`{
		"$schema": "http://json-schema.org/draft-07/schema#",
		"properties": {"items": {"items": {"properties": {"quantity": {"minimum": 1}}}}}
	}`))
	if err != nil {
		log.Fatal(err)
	}
	hasItems := validate.New("has_items", func(o Order) bool { return len(o.Items) > 0 }, "the order is empty")
	policy := validate.NewPolicy(validate.For[Order](schema), hasItems) // for a builder's WithValidation

	fmt.Println(policy.Validate(Order{Items: []Item{{Quantity: 2}, {Quantity: 0}}}))
	// Output: json_schema: items[1].quantity: must be at least 1 (minimum)
}

func ExampleNewText() {
	reply, err := jsonschema.NewText([]byte(`{"type": "object", "required": ["total"]}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.Validate(`{"total": 12.5}`))
	fmt.Println(reply.Validate(`{}`))
	fmt.Println(reply.Validate(`{"total": 12`))
	// Output:
	// json_schema: valid
	// json_schema: total: is missing (required)
	// json_schema: not valid JSON: the text ends before the value does, at byte 12
}

func ExampleWithReference() {
	contact, err := jsonschema.New([]byte(`{"properties": {"email": {"$ref": "email.json"}}}`),
		jsonschema.WithReference("email.json", []byte(`{"type": "string", "format": "email"}`)),
		jsonschema.WithFormats(),
		jsonschema.WithName("contact"),
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(contact.Validate(map[string]any{"email": "nobody"}))
	// Output: contact: email: must be a valid email (format)
}
