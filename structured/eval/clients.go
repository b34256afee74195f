package eval

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/eval/internal/values"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/timeout"
)

// savedReply gives one reply to every request.
type savedReply llm.Reply

func (r savedReply) Complete(context.Context, llm.Request) (llm.Reply, error) {
	return llm.Reply(r), nil
}

// requestKey identifies a request. A retry may quote the error before it, whose
// text a recording does not keep, so that text is left out.
func requestKey(req llm.Request, quoted string) string {
	if last := len(req.Messages) - 1; quoted != "" && last >= 0 {
		req.Messages = slices.Clone(req.Messages)
		parts := slices.Clone(req.Messages[last].Parts)
		for i := range parts {
			parts[i].Text = strings.Replace(parts[i].Text, quoted, "", 1)
		}
		req.Messages[last].Parts = parts
	}
	return values.Hash(req)
}

// quotable returns the text of a client's error if a retry could quote it.
func quotable(err error) string {
	if report.RawReplyOf(err) == "" {
		return ""
	}
	return err.Error()
}

// A recorder notes the calls of one execution.
type recorder struct {
	client llm.Client
	start  time.Time

	mu     sync.Mutex // hedges call at the same time
	calls  []recordedCall
	quoted string
}

func (r *recorder) Complete(ctx context.Context, req llm.Request) (llm.Reply, error) {
	r.mu.Lock()
	quoted := r.quoted
	r.mu.Unlock()
	reply, err := r.client.Complete(ctx, req)
	call := recordedCall{Request: requestKey(req, quoted), Elapsed: time.Since(r.start), Reply: reply}
	if err != nil {
		cause := cmp.Or(timeout.Interrupted(ctx, err), err)
		if ctx.Err() != nil && report.ClassOf(cause) == report.Canceled {
			return reply, err // a hedge's loser: in a replay the winner comes first
		}
		call.Reply.Text = ""
		call.Error = &recordedError{report.ClassOf(cause), report.DelayOf(cause), report.IsPermanent(cause), report.RawReplyOf(err)}
	}
	quoted = quotable(err)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls, r.quoted = append(r.calls, call), quoted
	return reply, err
}

func (r *recorder) finish(rep report.Report) recordedRun {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range r.calls {
		if i == len(r.calls)-1 {
			r.calls[i].Elapsed = rep.Duration
		}
		r.calls[i].Elapsed = r.calls[i].Elapsed.Round(time.Microsecond)
	}
	return recordedRun{r.calls, rep.StopReason == report.StopDeadline}
}

// A player answers from a recorded run, each call once. A request that it has no
// answer to cancels the execution, so that no retry or fallback can hide it.
type player struct {
	stop context.CancelCauseFunc

	mu      sync.Mutex
	run     recordedRun
	quoted  string
	elapsed time.Duration
	stale   error
}

var (
	errOtherRequest = errors.New("the recording was made for a different request: the input, or what a retry says, has changed")
	errMoreCalls    = errors.New("the pipeline makes more calls than were recorded")
)

func (p *player) Complete(_ context.Context, req llm.Request) (llm.Reply, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := requestKey(req, p.quoted)
	i := slices.IndexFunc(p.run.Calls, func(c recordedCall) bool { return c.Request == key })
	switch spent := len(p.run.Calls) == 0; {
	case spent && p.run.OutOfTime:
		return llm.Reply{}, &recordedError{Class: report.Timeout, Final: true}
	case i < 0:
		if p.stale = errOtherRequest; spent {
			p.stale = errMoreCalls
		}
		p.stop(p.stale)
		return llm.Reply{}, p.stale
	}
	call := p.run.Calls[i]
	p.run.Calls, p.elapsed, p.quoted = slices.Delete(p.run.Calls, i, i+1), max(p.elapsed, call.Elapsed), ""
	if call.Error == nil {
		return call.Reply, nil
	}
	p.quoted = quotable(call.Error)
	return call.Reply, call.Error
}

// finish returns the time that the played calls took when they were recorded.
func (p *player) finish() (time.Duration, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.elapsed, p.stale
}
