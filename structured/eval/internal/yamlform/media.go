package yamlform

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/surecall/surecall/structured/llm"
)

var mediaType = reflect.TypeFor[llm.Media]()

// media reads a file's name, or a mapping of file, url, type and name.
func (d *Decoder) media(n *yaml.Node, v reflect.Value) (err error) {
	m := v.Addr().Interface().(*llm.Media)
	if n.Kind != yaml.MappingNode {
		*m, err = d.file(n)
		return err
	}
	if _, file := member(n, "file"); file != nil {
		if *m, err = d.file(file); err != nil {
			return err
		}
	}
	fields := map[string]*string{"file": new(string), "url": &m.URL, "type": &m.Type, "name": &m.Name}
	for key, value := range pairs(n) {
		field := fields[strings.ToLower(key.Value)]
		if field == nil {
			return fmt.Errorf("unknown or repeated key %q; the keys are file, url, type, name", key.Value)
		}
		delete(fields, strings.ToLower(key.Value))
		if *field, err = textOf(value); err != nil {
			return err
		}
	}
	return nil
}

// file reads the file that n names, or the bytes that it holds as !!binary.
func (d *Decoder) file(n *yaml.Node) (llm.Media, error) {
	text, err := textOf(n)
	switch {
	case err != nil || n.Tag == "!!binary":
		return llm.Media{Data: []byte(text)}, err
	case text == "":
		return llm.Media{}, errors.New("want the name of a file")
	}
	return d.ReadMedia(strings.ReplaceAll(text, `\`, "/"))
}

func (e *Encoder) media(m llm.Media) *yaml.Node {
	n := &yaml.Node{Kind: yaml.MappingNode}
	if len(m.Data) > 0 {
		add(n, "file", e.file(m.Data))
	}
	if m.URL != "" {
		add(n, "url", text(m.URL))
	}
	// Even when they are empty, or the file would supply them.
	add(n, "type", text(m.Type))
	add(n, "name", text(m.Name))
	return n
}

var extensions = map[string]string{
	"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/webp": "webp", "application/pdf": "pdf",
}

// file names data after its content, so that equal media share one file.
func (e *Encoder) file(data []byte) *yaml.Node {
	extension, known := extensions[http.DetectContentType(data)]
	if !known {
		extension = "bin"
	}
	sum := sha256.Sum256(data)
	name := fmt.Sprintf("media/%x.%s", sum[:12], extension)
	if e.Files == nil {
		e.Files = map[string][]byte{}
	}
	e.Files[name] = data
	return text(name)
}
