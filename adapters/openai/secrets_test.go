package openai_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/surecall/surecall/adapters/openai"
	"github.com/surecall/surecall/internal/fakeprovider"
)

func TestAStreamHidesAnEchoedKeyHoweverItIsCut(t *testing.T) {
	const reply, want = "s sk-" + secretKey + secretKey + " sk-SEC", "s sk-[API key][API key] sk-SEC"
	for size := 1; size <= len(reply); size += 3 {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			for piece := range slices.Chunk([]byte(reply), size) {
				fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":%q}}]}`+"\n\n", piece)
			}
			fmt.Fprint(w, `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}`+"\n\n")
		}))
		t.Cleanup(server.Close)
		client, err := openai.New(openai.Config{BaseURL: server.URL, Model: "m", APIKey: secretKey})
		if err != nil {
			t.Fatal(err)
		}
		var shown strings.Builder
		got, err := client.Stream(t.Context(), ask, func(text string) { shown.WriteString(text) })
		if shown.String() != want || got.Text != want || err != nil {
			t.Errorf("in pieces of %d: showed %q and returned %q, %v", size, shown.String(), got.Text, err)
		}
	}
}

func TestAKeyIsHiddenWhereverItWasGiven(t *testing.T) {
	for reason, config := range map[string]openai.Config{
		"a header of one's own": {Headers: map[string]string{"Authorization": "Bearer " + secretKey}},
		"a gateway's header":    {Headers: map[string]string{"Ocp-Apim-Subscription-Key": secretKey}},
		"the query":             {BaseURL: "?key=" + secretKey},
	} {
		client, _ := connect(t, config, fakeprovider.Say("bad "+secretKey))
		if reply, err := client.Complete(t.Context(), ask); reply.Text != "bad [API key]" {
			t.Errorf("%s: got %q, %v", reason, reply.Text, err)
		}
	}
}
