package jsonschema_test

import (
	"strings"
	"testing"

	"github.com/surecall/surecall/adapters/jsonschema"
)

func TestName(t *testing.T) {
	for want, opts := range map[string][]jsonschema.Option{"json_schema": nil, "order": {jsonschema.WithName("order")}} {
		v := mustNew(t, []byte(`{"required":["a"]}`), opts...)
		passed, failed := v.Validate(1), v.Validate(struct{}{})
		if v.Name() != want || passed.ValidatorName() != want || failed.ValidatorName() != want || failed.Path() != "a" {
			t.Errorf("%s gave %v and %v, want the name %s and the path a", v.Name(), passed, failed, want)
		}
	}
}

func TestFormatsAssertOnRequest(t *testing.T) {
	onBothEngines(t, func(t *testing.T, draft string) {
		schema := schemaOf(draft, `"format":"date","items":{"format":"made-up"}`)
		wantValid(t, mustNew(t, schema).Validate("2026-02-30"))
		v := mustNew(t, schema, jsonschema.WithFormats())
		wantFailure(t, v.Validate("2026-02-30"), "(format)")
		for _, value := range []any{"2026-02-28", 5, []string{"a"}} {
			wantValid(t, v.Validate(value))
		}
	})
}

func TestReferences(t *testing.T) {
	supplied := []jsonschema.Option{
		jsonschema.WithReference("name.json", []byte(`{"type":"string"}`)),
		jsonschema.WithReference("https://example.com/a#", []byte(`{"definitions":{"b":{"$ref":"c"}}}`)),
		jsonschema.WithReference("schemas/c.json", []byte(`{"$id":"https://example.com/c","type":"string"}`)),
		jsonschema.WithReference("new.json", schemaOf(draft2020, `"$ref":"name.json","minLength":1`)),
	}
	onBothEngines(t, func(t *testing.T, draft string) {
		for _, ref := range []string{"name.json", "./name.json#", "https://example.com/a#/definitions/b", "schemas/c.json", "new.json"} {
			v := mustNew(t, schemaOf(draft, `"$ref":"`+ref+`"`), supplied...)
			wantValid(t, v.Validate("a"))
			wantFailure(t, v.Validate(1), "must be string")
		}
		wantFailure(t, mustNew(t, schemaOf(draft, `"$ref":"new.json"`), supplied...).Validate(""), "(minLength)")
	})
}

func TestSuppliedSchemaHasTheMainOnesDraft(t *testing.T) {
	tuple := jsonschema.WithReference("tuple.json", []byte(`{"items":[{"type":"string"}]}`))
	wantFailure(t, mustNew(t, schemaOf(draft7, `"$ref":"tuple.json"`), tuple).Validate([]int{1}), "[0]: must be string")
}

func TestDefsServeOldDraftsToo(t *testing.T) {
	onBothEngines(t, func(t *testing.T, draft string) {
		v := mustNew(t, schemaOf(draft, `"$defs":{"s":{"type":"string"},"t":true},"items":{"$ref":"#/$defs/s"}`))
		wantFailure(t, v.Validate([]int{1}), "[0]: must be string")
	})
	if _, err := jsonschema.New([]byte(`{"$defs":{"unused":{"$ref":"gone.json"}}}`)); err == nil {
		t.Error("an unknown reference in $defs compiled")
	}
}

func TestBadOptions(t *testing.T) {
	empty := []byte(`{}`)
	for want, opts := range map[string][]jsonschema.Option{
		"option is nil":       {nil},
		"name is blank":       {jsonschema.WithName(" ")},
		"must be positive":    {jsonschema.WithMaxBytes(0)},
		`("a"): the URL`:      {jsonschema.WithReference("a", empty), jsonschema.WithReference("a", empty)},
		`(""): the URL`:       {jsonschema.WithReference("", empty)},
		`("%zz"): the URL`:    {jsonschema.WithReference("%zz", empty)},
		`("a"): not valid JS`: {jsonschema.WithReference("a", []byte(`{`))},
	} {
		if _, err := jsonschema.New(empty, opts...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}
