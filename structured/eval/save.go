package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Save writes results.json, junit.xml and the page report.html to dir.
func (r *Result) Save(dir string) error {
	var problems []error
	for name, write := range map[string]func(io.Writer) error{
		"results.json": r.writeJSON, "junit.xml": r.writeJUnit, "report.html": r.writeHTML,
	} {
		var text bytes.Buffer
		err := write(&text)
		if err == nil {
			err = writeFile(filepath.Join(dir, name), text.Bytes(), shared)
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("eval: cannot save %s: %w", name, err))
		}
	}
	return errors.Join(problems...)
}

func (r *Result) writeJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// ReadResult reads a results.json that [Result.Save] wrote.
func ReadResult(path string) (*Result, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("eval: %w", err)
	}
	var r Result
	// A member of another type does not keep Unmarshal from reading the version.
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &r)
	switch f := r.Fingerprint; {
	case r.Version > resultVersion:
		err = fmt.Errorf("version %d is newer than this library, which reads version %d; upgrade it", r.Version, resultVersion)
	case err != nil:
	case r.Version != resultVersion || f.Prompt == "" || f.Schema == "" || f.Rules == "" || f.Cases == "":
		err = errors.New("not a saved result: the version or the fingerprint is missing")
	default:
		return &r, nil
	}
	return nil, fmt.Errorf("eval: %s: %w", path, err)
}
