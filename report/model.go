package report

// Usage counts the tokens that model calls used.
type Usage struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	// ReasoningTokens is the part of OutputTokens spent on reasoning.
	ReasoningTokens int `json:"reasoning_tokens,omitempty"`
}

// Add returns the sum of u and other.
func (u Usage) Add(other Usage) Usage {
	return Usage{
		InputTokens:     u.InputTokens + other.InputTokens,
		OutputTokens:    u.OutputTokens + other.OutputTokens,
		ReasoningTokens: u.ReasoningTokens + other.ReasoningTokens,
	}
}

// Repair is one change that a parser made to how a reply was written.
type Repair struct {
	Kind string `json:"kind"`
	Path string `json:"path,omitempty"`
}

// ModelCall describes one request to a model.
type ModelCall struct {
	Provider     string   `json:"provider,omitempty"`
	Model        string   `json:"model,omitempty"`
	FinishReason string   `json:"finish_reason,omitempty"`
	Usage        Usage    `json:"usage"`
	Repairs      []Repair `json:"repairs,omitempty"`
	// Fixup marks a call that was made to mend an earlier reply.
	Fixup bool `json:"fixup,omitempty"`
}
