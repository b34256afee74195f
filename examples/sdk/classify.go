// Package sdk shows how to classify the errors of a provider's own SDK.
//
// It imports no SDK. The types in standins.go have the same members as the
// SDKs' errors; in your code, use the real ones.
package sdk

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/surecall/surecall/adapters/httpclient"
)

// ClassifyOpenAI classifies an error of openai-go.
func ClassifyOpenAI(err error) error {
	if e, ok := errors.AsType[*OpenAIError](err); ok { // *openai.Error
		return httpclient.Classify(e.Response)
	}
	if e, ok := errors.AsType[*StreamError](err); ok { // *ssestream.StreamError
		return httpclient.NewStatusError(0, nil, e.Event.Data)
	}
	return err
}

// ClassifyAnthropic classifies an error of anthropic-sdk-go.
func ClassifyAnthropic(err error) error {
	e, ok := errors.AsType[*AnthropicError](err) // *anthropic.Error
	if !ok {
		return err
	}
	var header http.Header
	if e.Response != nil {
		header = e.Response.Header
	}
	return httpclient.NewStatusError(e.StatusCode, header, []byte(e.RawJSON()))
}

// ClassifyGenAI classifies an error of google.golang.org/genai.
func ClassifyGenAI(err error) error {
	e, ok := errors.AsType[GenAIError](err) // genai.APIError, a value
	if !ok {
		return err
	}
	body, _ := json.Marshal(map[string]any{"status": e.Status, "message": e.Message, "details": e.Details})
	return httpclient.NewStatusError(e.Code, nil, body)
}
