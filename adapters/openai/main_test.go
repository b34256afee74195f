package openai_test

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/adapters/openai"
	"github.com/surecall/surecall/internal/fakeprovider"
	"github.com/surecall/surecall/structured/llm"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// Nothing that we print may hold these.
const (
	secretKey    = "sk-SECRET-0123456789"
	secretPrompt = "SECRET prompt"
)

var ask = llm.Request{Function: "ask", Messages: []llm.Message{{Role: llm.User, Parts: []llm.Part{{Text: secretPrompt}}}}}

// connect returns a client of a server that takes the steps.
func connect(t *testing.T, config openai.Config, steps ...fakeprovider.Step) (*openai.Client, *fakeprovider.Server) {
	t.Helper()
	server := fakeprovider.Script(steps...)
	t.Cleanup(server.Close)
	config.BaseURL, config.Model = server.URL+config.BaseURL, "m"
	client, err := openai.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return client, server
}
