package llm

import (
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Media is an image or a document for a prompt. Set either Data or URL, or use
// [ReadMedia]. It is plain data.
type Media struct {
	Data []byte `json:"data,omitempty"`
	// URL is an http, https or data URL. The provider fetches it; we never do.
	URL string `json:"url,omitempty"`
	// Type is a media type such as "image/png". If empty, it is read from Data.
	Type string `json:"type,omitempty"`
	// Name is the file name that a provider shows the model with a document.
	Name string `json:"name,omitempty"`
}

// ReadMedia reads the file at path. It is the only way from a path to a
// prompt: templates never open files.
func ReadMedia(path string) (Media, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Media{}, fmt.Errorf("llm: %w", err)
	}
	return Media{Data: data, Type: typeOf(data, path), Name: filepath.Base(path)}, nil
}

// String describes m without its content.
func (m Media) String() string {
	if m.URL != "" {
		return "media at a URL"
	}
	return fmt.Sprintf("media of %d bytes", len(m.Data))
}

const unknownType = "application/octet-stream"

// typeOf trusts the content before the name, because files are often misnamed.
func typeOf(data []byte, name string) string {
	found := http.DetectContentType(data)
	if found == unknownType {
		if byName := mime.TypeByExtension(filepath.Ext(name)); byName != "" {
			found = byName
		}
	}
	found, _, _ = strings.Cut(found, ";")
	return found
}

// resolve returns m, checked and with its Type filled in.
func (m Media) resolve() (*Media, error) {
	switch {
	case len(m.Data) == 0 && m.URL == "":
		return nil, errors.New("the media is empty")
	case len(m.Data) > 0 && m.URL != "":
		return nil, errors.New("the media has both Data and a URL")
	case m.URL != "":
		// Some servers would read a file URL from their own disk.
		u, err := url.Parse(m.URL)
		if err != nil || u.Scheme != "data" && (u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
			return nil, errors.New("the media's URL is not an http, https or data URL")
		}
	case m.Type == "":
		m.Type = typeOf(m.Data, m.Name)
	default:
		bare, _, err := mime.ParseMediaType(m.Type)
		if err != nil {
			return nil, errors.New("the media's Type is not a media type")
		}
		m.Type = bare
	}
	return &m, nil
}
