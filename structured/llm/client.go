package llm

import (
	"context"
	"encoding/json"

	"github.com/surecall/surecall/report"
)

// Client sends one request to a model. It must not retry, change the request
// or be unsafe for concurrent use.
type Client interface {
	// Complete returns the model's reply. Beside an error, which should declare
	// its class, the Reply holds whatever is known of the failed call.
	Complete(ctx context.Context, req Request) (Reply, error)
}

// StreamingClient is a [Client] that can pass a reply on as it is written.
// Under [Stream], a plain Client's reply arrives in one piece.
type StreamingClient interface {
	Client
	// Stream is Complete, and also hands each new piece of the reply's text to
	// emit, in order, before it returns. emit does not block.
	Stream(ctx context.Context, req Request, emit func(text string)) (Reply, error)
}

// Request is a rendered prompt. It is plain data: equal requests have equal
// JSON encodings.
type Request struct {
	Function string    `json:"function"` // the name of the function that asks
	Messages []Message `json:"messages"`
	Output   Output    `json:"output,omitzero"`
}

// JSONMessages returns the messages to send when the provider is made to answer
// in JSON: the last user message ends with r.Output.Instruction.
func (r Request) JSONMessages() []Message {
	if r.Output.Instruction == "" {
		return r.Messages
	}
	return withInstruction(r.Messages, r.Output.Instruction)
}

// Output is for a client that makes its provider answer in JSON. Other clients
// ignore it, since the messages already describe the answer.
//
// Providers constrain only objects, so it asks for an object around the answer
// or the decline. A function reads replies with and without that object.
type Output struct {
	Instruction string          `json:"instruction,omitempty"` // see Request.JSONMessages
	Schema      json.RawMessage `json:"schema,omitempty"`
	Strict      bool            `json:"strict,omitempty"` // Schema obeys OpenAI's strict rules
}

// Role says who wrote a message.
type Role string

// The roles that a prompt can name.
const (
	System    Role = "system"
	Developer Role = "developer"
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is one turn of a conversation.
type Message struct {
	Role  Role   `json:"role"`
	Parts []Part `json:"parts"`
}

// Part is a piece of a message. Exactly one field is set.
type Part struct {
	Text  string `json:"text,omitempty"`
	Image *Media `json:"image,omitempty"`
	File  *Media `json:"file,omitempty"`
}

// Reply is what a model wrote, without the reasoning that its provider sent
// apart. It is plain data.
//
// Provider, Model and FinishReason go into reports, so a client must not fill
// them with free text from a server.
type Reply struct {
	Text string `json:"text"`
	Stop Stop   `json:"stop,omitempty"`

	Provider     string       `json:"provider,omitempty"`
	Model        string       `json:"model,omitempty"`
	FinishReason string       `json:"finish_reason,omitempty"` // Stop, in the provider's word
	Usage        report.Usage `json:"usage,omitzero"`
}

// Stop says why a reply ended. The zero value means that nobody knows.
type Stop string

// The reasons for a reply to end.
const (
	StopComplete   Stop = "complete"    // the model finished, so the text is whole
	StopTokenLimit Stop = "token_limit" // the text was cut, however whole it looks
	StopRefusal    Stop = "refusal"     // the model or a filter declined; the text may say why
)
