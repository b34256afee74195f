package jsonschema_test

import (
	"encoding/json"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/adapters/jsonschema"
	"github.com/surecall/surecall/validate"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	draft4    = "http://json-schema.org/draft-04/schema#"
	draft6    = "http://json-schema.org/draft-06/schema#"
	draft7    = "http://json-schema.org/draft-07/schema#"
	draft2019 = "https://json-schema.org/draft/2019-09/schema"
	draft2020 = "https://json-schema.org/draft/2020-12/schema"
)

// schemaOf wraps keywords in a schema of the given draft.
func schemaOf(draft, keywords string) []byte {
	return []byte(`{"$schema":"` + draft + `",` + keywords + `}`)
}

func mustNew(t *testing.T, schema []byte, opts ...jsonschema.Option) validate.Validator[any] {
	t.Helper()
	v, err := jsonschema.New(schema, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// onBothEngines runs test with a draft that each engine serves.
func onBothEngines(t *testing.T, test func(t *testing.T, draft string)) {
	t.Run("draft7", func(t *testing.T) { test(t, draft7) })
	t.Run("draft2020", func(t *testing.T) { test(t, draft2020) })
}

// tree decodes text as encoding/json does, keeping numbers exact.
func tree(t *testing.T, text string) any {
	t.Helper()
	dec := json.NewDecoder(strings.NewReader(text))
	dec.UseNumber()
	var value any
	if err := dec.Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}

func wantValid(t *testing.T, got validate.Result) {
	t.Helper()
	if !got.Valid() {
		t.Errorf("failed with %q, want success", got.Reason())
	}
}

func wantFailure(t *testing.T, got validate.Result, part string) {
	t.Helper()
	if got.Valid() || !strings.Contains(got.Reason(), part) {
		t.Errorf("valid = %v, reason = %q; want a failure with %q", got.Valid(), got.Reason(), part)
	}
}
