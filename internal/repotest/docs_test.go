package repotest_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	goBlock = regexp.MustCompile("(?ms)^ *```go\r?$(.*?)^ *```")
	link    = regexp.MustCompile(`\]\(([^)#:]+)(#[^)]*)?\)`)
)

func files(t *testing.T, ext string) map[string]string {
	t.Helper()
	found := map[string]string{}
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && (d.Name() == ".git" || d.Name() == "testdata") {
			return fs.SkipDir
		}
		if filepath.Ext(path) == ext {
			found[path] = read(t, path)
		}
		return err
	})
	if err != nil || len(found) == 0 {
		t.Fatalf("found %d %s files: %v", len(found), ext, err)
	}
	return found
}

// squeezed drops blank lines and the spacing that gofmt adds.
func squeezed(code string) string {
	text := "\n"
	for line := range strings.Lines(code) {
		if words := strings.Fields(line); len(words) > 0 {
			text += strings.Join(words, " ") + "\n"
		}
	}
	return text
}

// Each Go block is an excerpt of a file that the compiler checks. In a block,
// a line "// ..." stands for lines left out.
func TestCodeInDocsIsCompiled(t *testing.T) {
	var sources []string
	for _, code := range files(t, ".go") {
		sources = append(sources, squeezed(code))
	}
	for page, text := range files(t, ".md") {
		for _, block := range goBlock.FindAllStringSubmatch(text, -1) {
			holds := func(source string) bool {
				for run := range strings.SplitSeq(squeezed(block[1]), "// ...\n") {
					run = "\n" + strings.TrimPrefix(run, "\n")
					at := strings.Index(source, run)
					if at < 0 {
						return false
					}
					source = source[at+len(run)-1:]
				}
				return true
			}
			if !slices.ContainsFunc(sources, holds) {
				t.Errorf("%s: no Go file holds this block:%s", page, block[1])
			}
		}
	}
}

func TestDocsLinksResolve(t *testing.T) {
	readme := read(t, filepath.Join(root, "README.md"))
	for page, text := range files(t, ".md") {
		for _, target := range link.FindAllStringSubmatch(prose(text), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), target[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
		if filepath.Base(filepath.Dir(page)) == "docs" && !strings.Contains(readme, "(docs/"+filepath.Base(page)+")") {
			t.Errorf("the README does not list %s", page)
		}
	}
}

var code = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")

func prose(page string) string { return code.ReplaceAllString(page, "") }
