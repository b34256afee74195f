package openai_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/surecall/surecall/adapters/openai"
	"github.com/surecall/surecall/internal/fakeprovider"
	"github.com/surecall/surecall/structured/llm"
)

func ExampleNew() {
	server := fakeprovider.Script(fakeprovider.Say(`["red", "green", "blue"]`)) // a scripted provider
	defer server.Close()
	baseURL := server.URL

	client, err := openai.New(openai.Config{
		BaseURL: baseURL, // such as https://api.openai.com/v1
		APIKey:  os.Getenv("MY_API_KEY"),
		Model:   "my-model",
		Options: map[string]any{"temperature": 0, "max_tokens": 2000},
		Mode:    openai.JSONSchema,
	})
	if err != nil {
		log.Fatal(err)
	}

	list := llm.Must(llm.New[[]string, string]("list", "Name three {{.}}."))
	fmt.Println(list.On(client)(context.Background(), "colours"))
	// Output: [red green blue] <nil>
}
