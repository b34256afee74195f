package eval

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/surecall/surecall/structured/llm"
)

// Load returns the suite's cases: Cases, then the files under Dir in the order
// of their paths. The error lists every bad case, with its file and line.
func (s Suite[In, T]) Load() ([]Case[In, T], error) {
	if err := s.checkTypes(); err != nil {
		return nil, fmt.Errorf("eval: %w", err)
	}
	var problems []error
	cases := slices.Clone(s.Cases)
	for i := range cases {
		c := &cases[i]
		c.source = fmt.Sprintf("Cases[%d]", i)
		if _, err := c.Expect.mistake(rootOf(s.Function.Shape())); err != nil {
			problems = append(problems, fmt.Errorf("%s (%s): %w", c.source, c.Name, err))
		}
	}
	if s.Dir != "" {
		files, err := s.loadDir()
		cases, problems = append(cases, files...), append(problems, err)
	}
	sources := make(map[string]string, len(cases))
	for _, c := range cases {
		// go test writes a space as an underscore, and some disks ignore case.
		key := strings.ToLower(strings.ReplaceAll(c.Name, " ", "_"))
		if first, taken := sources[key]; taken {
			problems = append(problems, fmt.Errorf("%s: the name %q is taken by %s", c.source, c.Name, first))
		} else if strings.TrimSpace(c.Name) == "" {
			problems = append(problems, fmt.Errorf("%s: the name is blank", c.source))
		}
		sources[key] = c.source
	}
	if err := errors.Join(problems...); err != nil {
		return nil, fmt.Errorf("eval: cannot load the cases:\n%w", err)
	}
	return cases, nil
}

func (s *Suite[In, T]) loadDir() (cases []Case[In, T], _ error) {
	input, err := modelOf[In](s.InputUnions)
	if err != nil {
		return nil, fmt.Errorf("a file cannot hold the input: %w", err)
	}
	root, err := os.OpenRoot(s.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	files := folder{root, map[string]llm.Media{}}
	reader := caseReader[In, T]{input: input, output: rootOf(s.Function.Shape()), validators: s.Validators}
	recordings, _ := os.Stat(s.Recordings) // nil if there are none
	var problems []error
	walkErr := fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(path.Base(name), ".")
		switch extension := strings.ToLower(path.Ext(name)); {
		case err != nil:
			return err
		case entry.IsDir() && (hidden || sameFile(entry, recordings)):
			return fs.SkipDir
		case entry.IsDir() || hidden || extension != ".yaml" && extension != ".yml":
			return nil
		}
		c, err := reader.load(files, name)
		if err != nil {
			problems = append(problems, err)
		} else {
			cases = append(cases, c)
		}
		return nil
	})
	if len(cases)+len(problems) == 0 && walkErr == nil && len(s.Cases) == 0 {
		walkErr = fmt.Errorf("%s holds no .yaml or .yml file", s.Dir)
	}
	return cases, errors.Join(append(problems, walkErr)...)
}

func sameFile(entry fs.DirEntry, file fs.FileInfo) bool {
	info, err := entry.Info()
	return err == nil && os.SameFile(info, file)
}

func (r *caseReader[In, T]) load(files folder, name string) (Case[In, T], error) {
	shown := files.path(name)
	err := files.vet(name, maxDocumentBytes)
	var data []byte
	if err == nil {
		data, err = files.ReadFile(name)
	}
	if err != nil {
		return Case[In, T]{}, fmt.Errorf("%s: %w", shown, err)
	}
	r.readMedia = func(media string) (llm.Media, error) { return files.media(path.Dir(name), media) }
	c, err := r.read(data)
	if err != nil {
		return c, fmt.Errorf("%s:%w", shown, err)
	}
	c.Name, c.source = cmp.Or(c.Name, strings.TrimSuffix(name, path.Ext(name))), shown+":"+c.source
	return c, nil
}

const (
	maxDocumentBytes = 32 << 20
	maxMediaBytes    = 256 << 20
)

// folder is the tree of case files, which no path or link in them may leave.
type folder struct {
	*os.Root
	loaded map[string]llm.Media
}

func (f folder) path(name string) string { return filepath.Join(f.Name(), name) }

func (f folder) vet(name string, limit int64) error {
	info, err := f.Stat(name)
	switch {
	case err != nil:
		return cmp.Or(errors.Unwrap(err), err)
	case !info.Mode().IsRegular():
		return errors.New("not a regular file")
	case info.Size() > limit:
		return fmt.Errorf("larger than the limit of %d MiB", limit>>20)
	}
	return nil
}

func (f folder) media(dir, name string) (m llm.Media, err error) {
	full := path.Join(dir, name)
	if path.IsAbs(name) || strings.Contains(name, ":") || !fs.ValidPath(full) {
		return m, fmt.Errorf("%.80q is not a path inside the case folder; write a URL as {url: ...}", name)
	}
	m, known := f.loaded[full]
	if known {
		return m, nil
	}
	if err = f.vet(full, maxMediaBytes); err == nil {
		m, err = llm.ReadMedia(f.path(full))
	}
	if err != nil {
		return m, fmt.Errorf("cannot read %q: %w", name, err)
	}
	f.loaded[full] = m
	return m, nil
}
