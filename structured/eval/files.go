package eval

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// The modes of files. Their folders can also be searched by whoever can read.
const (
	private fs.FileMode = 0o600
	shared  fs.FileMode = 0o644
)

// writeFile puts data at path in one step, so that nobody reads half of it.
func writeFile(path string, data []byte, mode fs.FileMode) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, mode|mode&0o444>>2); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, ".draft-*")
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err == nil && mode == private {
		err = draft.Sync() // a live failure, unlike a test's output, cannot be made again
	}
	if err = errors.Join(err, draft.Chmod(mode), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // the first error is the one to tell
	}
	return err
}
