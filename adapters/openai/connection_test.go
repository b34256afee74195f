package openai_test

import (
	"io"
	"net/http"
	"net/http/httptest"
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
