package openai_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/surecall/surecall/adapters/openai"
)

func TestConnectionAfterAStream(t *testing.T) {
	for _, tc := range []struct {
		reason string
		start  func(http.Handler) *httptest.Server
		reused bool
	}{
		{"a local server may have dropped it", httptest.NewServer, false},
		{"a handshake is worth saving", httptest.NewTLSServer, true},
	} {
		peers := make(chan string, 2)
		server := tc.start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			peers <- r.RemoteAddr
			_, _ = io.WriteString(w, `data: {"choices":[{"delta":{"content":"hi"},"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
		}))
		t.Cleanup(server.Close)
		client, err := openai.New(openai.Config{BaseURL: server.URL, Model: "m", HTTPClient: server.Client()})
		if err != nil {
			t.Fatal(err)
		}
		for range 2 {
			if reply, err := client.Stream(t.Context(), ask, func(string) {}); reply.Text != "hi" || err != nil {
				t.Fatalf("%s: got %q, %v", tc.reason, reply.Text, err)
			}
		}
		if first, second := <-peers, <-peers; (first == second) != tc.reused {
			t.Errorf("%s: the calls came from %s and %s", tc.reason, first, second)
		}
	}
}

func TestEveryLineEndAndAPing(t *testing.T) {
	const stream = "event: ping\ndata: alive\n\n" + `data: {"choices":` + "\n" + `data: [{"delta":{"content":"hi"},"finish_reason":"stop"}]}` + "\n\n"
	for _, end := range []string{"\n", "\r\n", "\r"} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			for _, c := range []byte(strings.ReplaceAll(stream, "\n", end)) {
				_, _ = w.Write([]byte{c})
				w.(http.Flusher).Flush()
			}
		}))
		t.Cleanup(server.Close)
		client, err := openai.New(openai.Config{BaseURL: server.URL, Model: "m"})
		if err != nil {
			t.Fatal(err)
		}
		if reply, err := client.Stream(t.Context(), ask, func(string) {}); reply.Text != "hi" || err != nil {
			t.Errorf("lines that end in %q: got %q, %v", end, reply.Text, err)
		}
	}
}

func TestACharacterSplitBetweenEvents(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for _, piece := range []string{`a\ud83d`, ``, `\ude00\uD83D`, `\uDE01\ud83d\ude02`, `\\ud83d`} {
			_, _ = io.WriteString(w, `data: {"choices":[{"delta":{"content":"`+piece+`"},"finish_reason":"stop"}]}`+"\n\n")
		}
	}))
	defer server.Close()
	client, err := openai.New(openai.Config{BaseURL: server.URL, Model: "m"})
	if err != nil {
		t.Fatal(err)
	}
	if reply, err := client.Stream(t.Context(), ask, func(string) {}); reply.Text != `a😀😁😂\ud83d` {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}
