package openai_test

import (
	"cmp"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/surecall/surecall/adapters/openai"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
)

type verdict struct {
	Mood   string `json:"mood" enum:"happy,sad"`
	Urgent *bool  `json:"urgent"`
}

// TestRealServer checks the protocol against llama.cpp's server, with any model
// whose context is under 10,000 tokens. The model may know nothing, so grammars
// and schemas decide what it says.
func TestRealServer(t *testing.T) {
	baseURL := os.Getenv("SURECALL_TEST_BASE_URL")
	if baseURL == "" {
		t.Skip("set SURECALL_TEST_BASE_URL to a llama.cpp server, and SURECALL_TEST_API_KEY unless its key is local-key")
	}
	transport := &http.Transport{}
	defer transport.CloseIdleConnections()
	key := cmp.Or(os.Getenv("SURECALL_TEST_API_KEY"), "local-key")
	dial := func(key string, mode openai.Mode, options map[string]any) *openai.Client {
		client, err := openai.New(openai.Config{
			BaseURL: baseURL, APIKey: key, Model: "any", Mode: mode, Options: options, HTTPClient: &http.Client{Transport: transport},
		})
		if err != nil {
			t.Fatal(err)
		}
		return client
	}
	judge := llm.Must(llm.New[verdict, string]("judge", `{{role "system"}}{{outputFormat}}{{role "user"}}{{.}}`))
	on := func(client llm.Client) *builder.Executor[string, verdict] {
		return builder.New[verdict](judge.On(client)).MustBuild()
	}
	forced := map[string]any{"max_tokens": 200, "grammar": `root ::= "Sure: {mood: 'Happy', \"urgent\": true,}"`}
	isRight := func(t *testing.T, res builder.Result[verdict], err error) {
		t.Helper()
		if usage := res.Report.Usage(); err != nil || res.Value.Mood != "happy" || usage.InputTokens == 0 || usage.OutputTokens == 0 {
			t.Errorf("got %+v, %v\n%s", res.Value, err, res.Report)
		}
	}

	t.Run("plain", func(t *testing.T) {
		res, err := on(dial(key, openai.Plain, forced)).Run(t.Context(), "Good news!")
		isRight(t, res, err)
	})

	t.Run("schema mode", func(t *testing.T) {
		// The schema allows an answer or a decline. Each seed picks one, and a
		// random model may run on in its reason until the token limit.
		for seed := range 30 {
			res, err := on(dial(key, openai.JSONSchema, map[string]any{"seed": seed, "max_tokens": 300})).Run(t.Context(), "Good news!")
			switch attempt := res.Report.Attempts()[0]; {
			case err == nil && len(attempt.Calls[0].Repairs) == 0:
				return
			case report.ClassOf(err) != report.Refusal && attempt.Calls[0].FinishReason != "length":
				t.Errorf("seed %d: %q gave %v", seed, attempt.RawReply(), res.Report)
			}
		}
		t.Error("no seed gave an answer")
	})

	t.Run("streaming", func(t *testing.T) {
		partials := 0
		for update, err := range llm.Stream(t.Context(), judge, on(dial(key, openai.Plain, forced)).Run, "Good news!") {
			if update.Kind == llm.Done {
				isRight(t, update.Result, err)
			} else if partials++; update.Partial.SoFar.Mood != "" && update.Partial.SoFar.Mood != "happy" {
				t.Errorf("half an enum: %q", update.Partial.SoFar.Mood)
			}
		}
		if partials < 2 {
			t.Errorf("got %d partial values, want one for each field", partials)
		}
	})

	t.Run("token limit", func(t *testing.T) {
		res, err := on(dial(key, openai.JSONSchema, map[string]any{"max_tokens": 5})).Run(t.Context(), "Good news!")
		if report.ClassOf(err) != report.Parse || !report.IsPermanent(err) || res.Report.Usage().OutputTokens != 5 {
			t.Errorf("got %s", res.Report)
		}
	})

	t.Run("wrong key", func(t *testing.T) {
		_, err := on(dial(secretKey, openai.Plain, forced)).Run(t.Context(), "Good news!")
		if report.ClassOf(err) != report.Request || !strings.Contains(err.Error(), "401") {
			t.Errorf("got %v", err)
		}
	})

	t.Run("prompt too long", func(t *testing.T) {
		_, err := on(dial(key, openai.Plain, forced)).Run(t.Context(), strings.Repeat("a ", 10_000))
		if report.ClassOf(err) != report.Request || !strings.Contains(err.Error(), "too long") {
			t.Errorf("got %v", err)
		}
	})
}
