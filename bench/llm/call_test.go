// Package llm_test times whole model calls and streams.
package llm_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/surecall/surecall/adapters/openai"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/structured/llm"
)

type item struct {
	Name     string  `json:"name"`
	Quantity float64 `json:"quantity"`
	Price    float64 `json:"price"`
}

type receipt struct {
	Merchant string  `json:"merchant"`
	Total    float64 `json:"total"`
	Currency string  `json:"currency"`
	Items    []item  `json:"items"`
}

type scan struct {
	Note  string
	Photo []byte
}

var extract = llm.Must(llm.New[receipt, scan]("extract", "Read this receipt.\n{{outputFormat}}\n{{.Note}}{{with .Photo}}{{image .}}{{end}}"))

// receiptOf returns a receipt and its JSON, of about size bytes.
func receiptOf(size int) (receipt, string) {
	r := receipt{Merchant: "Corner Cafe", Total: 12.5, Currency: "USD"}
	for i := range size / 58 {
		r.Items = append(r.Items, item{fmt.Sprintf("Flat white no. %d", i), float64(1 + i%3), 4.25})
	}
	return r, encode(r)
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// serve answers every request with a fixed body, so that the server's share of
// the time is as small as it can be.
func serve(b *testing.B, body string) (*httptest.Server, *openai.Client) {
	data := []byte(body)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = w.Write(data)
	}))
	b.Cleanup(server.Close)
	client, err := openai.New(openai.Config{BaseURL: server.URL, APIKey: "sk-0123456789abcdef", Model: "m"})
	if err != nil {
		b.Fatal(err)
	}
	return server, client
}

// contend times call, and checks its last answer.
func contend[T any](b *testing.B, name string, want T, call func(context.Context) (T, error)) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		ctx := context.Background()
		var got T
		var err error
		for b.Loop() {
			if got, err = call(ctx); err != nil {
				b.Fatal(err)
			}
		}
		if !reflect.DeepEqual(got, want) {
			b.Fatal("wrong answer")
		}
	})
}

// post sends the request that a careful programmer would write by hand.
func post(ctx context.Context, server *httptest.Server, prompt string, in scan, stream bool) (*http.Response, error) {
	type imageURL struct {
		URL string `json:"url"`
	}
	type part struct {
		Type     string   `json:"type"`
		Text     string   `json:"text,omitempty"`
		ImageURL imageURL `json:"image_url,omitzero"`
	}
	type message struct {
		Role    string `json:"role"`
		Content any    `json:"content"`
	}
	m := message{"user", prompt + in.Note}
	if in.Photo != nil {
		url := "data:image/png;base64," + base64.StdEncoding.EncodeToString(in.Photo)
		m.Content = []part{{Type: "text", Text: prompt + in.Note}, {Type: "image_url", ImageURL: imageURL{url}}}
	}
	body, err := json.Marshal(struct {
		Model    string    `json:"model"`
		Stream   bool      `json:"stream,omitempty"`
		Messages []message `json:"messages"`
	}{"m", stream, []message{m}})
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Authorization", "Bearer sk-0123456789abcdef")
	return server.Client().Do(req)
}

func byHand(ctx context.Context, server *httptest.Server, prompt string, in scan) (r receipt, err error) {
	resp, err := post(ctx, server, prompt, in, false)
	if err != nil {
		return r, err
	}
	defer resp.Body.Close()
	var reply struct {
		Choices []struct{ Message struct{ Content string } }
	}
	body, err := io.ReadAll(resp.Body)
	if err == nil {
		err = json.Unmarshal(body, &reply)
	}
	if err != nil || resp.StatusCode != http.StatusOK || len(reply.Choices) == 0 {
		return r, errors.Join(err, errors.New("no reply"))
	}
	err = json.Unmarshal([]byte(reply.Choices[0].Message.Content), &r)
	return r, err
}

func promptText(b *testing.B) string {
	req, err := extract.Render(scan{})
	if err != nil {
		b.Fatal(err)
	}
	return req.Messages[0].Parts[0].Text
}

// BenchmarkCall times a whole call over loopback, server included.
func BenchmarkCall(b *testing.B) {
	note := scan{Note: "From the Berlin trip."}
	for _, c := range []struct {
		name  string
		in    scan
		reply int
	}{
		{"reply-400B", note, 400},
		{"reply-20KB", note, 20 << 10},
		{"prompt-100KB", scan{Note: strings.Repeat("2 x \"Flat white\" 4.25\n", 100<<10/22)}, 400},
		{"image-1MB", scan{Photo: append([]byte("\x89PNG\r\n\x1a\n"), make([]byte, 1<<20)...)}, 400},
	} {
		want, text := receiptOf(c.reply)
		server, client := serve(b, `{"id":"c1","object":"chat.completion","model":"m","choices":[{"index":0,"message":{"role":"assistant","content":`+
			encode(text)+`},"finish_reason":"stop"}],"usage":{"prompt_tokens":90,"completion_tokens":100,"total_tokens":190}}`)
		prompt, call := promptText(b), extract.On(client)
		exec := builder.New[receipt](call).WithRetries(2).MustBuild()

		contend(b, c.name+"/surecall", want, func(ctx context.Context) (receipt, error) {
			res, err := exec.Run(ctx, c.in)
			return res.Value, err
		})
		contend(b, c.name+"/net-http", want, func(ctx context.Context) (receipt, error) { return byHand(ctx, server, prompt, c.in) })
	}
}
