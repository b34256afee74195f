package report

import (
	"context"
	"sync"
	"sync/atomic"
)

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

// RecordCall adds a model call and its reply to the attempt that ctx belongs
// to, and to the attempts of the executors around it. Outside an attempt it
// does nothing. The reply is kept for [Attempt.RawReply] and never printed.
func RecordCall(ctx context.Context, call ModelCall, reply string) {
	for {
		log, ok := ctx.Value(callLogKey{}).(*CallLog)
		if !ok {
			return
		}
		entry := &loggedCall{call: call, reply: reply}
		for {
			entry.before = log.last.Load()
			if log.last.CompareAndSwap(entry.before, entry) {
				break
			}
		}
		ctx = log.Context
	}
}

// CallLog is a context that collects what [RecordCall] is told. An executor
// makes one for each attempt that it records.
type CallLog struct {
	context.Context
	last atomic.Pointer[loggedCall]
}

type callLogKey struct{}

type loggedCall struct {
	call   ModelCall
	reply  string
	before *loggedCall
}

// An operation may keep its context for ever, so a log can never be reused.
// Logs are cut from blocks instead, which spreads one allocation over many.
type logBlock struct{ unused []CallLog }

const logsPerBlock = 32

var logBlocks = sync.Pool{New: func() any { return new(logBlock) }}

// NewCallLog returns an empty log derived from ctx.
func NewCallLog(ctx context.Context) *CallLog {
	block := logBlocks.Get().(*logBlock)
	if len(block.unused) == 0 {
		block.unused = make([]CallLog, logsPerBlock)
	}
	log := &block.unused[0]
	block.unused = block.unused[1:]
	logBlocks.Put(block)
	log.Context = ctx
	return log
}

// Value implements [context.Context].
func (l *CallLog) Value(key any) any {
	if key == (callLogKey{}) {
		return l
	}
	return l.Context.Value(key)
}

// MoveTo empties the log into a. The last reply of the first move becomes the
// attempt's raw reply, so a model that checks the value does not replace it.
func (l *CallLog) MoveTo(a *Attempt) {
	if l.last.Load() != nil {
		a.addCalls(l.last.Swap(nil))
	}
}

func (a *Attempt) addCalls(last *loggedCall) {
	var calls []ModelCall
	for entry := last; entry != nil; entry = entry.before {
		calls = append(calls, entry.call)
		if a.reply == nil && entry.reply != "" {
			a.reply = &entry.reply
		}
	}
	for i := range calls {
		a.Calls = append(a.Calls, calls[len(calls)-1-i])
	}
}
