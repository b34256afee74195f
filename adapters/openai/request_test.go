package openai_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/adapters/openai"
	"github.com/surecall/surecall/internal/fakeprovider"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
)

func TestRequestBodies(t *testing.T) {
	user := func(parts ...llm.Part) llm.Request {
		return llm.Request{Messages: []llm.Message{{Role: llm.User, Parts: parts}}}
	}
	text := user(llm.Part{Text: `a"`}, llm.Part{Text: "b"})
	constrained := text
	constrained.Function = "read receipt/é" + strings.Repeat("x", 64)
	constrained.Output = llm.Output{Instruction: "JSON", Schema: json.RawMessage(`{"type":"object"}`), Strict: true}
	pdf := user(llm.Part{File: &llm.Media{Data: []byte("pdf"), Type: "application/pdf"}})
	const (
		plain    = `"messages":[{"role":"user","content":"a\"b"}]`
		withJSON = `"messages":[{"role":"user","content":"a\"b\n\nJSON"}]`
		pdfURL   = `"data:application/pdf;base64,cGRm"`
	)
	parts := func(list string) string { return `"messages":[{"role":"user","content":[` + list + `]}]` }

	for _, tt := range []struct {
		name   string
		config openai.Config
		req    llm.Request
		stream bool
		want   string
	}{
		{name: "only what the caller set", req: constrained, want: plain},
		{
			name: "options pass through", req: text,
			config: openai.Config{Options: map[string]any{"max_tokens": 9, "temperature": 0, "provider": map[string]bool{"require_parameters": true}, "seed": nil}},
			want:   plain + `,"max_tokens":9,"temperature":0,"provider":{"require_parameters":true}`,
		},
		{
			name: "text that needs escapes", req: user(llm.Part{Text: "\x00\t\r\n\\é\xff<"}),
			want: `"messages":[{"role":"user","content":"\u0000\t\r\n\\é\ufffd<"}]`,
		},
		{name: "a stream asks for usage", req: text, stream: true, want: plain + `,"stream":true,"stream_options":{"include_usage":true}`},
		{name: "mistral stream", req: text, stream: true, config: openai.Config{Options: map[string]any{"stream_options": nil}}, want: plain + `,"stream":true`},
		{name: "json_object", req: constrained, config: openai.Config{Mode: openai.JSONObject}, want: withJSON + `,"response_format":{"type":"json_object"}`},
		{name: "json_schema without a schema", req: text, config: openai.Config{Mode: openai.JSONSchema}, want: plain + `,"response_format":{"type":"json_object"}`},
		{
			name: "json_schema", req: constrained, config: openai.Config{Mode: openai.JSONSchema},
			want: withJSON + `,"response_format":{"type":"json_schema","json_schema":{"name":"read_receipt__` + strings.Repeat("x", 50) + `","strict":true,"schema":{"type":"object"}}}`,
		},
		{
			name: "images",
			req:  user(llm.Part{Text: "a"}, llm.Part{Image: &llm.Media{Data: []byte("png"), Type: "image/png"}}, llm.Part{Image: &llm.Media{URL: `https://example.com/"a`}}),
			want: parts(`{"type":"text","text":"a"},{"type":"image_url","image_url":{"url":"data:image/png;base64,cG5n"}},{"type":"image_url","image_url":{"url":"https://example.com/\"a"}}`),
		},
		{name: "file", req: pdf, want: parts(`{"type":"file","file":{"filename":"document.pdf","file_data":` + pdfURL + `}}`)},
		{
			name: "openrouter file by URL", req: user(llm.Part{File: &llm.Media{URL: "https://example.com/a.pdf", Name: "a.pdf"}}),
			want: parts(`{"type":"file","file":{"filename":"a.pdf","file_data":"https://example.com/a.pdf"}}`),
		},
		{name: "gemini file", req: pdf, config: openai.Config{FilePart: "image_url"}, want: parts(`{"type":"image_url","image_url":{"url":` + pdfURL + `}}`)},
		{name: "mistral file", req: pdf, config: openai.Config{FilePart: "document_url"}, want: parts(`{"type":"document_url","document_url":` + pdfURL + `}`)},
	} {
		t.Run(tt.name, func(t *testing.T) {
			client, server := connect(t, tt.config, fakeprovider.Say("hi"))
			var emit func(string)
			if tt.stream {
				emit = func(string) {}
			}
			if _, err := client.Stream(t.Context(), tt.req, emit); err != nil {
				t.Fatal(err)
			}
			var want, got any
			if err := json.Unmarshal([]byte(`{"model":"m",`+tt.want+`}`), &want); err != nil {
				t.Fatal(err)
			}
			if err := json.Unmarshal(server.Requests()[0].Body, &got); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAddressAndHeaders(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "from-the-environment")
	for _, tt := range []struct {
		config                      openai.Config
		authorization, azure, query string
	}{
		{config: openai.Config{}},
		{config: openai.Config{BaseURL: "/", APIKey: "k\r\n"}, authorization: "Bearer k"},
		{config: openai.Config{BaseURL: "/chat/completions", APIKey: "k", Headers: map[string]string{"authorization": "Token t"}}, authorization: "Token t"},
		{config: openai.Config{BaseURL: "?api-version=1", Headers: map[string]string{"api-key": "k"}}, azure: "k", query: "api-version=1"},
	} {
		client, server := connect(t, tt.config, fakeprovider.Say("hi"))
		clear(tt.config.Headers)
		if _, err := client.Complete(t.Context(), ask); err != nil {
			t.Fatal(err)
		}
		r := server.Requests()[0].HTTP
		want := []string{tt.authorization, tt.azure, tt.query, "application/json"}
		got := []string{r.Header.Get("Authorization"), r.Header.Get("Api-Key"), r.URL.RawQuery, r.Header.Get("Content-Type")}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestTheCallersClientFollowsNoRedirect(t *testing.T) {
	elsewhere := fakeprovider.Script(fakeprovider.Say("hi"))
	defer elsewhere.Close()
	own := &http.Client{Transport: &http.Transport{}}
	client, _ := connect(t, openai.Config{HTTPClient: own}, raw(307, "", "Location", elsewhere.URL+"/chat/completions"))
	_, err := client.Complete(t.Context(), ask)
	if report.ClassOf(err) != report.Request || len(elsewhere.Requests()) > 0 || own.CheckRedirect != nil {
		t.Errorf("got %v and %d redirected requests", err, len(elsewhere.Requests()))
	}
}

func TestAnIdempotencyKeyDoesNotLetTheTransportResend(t *testing.T) {
	hangUp := func(http.ResponseWriter, fakeprovider.Request) { panic(http.ErrAbortHandler) }
	config := openai.Config{BaseURL: "?key=SECRET", Headers: map[string]string{"idempotency-key": "1"}}
	client, server := connect(t, config, fakeprovider.Say("hi"), hangUp, fakeprovider.Say("again"))
	if _, err := client.Complete(t.Context(), ask); err != nil {
		t.Fatal(err)
	}
	_, err := client.Complete(t.Context(), ask)
	if report.ClassOf(err) != report.Provider || len(server.Requests()) != 2 || strings.Contains(printed(err), "SECRET") {
		t.Errorf("got %v after %d requests", err, len(server.Requests()))
	}
}

func TestNewListsEveryMistake(t *testing.T) {
	_, err := openai.New(openai.Config{
		BaseURL: "api.example.com/v1?key=SECRET", APIKey: "SEC\nRET", Mode: "xml", FilePart: "pdf", MaxResponseBytes: -1,
		Options: map[string]any{"stream": true, "response_format": "x", "seed": func() {}},
		Headers: map[string]string{"Bearer SECRET": "", "A": "SEC\x00RET"},
	})
	for _, want := range []string{"BaseURL", "Model", "APIKey", "Mode must", "FilePart", "MaxResponseBytes", `"stream"`, "response_format", `"seed"`, "a name in Headers", `Headers["A"]`} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v does not mention %s", err, want)
		}
	}
	if strings.Contains(printed(err), "SEC") {
		t.Errorf("a secret was printed: %v", err)
	}
}

func TestConfigAndClientPrintNoSecret(t *testing.T) {
	config := openai.Config{
		BaseURL: "https://me:SECRET@example.com/v1?key=SECRET", APIKey: secretKey, Model: "m",
		Headers: map[string]string{"api-key": secretKey}, Options: map[string]any{"user": "SECRET"},
	}
	client, err := openai.New(config)
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range []any{config, &config, struct{ Model openai.Config }{config}, client, *client, struct{ c *openai.Client }{client}} {
		if text := printed(v); strings.Contains(text, "SECRET") {
			t.Errorf("a secret was printed:\n%s", text)
		}
	}
	if text := printed(config); !strings.Contains(text, "m at example.com") {
		t.Errorf("the model and host are missing from:\n%s", text)
	}
}
