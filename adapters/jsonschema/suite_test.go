package jsonschema_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/surecall/surecall/adapters/jsonschema"
)

const suiteDir = "../../../shared/suites/json-schema"

type suiteGroup struct {
	Description string
	Schema      json.RawMessage
	Tests       []struct {
		Description string
		Data        json.RawMessage
		Valid       bool
	}
}

// The required tests of json-schema-org/JSON-Schema-Test-Suite.
func TestSuite(t *testing.T) {
	if _, err := os.Stat(suiteDir); err != nil {
		t.Skipf("the JSON Schema test suite is not at %s", suiteDir)
	}
	remotes := suiteRemotes(t)
	total, old, onClassic := 0, 0, 0
	for dir, draft := range map[string]string{
		"draft4": draft4, "draft6": draft6, "draft7": draft7, "draft2019-09": draft2019, "draft2020-12": draft2020,
	} {
		files, _ := filepath.Glob(filepath.Join(suiteDir, "tests", dir, "*.json"))
		for _, file := range files {
			var groups []suiteGroup
			if err := json.Unmarshal(readFile(t, file), &groups); err != nil {
				t.Fatal(err)
			}
			for _, group := range groups {
				where := filepath.Join(dir, filepath.Base(file)) + ": " + group.Description
				var opts []jsonschema.Option
				if bytes.Contains(group.Schema, []byte("localhost")) {
					opts = remotes
				}
				v, err := jsonschema.New(declare(t, group.Schema, draft), opts...)
				if err != nil {
					t.Errorf("%s: %v", where, err)
					continue
				}
				for _, test := range group.Tests {
					total++
					for form, value := range map[string]any{"text": test.Data, "tree": tree(t, string(test.Data))} {
						if got := v.Validate(value); got.Valid() != test.Valid {
							t.Errorf("%s: %s: as %s, valid = %v: %s", where, test.Description, form, got.Valid(), got.Reason())
						}
					}
					classic, ran := jsonschema.ClassicVerdict(v, string(test.Data))
					if ran && classic != test.Valid {
						t.Errorf("%s: %s: gojsonschema says valid = %v", where, test.Description, classic)
					}
					if len(dir) == len("draft7") {
						old++
						if ran {
							onClassic++
						}
					}
				}
			}
		}
	}
	if total != 4942 {
		t.Errorf("ran %d tests, want 4942", total)
	}
	t.Logf("gojsonschema ran %d of the %d tests of drafts 4, 6 and 7", onClassic, old)
	if onClassic*100 < old*95 {
		t.Error("gojsonschema should run at least 95% of them")
	}
}

func suiteRemotes(t *testing.T) []jsonschema.Option {
	var remotes []jsonschema.Option
	root := filepath.Join(suiteDir, "remotes")
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			remotes = append(remotes, jsonschema.WithReference("http://localhost:1234/"+path, readFile(t, filepath.Join(root, path))))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return remotes
}

// declare adds $schema where the suite leaves the draft to the folder's name.
func declare(t *testing.T, schema json.RawMessage, draft string) []byte {
	var object map[string]json.RawMessage
	if json.Unmarshal(schema, &object) != nil || object["$schema"] != nil {
		return schema
	}
	object["$schema"] = json.RawMessage(`"` + draft + `"`)
	declared, err := json.Marshal(object)
	if err != nil {
		t.Fatal(err)
	}
	return declared
}

func readFile(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
