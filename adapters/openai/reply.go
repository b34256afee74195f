package openai

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/surecall/surecall/adapters/httpclient"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
)

// completion is a whole response or one chunk of a stream.
type completion struct {
	Choices []choice `json:"choices"`
	outcome
	Groq outcome `json:"x_groq"`

	// Mistral and older vLLM write an error's members at the top.
	Object string `json:"object"`
	Detail any    `json:"detail"`
}

type outcome struct {
	Usage *usage          `json:"usage"`
	Error json.RawMessage `json:"error"`
}

type choice struct {
	Index        int             `json:"index"`
	Message      message         `json:"message"`
	Delta        message         `json:"delta"`
	FinishReason string          `json:"finish_reason"`
	Error        json.RawMessage `json:"error"`
}

type message struct {
	Content any    `json:"content"` // a string, a list of parts or null
	Refusal string `json:"refusal"`
}

// usage holds floats, so that a count written as 12.0 cannot spoil a reply.
type usage struct {
	Input   float64 `json:"prompt_tokens"`
	Output  float64 `json:"completion_tokens"`
	Details struct {
		Reasoning float64 `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
}

// reading builds a reply from one completion or from many chunks.
type reading struct {
	reply    llm.Reply
	emit     func(string)
	maxBytes int
	header   http.Header

	text, refusal []string
	size          int
	chosen        bool // a choice has arrived
	started       bool // a delta has arrived
}

func (r *reading) serverError(body []byte) error {
	return httpclient.NewStatusError(http.StatusOK, r.header, body)
}

// take adds one completion to the reply, and returns the error that it reports.
func (r *reading) take(data []byte) error {
	var c completion
	if err := json.Unmarshal(data, &c); err != nil {
		return r.undecodable(data, err)
	}
	if u := cmp.Or(c.Usage, c.Groq.Usage); u != nil {
		// Some providers repeat the running total, so the last one wins.
		r.reply.Usage = report.Usage{InputTokens: int(u.Input), OutputTokens: int(u.Output), ReasoningTokens: int(u.Details.Reasoning)}
	}
	var first choice
	for _, ch := range c.Choices {
		if ch.Index == 0 {
			first, r.chosen = ch, true
			break
		}
	}
	err := cmp.Or(r.takeMessage(first), r.takeFinish(first.FinishReason))
	for _, said := range []json.RawMessage{c.Error, first.Error, c.Groq.Error} {
		if isSet(said) {
			return r.serverError(said)
		}
	}
	if c.Object == "error" || c.Detail != nil && len(c.Choices) == 0 {
		return r.serverError(data)
	}
	return err
}

func (r *reading) undecodable(data []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && syntax.Offset >= int64(len(data)) {
		return &responseError{text: "the response ends in the middle of its JSON", cause: io.ErrUnexpectedEOF}
	}
	if data[0] == '[' { // Gemini's errors
		return r.serverError(data)
	}
	return errNotCompletion
}

func isSet(raw json.RawMessage) bool {
	switch string(raw) {
	case "", "null", `""`, "false", "{}":
		return false
	}
	return true
}

func (r *reading) takeMessage(ch choice) error {
	m := ch.Delta
	// Some servers repeat the whole message in a stream's last chunk.
	if r.started = r.started || m.Content != nil || m.Refusal != ""; !r.started {
		m = ch.Message
	}
	var text string
	switch content := m.Content.(type) {
	case nil:
	case string:
		text = content
	case []any:
		var refusal string
		text, refusal = readParts(content)
		m.Refusal += refusal
	default:
		return errNotCompletion
	}
	if r.size += len(text) + len(m.Refusal); r.size > r.maxBytes {
		return errTooLarge
	}
	if m.Refusal != "" {
		r.refusal = append(r.refusal, m.Refusal)
	}
	if text != "" {
		r.text = append(r.text, text)
		if r.emit != nil {
			r.emit(text)
		}
	}
	return nil
}

// readParts leaves out thinking, and every other part that is not the answer.
func readParts(parts []any) (text, refusal string) {
	var texts, refusals strings.Builder
	for _, p := range parts {
		part, _ := p.(map[string]any)
		if s, ok := part["text"].(string); ok && (part["type"] == "text" || part["type"] == nil) {
			texts.WriteString(s)
		} else if s, ok := part["refusal"].(string); ok {
			refusals.WriteString(s)
		}
	}
	return texts.String(), refusals.String()
}

// takeFinish reads a finish reason. The set is open, and only words that we
// know are passed on, since a report must hold none of the server's text.
func (r *reading) takeFinish(reason string) error {
	if reason == "" {
		return nil
	}
	if reason = strings.ToLower(reason); strings.HasPrefix(reason, "content_filter") {
		reason = "content_filter"
	}
	var stop llm.Stop
	switch reason {
	case "stop", "end_turn", "stop_sequence", "eos":
		stop = llm.StopComplete
	case "length", "model_length", "max_tokens":
		stop = llm.StopTokenLimit
	case "content_filter", "refusal", "safety", "recitation", "prohibited_content", "blocklist":
		stop = llm.StopRefusal
	case "error", "abort", "aborted", "insufficient_system_resource", "repetition":
		r.reply.FinishReason = reason
		return &responseError{text: "the provider broke off the reply (finish reason " + reason + ")"}
	case "tool_calls", "function_call":
	default:
		reason = "other"
	}
	// Azure's filter can object after "stop"; nothing takes an objection back.
	if r.reply.FinishReason == "" || stop == llm.StopRefusal || stop == llm.StopTokenLimit && r.reply.Stop != llm.StopRefusal {
		r.reply.Stop, r.reply.FinishReason = stop, reason
	}
	return nil
}

// assemble puts the pieces that have arrived into the reply.
func (r *reading) assemble() {
	r.reply.Text = strings.Join(r.text, "")
	if refusal := strings.Join(r.refusal, ""); strings.TrimSpace(refusal) != "" {
		r.reply.Text, r.reply.Stop = refusal, llm.StopRefusal
	}
}
