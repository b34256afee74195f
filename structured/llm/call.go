package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/surecall/surecall/internal/live"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/validate"
)

// call is one attempt: render, add feedback, ask, read, fix, record.
func (f *Function[In, T]) call(ctx context.Context, client Client, in In) (value T, err error) {
	req, err := f.render(in)
	if err != nil {
		return value, err
	}
	question := req.Messages
	feedback, pressed := f.feedback(ctx, question)
	req.Messages = append(slices.Clip(question), feedback...)

	out := openFeed(ctx, f)
	usable := false
	defer func() { out.end(usable) }()
	ctx = live.Mute(ctx)

	reply, err := ask(ctx, client, req, out)
	calls := []report.ModelCall{describe(reply)}
	var res parse.Result[T]
	if err == nil {
		if res, err = f.readReply(reply); err != nil && f.fixup != nil {
			res, err = f.fix(ctx, err, &calls)
		}
	} else {
		err = f.explainRejection(err)
	}
	last := &calls[len(calls)-1]
	last.Repairs = append(last.Repairs, res.Repairs...)
	raw := cmp.Or(reply.Text, report.RawReplyOf(err))
	RecordCall(ctx, calls[0], raw)
	for _, fixup := range calls[1:] {
		RecordCall(ctx, fixup, "") // the attempt's raw reply stays the first
	}

	if err != nil {
		return value, &callError{f.name, err, &exchange{raw, f.identify(question), pressed}}
	}
	usable = true
	flags := res.Flags
	if pressed {
		flags = append(slices.Clip(flags), validate.Failure("fact_feedback", "the model gave this value after being told what was missing or invalid"))
	}
	if len(flags) > 0 {
		return res.Value, &validate.ReviewError{Value: res.Value, Flags: flags}
	}
	return res.Value, nil
}

// ask streams the reply if out has a reader and the client can.
func ask(ctx context.Context, client Client, req Request, out *feed) (Reply, error) {
	if streaming, ok := client.(StreamingClient); ok && out != nil {
		return streaming.Stream(ctx, req, out.write)
	}
	reply, err := client.Complete(ctx, req)
	if err == nil && reply.Stop != StopRefusal {
		out.write(reply.Text)
	}
	return reply, err
}

// explainRejection looks into a reply that the provider rejected for its JSON.
// It may be a decline or lack a fact, and must then not be fed back as a slip.
func (f *Function[In, T]) explainRejection(failure error) error {
	raw := report.RawReplyOf(failure)
	if raw == "" || report.ClassOf(failure) != report.Parse || report.IsPermanent(failure) {
		return failure
	}
	if _, err := f.read(raw, false); report.ClassOf(err) == report.Refusal || f.protocol.blame(err, raw) == blameFacts {
		return fmt.Errorf("%w (%w)", err, failure)
	}
	return failure
}

func describe(reply Reply) report.ModelCall {
	return report.ModelCall{Provider: reply.Provider, Model: reply.Model, FinishReason: reply.FinishReason, Usage: reply.Usage}
}

// stopError is the failure of a reply that must not be read, or nil.
func stopError(reply Reply) error {
	switch reply.Stop {
	case StopRefusal:
		return &RefusalError{Reason: reply.Text}
	case StopTokenLimit:
		return retry.Permanent(unreadable(parse.Truncated, reply.Text, len(reply.Text), "the token limit cut the reply"))
	}
	return nil
}

func (f *Function[In, T]) readReply(reply Reply) (parse.Result[T], error) {
	if err := stopError(reply); err != nil {
		return parse.Result[T]{}, err
	}
	return f.read(reply.Text, reply.Stop == StopComplete)
}

// read turns a reply's text into a value, a decline or a failure.
func (f *Function[In, T]) read(raw string, whole bool) (res parse.Result[T], err error) {
	text, err := f.protocol.open(raw, whole)
	if err != nil {
		return res, err
	}
	if f.protocol.plainText {
		// As a JSON string the text is taken as it is, and assertions still apply.
		quoted, _ := json.Marshal(text)
		text = string(quoted)
	}
	if whole {
		res, err = f.parser.ParseWhole(text)
	} else {
		res, err = f.parser.Parse(text)
	}
	if e, ok := errors.AsType[*parse.Error](err); ok {
		e.Raw, e.Offset = raw, min(e.Offset, len(raw))
	}
	if err == nil && f.protocol.plainText && f.protocol.reasoningEnd(raw) > 0 {
		res.Repairs = append(res.Repairs, report.Repair{Kind: "reasoning"})
	}
	return res, err
}

// unreadable is a failure that the parser would report if it knew what we know.
func unreadable(kind parse.Kind, raw string, offset int, reason string) *parse.Error {
	before := raw[:offset]
	return &parse.Error{
		Kind: kind, Reason: reason, Raw: raw, Offset: offset,
		Line:   1 + strings.Count(before, "\n"),
		Column: 1 + len([]rune(before[strings.LastIndexByte(before, '\n')+1:])),
	}
}
