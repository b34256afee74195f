package httpclient

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/surecall/surecall/report"
)

// classifyWait is how long Classify waits for the body of a failed response.
const classifyWait = 2 * time.Second

// StatusError is a failure that a server reported. Make one with [Classify] or
// [NewStatusError].
//
// The server controls every field but StatusCode, and servers echo keys and
// prompts, so think before logging them. Neither Error nor JSON has them.
type StatusError struct {
	StatusCode int         // as sent: 200 for an error inside a successful response
	Header     http.Header `json:"-"` // the response's header, not a copy
	Body       []byte      `json:"-"` // at most the first 256 KiB

	Code    string `json:"-"` // the error's code, a number in decimal; may be empty
	Type    string `json:"-"` // the error's type or status; may be empty
	Message string `json:"-"` // the server's explanation, or a body that is not JSON

	// Reset is the time until the server's rate limits are all full again, or
	// zero. It is not the least time to wait: RetryAfter is.
	Reset time.Duration

	verdict
	delay time.Duration
	reply string
	spent bool
}

// Classify returns nil for a 2xx response and a [*StatusError] for any other.
//
// It reads at most 256 KiB of a failed response's body, for at most two
// seconds, and puts back what it read: the caller can still read the whole
// body, and must still close it.
func Classify(resp *http.Response) error {
	if isSuccess(resp.StatusCode) {
		return nil
	}
	e := NewStatusError(resp.StatusCode, resp.Header, peek(context.Background(), resp, classifyWait))
	e.spent = retriesSpent(resp)
	return e
}

// NewStatusError classifies a failure from its parts; header and body may be
// nil. The body is a whole response, a stream event's data, or the error object
// alone. With a 2xx status, or 0 for none, the body decides the class, and a
// body that says nothing known is a provider failure.
func NewStatusError(status int, header http.Header, body []byte) *StatusError {
	body = body[:min(len(body), maxErrorBody)]
	said := readErrorBody(body)
	delay, told := toldDelay(header, said.retryDelay)
	reset := readResets(header)
	e := &StatusError{
		StatusCode: status,
		Header:     header,
		Body:       bytes.Clone(body),
		Code:       said.code,
		Type:       said.kind,
		Message:    said.message,
		Reset:      reset.full,
		verdict:    judge(status, header, said, told),
		delay:      delay,
		reply:      said.generation,
	}
	if !told && e.class == report.RateLimited {
		e.delay = reset.wait
	}
	return e
}

// Error gives the status and, where the failure is a known one, its cause in
// this package's own words.
func (e *StatusError) Error() string {
	text := "server reported an error"
	if e.StatusCode != 0 {
		text = "HTTP " + strconv.Itoa(e.StatusCode)
		if isSuccess(e.StatusCode) {
			text += " with an error in the body"
		} else if name := http.StatusText(e.StatusCode); name != "" {
			text += " " + name
		}
	}
	if e.cause != "" {
		text += ": " + e.cause
	}
	if e.delay > 0 {
		text += " (retry after " + e.delay.String() + ")"
	}
	return text
}

// FailureClass returns the class that [report.ClassOf] reads. For a StatusError
// written as a literal it follows from StatusCode alone.
func (e *StatusError) FailureClass() report.Class {
	if e.class == "" {
		return classOfStatus(e.StatusCode)
	}
	return e.class
}

// RetryAfter returns the least time that the server asked us to wait, or zero.
func (e *StatusError) RetryAfter() time.Duration { return e.delay }

// Permanent reports whether a retry is ruled out whatever the class allows: the
// server sent "x-should-retry: false", or the token limit cut the reply.
func (e *StatusError) Permanent() bool { return e.permanent }

// RetriesSpent reports whether a [Transport] used up its retries to get this
// response. By default an executor around the client then makes none.
func (e *StatusError) RetriesSpent() bool { return e.spent }

// RawReply returns the model output that the server rejected, if it sent it.
func (e *StatusError) RawReply() string { return e.reply }

// OutcomeUnknown reports whether a gateway gave up waiting (504, or Cloudflare's
// 524), so that the server behind it may have done the work. Idempotency does
// not run such a call again.
func (e *StatusError) OutcomeUnknown() bool {
	return e.StatusCode == http.StatusGatewayTimeout || e.StatusCode == 524
}

func isSuccess(status int) bool { return status >= 200 && status < 300 }
