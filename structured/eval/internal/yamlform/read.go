// Package yamlform reads and writes Go values as YAML, under the names that
// they have in JSON. Reading is strict and its errors carry a line.
package yamlform

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Error is a mistake at a line of a document.
type Error struct {
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Cause) }

// Errorf returns an [*Error] at the line of n.
func Errorf(n *yaml.Node, format string, args ...any) error {
	return &Error{n.Line, fmt.Sprintf(format, args...)}
}

// Parse reads one document, a mapping whose key "version" holds version.
func Parse(data []byte, version int) (*yaml.Node, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, &Error{1, err.Error()}
	}
	if !bytes.HasSuffix(data, []byte("\n")) && !bytes.HasSuffix(data, []byte("\r")) {
		data = append(data, '\n') // or a closing block of text would lose its last line break
	}
	docs, err := documents(data)
	switch {
	case err != nil:
		return nil, locate(data, err)
	case len(docs) == 0:
		return nil, &Error{1, "the file is empty"}
	case len(docs) > 1:
		return nil, Errorf(docs[1], "a second document starts here; give it a file of its own")
	}
	if err := vet(docs[0]); err != nil {
		return nil, err
	}
	return docs[0], checkVersion(docs[0], version)
}

func documents(data []byte) ([]*yaml.Node, error) {
	var docs []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return docs, nil
		} else if err != nil {
			return nil, err
		}
		if root := doc.Content[0]; !isNull(root) {
			docs = append(docs, root)
		}
	}
}

var libraryPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

// locate finds the first line by which the text gives err. The library names no
// line for some errors, and for others the line before the enclosing block.
func locate(data []byte, err error) error {
	var ends []int
	end := 0
	for line := range bytes.Lines(data) {
		end += len(line)
		ends = append(ends, end)
	}
	line := sort.Search(len(ends), func(i int) bool {
		_, e := documents(data[:ends[i]])
		return e != nil && e.Error() == err.Error()
	})
	cause := libraryPrefix.ReplaceAllString(err.Error(), "")
	for _, hint := range hints {
		if hint.when.MatchString(cause) {
			cause += "; " + hint.remedy
		}
	}
	return &Error{line + 1, cause}
}

var hints = []struct {
	when   *regexp.Regexp
	remedy string
}{
	{regexp.MustCompile(`UTF-8|Unicode character$|control characters`), "save the file as UTF-8"},
	{regexp.MustCompile(`tab character|cannot start any token`), "indent with spaces, and quote text that starts with a symbol"},
	{regexp.MustCompile(`mapping values are not allowed|find expected ':'`), `put an ordinary space after each key's colon, and quote text that holds ": "`},
	{regexp.MustCompile(`escape character|hexdecimal`), "write a path with backslashes in single quotes"},
}

// vet refuses repeated keys, and aliases, with which a small file can stand for
// a huge value.
func vet(n *yaml.Node) error {
	if n.Kind == yaml.AliasNode {
		return Errorf(n, "aliases are not supported; write the value out")
	}
	lines := map[string]int{}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			if child.Kind != yaml.ScalarNode {
				return Errorf(child, "a key must be plain text")
			}
			if first, again := lines[child.Value]; again {
				return Errorf(child, "the key %q is repeated (first on line %d)", child.Value, first)
			}
			lines[child.Value] = child.Line
		}
		if err := vet(child); err != nil {
			return err
		}
	}
	return nil
}

func checkVersion(root *yaml.Node, known int) error {
	key, value := member(root, "version")
	if key == nil {
		return Errorf(root, "the format's version is missing; start the file with \"version: %d\"", known)
	}
	var version int
	switch err := value.Decode(&version); {
	case err == nil && version > known:
		return Errorf(value, "version %d is newer than this library, which reads version %d; upgrade it", version, known)
	case err != nil || version != known:
		return Errorf(value, "version: want the number %d", known)
	}
	return nil
}

// Find returns the key that the names lead to from n, or the last one found.
func Find(n *yaml.Node, names ...string) *yaml.Node {
	found := n
	for _, name := range names {
		key, value := member(n, name)
		if key == nil {
			break
		}
		found, n = key, value
	}
	return found
}

func member(n *yaml.Node, name string) (key, value *yaml.Node) {
	for key, value := range pairs(n) {
		if sameKey(key.Value, name) {
			return key, value
		}
	}
	return nil, nil
}

func pairs(n *yaml.Node) func(yield func(key, value *yaml.Node) bool) {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
			if !yield(n.Content[i], n.Content[i+1]) {
				return
			}
		}
	}
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }
