package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"

	"github.com/surecall/surecall/internal/option"
	"github.com/surecall/surecall/internal/reasoning"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/structured/parse"
)

// WithFactFeedback makes a retry tell the model of a missing field or a failed
// assertion, instead of asking afresh. "The total is missing" invites an
// invented total, so a value obtained this way is flagged for review.
func WithFactFeedback() Option {
	return option.New(func(c *config) { c.factFeedback = true })
}

// feedback returns the turns that show the model its last reply and what was
// wrong, if the previous attempt failed on this function's answer to this very
// question. pressed says that facts were fed back, now or earlier in the chain.
func (f *Function[In, T]) feedback(ctx context.Context, question []Message) (turns []Message, pressed bool) {
	last, ok := errors.AsType[*callError](retry.Previous(ctx))
	if !ok || last.question != f.identify(question) {
		return nil, false
	}
	const again = "Reply again in the format that was asked for. Do not invent anything."
	var complaint string
	switch blame := f.protocol.blame(last.cause, last.reply); {
	case blame == blameWriting:
		complaint, pressed = "Your reply could not be read: ", last.pressed
	case blame == blameFacts && f.factFeedback:
		complaint, pressed = "Your reply was not accepted: ", true
	default:
		return nil, false
	}
	return []Message{
		{Role: Assistant, Parts: []Part{{Text: last.reply[reasoning.End(last.reply):]}}},
		{Role: User, Parts: []Part{{Text: complaint + explain(last.cause) + "\n" + again + " " + f.protocol.decline.instruction}}},
	}, pressed
}

// explain puts a failure in words for a model, which cannot count columns.
func explain(err error) string {
	e, ok := errors.AsType[*parse.Error](err)
	switch {
	case !ok && report.ClassOf(err) == report.Validation:
		return err.Error()
	case !ok:
		return "it is not JSON in the format that was asked for"
	}
	text := e.Reason
	if e.Path != "" {
		text = e.Path + ": " + text
	}
	if at := near(e); at != "" && (e.Kind == parse.Syntax || e.Kind == parse.Mismatch) {
		text += fmt.Sprintf(", at %q", at)
	}
	return text
}

// identify hashes a question with this function's own seed. An error that held
// the question itself would keep its prompt and images alive.
func (f *Function[In, T]) identify(question []Message) uint64 {
	var h maphash.Hash
	h.SetSeed(f.seed)
	for _, m := range question {
		for _, p := range m.Parts {
			media := cmp.Or(p.Image, p.File, &Media{})
			maphash.WriteComparable(&h, [...]string{string(m.Role), p.Text, media.URL})
			h.Write(media.Data)
		}
	}
	return h.Sum64()
}
