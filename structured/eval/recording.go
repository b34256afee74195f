package eval

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/eval/internal/values"
	"github.com/surecall/surecall/structured/eval/internal/yamlform"
	"github.com/surecall/surecall/structured/llm"
)

const recordingVersion = 1

// recording holds one model's replies to one case. Requests are only hashed.
type recording struct {
	Version int           `json:"version"`
	Prompt  string        `json:"prompt"`
	Schema  string        `json:"schema"`
	Runs    []recordedRun `json:"runs"`
}

type recordedRun struct {
	Calls []recordedCall `json:"calls"`
	// OutOfTime says that a deadline, not the policy, ended the retries.
	OutOfTime bool `json:"out_of_time"`
}

// unanswered reports whether the last call failed with nothing from the model.
func (r *recordedRun) unanswered() bool {
	if len(r.Calls) == 0 {
		return false
	}
	last := r.Calls[len(r.Calls)-1].Error
	return last != nil && last.Written == "" && last.Class != report.Refusal
}

type recordedCall struct {
	Request string `json:"request"`
	// Elapsed runs from the start of the execution to the end of the call or, for
	// the last call, of the execution.
	Elapsed time.Duration  `json:"elapsed"`
	Reply   llm.Reply      `json:"reply"`
	Error   *recordedError `json:"error"`
}

// recordedError has no message, because providers echo keys in theirs.
type recordedError struct {
	Class   report.Class  `json:"class"`
	Delay   time.Duration `json:"retry_after"`
	Final   bool          `json:"permanent"`
	Written string        `json:"raw_reply"`
}

func (e *recordedError) Error() string              { return fmt.Sprintf("a recorded failure of class %s", e.Class) }
func (e *recordedError) FailureClass() report.Class { return e.Class }
func (e *recordedError) RetryAfter() time.Duration  { return e.Delay }
func (e *recordedError) Permanent() bool            { return e.Final }
func (e *recordedError) RawReply() string           { return e.Written }

var recordingFormat, _ = modelOf[recording](nil)

func recordingPath(dir, model, name string) string {
	return filepath.Join(dir, fileName(model), fileName(name)+".yaml")
}

var (
	unsafeInName = regexp.MustCompile(`[^a-z0-9_.-]+|^\.|\.$`)
	deviceName   = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// fileName returns a name that every file system takes, and no other name gives.
func fileName(name string) string {
	safe := unsafeInName.ReplaceAllString(strings.ToLower(name), "_")
	safe = deviceName.ReplaceAllString(safe[:min(len(safe), 100)], "${1}_")
	if safe != name {
		safe += "+" + values.Hash(name)[:10]
	}
	return safe
}

func saveRecording(path string, made Fingerprint, runs []recordedRun) error {
	text, err := new(yamlform.Encoder).Marshal(recordingFormat, &recording{recordingVersion, made.Prompt, made.Schema, runs})
	if err != nil {
		return err
	}
	return writeFile(path, text, shared)
}

// loadRecording returns so many runs, or the reason why the file cannot give them.
func loadRecording(path string, want Fingerprint, runs int) ([]recordedRun, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: there is no recording", path)
	} else if err != nil {
		return nil, err
	}
	var r recording
	root, err := yamlform.Parse(data, recordingVersion)
	if err == nil {
		err = new(yamlform.Decoder).Decode(root, "", recordingFormat, &r)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s:%w", path, err)
	case r.Prompt != want.Prompt:
		return nil, fmt.Errorf("%s: the recording was made for a different prompt", path)
	case r.Schema != want.Schema:
		return nil, fmt.Errorf("%s: the recording was made for a different schema", path)
	case len(r.Runs) < runs:
		return nil, fmt.Errorf("%s: the recording holds %d of the %d repeats", path, len(r.Runs), runs)
	}
	return r.Runs[:runs], nil
}
