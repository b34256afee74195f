package sdk

import "net/http"

// OpenAIError stands in for openai.Error.
type OpenAIError struct{ Response *http.Response }

func (e *OpenAIError) Error() string { return e.Response.Status }

// StreamError stands in for openai-go's ssestream.StreamError.
type StreamError struct{ Event struct{ Data []byte } }

func (e *StreamError) Error() string { return string(e.Event.Data) }

// AnthropicError stands in for anthropic.Error.
type AnthropicError struct {
	StatusCode int
	Response   *http.Response
	raw        string
}

func (e *AnthropicError) Error() string { return e.raw }

// RawJSON returns the body of the response or the data of the event.
func (e *AnthropicError) RawJSON() string { return e.raw }

// GenAIError stands in for genai.APIError.
type GenAIError struct {
	Code            int
	Status, Message string
	Details         []map[string]any
}

func (e GenAIError) Error() string { return e.Message }
