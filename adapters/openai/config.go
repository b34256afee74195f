package openai

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Config describes one model at one endpoint. BaseURL and Model are required.
//
// However it is printed, logged or marshaled, it shows only the model and the
// host.
type Config struct {
	// BaseURL is the address before /chat/completions, such as
	// "https://api.openai.com/v1". Its query is kept.
	BaseURL string
	// APIKey is sent as a bearer token. If it is empty, none is sent.
	APIKey string
	Model  string

	// Options are added to each request's body as they are, for example
	// "temperature" or "max_tokens". A nil value leaves its field out.
	//
	// The client adds only "stream_options", to ask for a stream's usage.
	// Mistral rejects that field: set it to nil there.
	Options map[string]any
	// Headers are added to each request, and replace the client's own.
	Headers map[string]string
	// HTTPClient sends the requests; it is never allowed to follow a redirect.
	// The default uses no proxy and leaves timeouts to the context.
	HTTPClient *http.Client

	// Mode says whether the provider is made to answer in JSON.
	Mode Mode
	// FilePart is the content part that carries a document: "file" (the
	// default), "image_url" for Gemini or "document_url" for Mistral.
	FilePart string
	// Provider names the endpoint in reports. The default is BaseURL's host.
	Provider string
	// MaxResponseBytes limits a response, and a stream's text. The default is
	// 16 MiB. A stream may spend 16 times as much on its framing.
	MaxResponseBytes int
}

// Mode is a provider's response_format.
type Mode string

// The modes. Whatever the mode, the reply is parsed and validated.
const (
	// Plain relies on the prompt alone, and works everywhere.
	Plain Mode = ""
	// JSONObject makes the provider write a JSON object.
	JSONObject Mode = "json_object"
	// JSONSchema sends the output type's schema: strict if the type fits
	// OpenAI's rules, and not strict if it holds something like a map.
	JSONSchema Mode = "json_schema"
)

// MarshalText returns a description that holds no secret. Loggers and encoders
// use it in place of the fields.
func (c Config) MarshalText() ([]byte, error) {
	var host string
	if u, err := c.endpoint(); err == nil {
		host = u.Host
	}
	return fmt.Appendf(nil, "openai.Config{%s at %s}", c.Model, host), nil
}

// Format prints what [Config.MarshalText] returns, for every verb.
func (c Config) Format(f fmt.State, _ rune) {
	text, _ := c.MarshalText()
	_, _ = f.Write(text)
}

func (c Config) endpoint() (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(c.BaseURL))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		// url.Parse's error would quote the URL, which can hold a key.
		return nil, errors.New(`BaseURL must be an http or https URL, such as "https://api.openai.com/v1"`)
	}
	if !strings.HasSuffix(strings.TrimRight(u.Path, "/"), "/chat/completions") {
		u = u.JoinPath("chat/completions")
	}
	return u, nil
}

// header returns the header of every request.
func (c Config) header() (http.Header, error) {
	header := http.Header{"Content-Type": {"application/json"}}
	var problems []error
	// A key that was read from a file often ends with a newline.
	if key := strings.TrimSpace(c.APIKey); strings.ContainsFunc(key, unicode.IsControl) {
		problems = append(problems, errors.New("APIKey holds a control character"))
	} else if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Headers)) {
		value := strings.TrimSpace(c.Headers[name])
		if name == "" || strings.ContainsFunc(name, isNotToken) {
			problems = append(problems, errors.New("a name in Headers is not a header name"))
		} else if strings.ContainsFunc(value, unicode.IsControl) {
			problems = append(problems, fmt.Errorf("a control character is in Headers[%q]", name))
		}
		header.Set(name, value)
	}
	return header, errors.Join(problems...)
}

// minSecretLength tells a key from a stand-in such as "ollama", which a reply
// may well mention.
const minSecretLength = 16

var credentialName = regexp.MustCompile(`(?i)(?:authorization|(?:^|api|subscription|access)[-_]?key|token|secret)$`)

// secrets returns the keys to take out of replies. Some gateways
// echo one as a model's text, and replies end up in case files and recordings.
func (c Config) secrets(query url.Values) secrets {
	keys := []string{strings.TrimSpace(c.APIKey)}
	add := func(name, value string) {
		if words := strings.Fields(value); len(words) > 0 && credentialName.MatchString(name) {
			keys = append(keys, words[len(words)-1]) // less a scheme such as Bearer
		}
	}
	for name, value := range c.Headers {
		add(name, value)
	}
	for name := range query {
		add(name, query.Get(name))
	}
	return slices.DeleteFunc(keys, func(key string) bool { return len(key) < minSecretLength })
}

func isNotToken(r rune) bool {
	return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
}

func (c Config) validate() error {
	var problems []error
	check := func(ok bool, format string, args ...any) {
		if !ok {
			problems = append(problems, fmt.Errorf(format, args...))
		}
	}
	check(strings.TrimSpace(c.Model) != "", "Model is required")
	check(slices.Contains([]Mode{Plain, JSONObject, JSONSchema}, c.Mode), "Mode must be Plain, JSONObject or JSONSchema")
	check(slices.Contains([]string{"", "file", "image_url", "document_url"}, c.FilePart), `FilePart must be "file", "image_url" or "document_url"`)
	check(c.MaxResponseBytes >= 0, "MaxResponseBytes is negative")
	for _, name := range []string{"model", "messages", "stream"} {
		check(c.Options[name] == nil, "Options cannot set %q: the client writes it", name)
	}
	check(c.Mode == Plain || c.Options["response_format"] == nil, `Mode and Options["response_format"] are both set`)
	return errors.Join(problems...)
}
