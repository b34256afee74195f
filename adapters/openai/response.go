package openai

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"net/http"
	"sync"
	"time"
)

const (
	// framingFactor is how many times MaxResponseBytes a stream may be on the
	// wire, where each token comes in a JSON object of its own.
	framingFactor = 16
	// drainWait is how long the end of a body may take to follow [DONE].
	// Reading it frees the connection for the next call.
	drainWait = 50 * time.Millisecond
	// maxPooled keeps a rare large response from staying in memory.
	maxPooled = 4 << 20
)

// responseError is a 2xx response that gives no reply: a provider failure. Its
// text leaves out the cause's, which can quote the server.
type responseError struct {
	text      string
	cause     error
	permanent bool
}

func (e *responseError) Error() string   { return e.text }
func (e *responseError) Unwrap() error   { return e.cause }
func (e *responseError) Permanent() bool { return e.permanent }

var (
	errNotCompletion = &responseError{text: "the response is not a chat completion: check BaseURL"}
	errNoChoices     = &responseError{text: "the response has no choices"}
	errTooLarge      = &responseError{text: "the response is larger than MaxResponseBytes", permanent: true}
	errStopped       = &responseError{text: "the stream stopped without a finish reason", cause: io.ErrUnexpectedEOF}
)

func brokeOff(err error) error {
	if errors.Is(err, errTooLarge) || errors.Is(err, bufio.ErrTooLong) {
		return errTooLarge
	}
	return &responseError{text: "the response broke off", cause: err}
}

// boundedReader fails where io.LimitedReader would pretend that the body ended.
type boundedReader struct {
	r           io.Reader
	read, limit int
}

func (b *boundedReader) Read(p []byte) (int, error) {
	n, err := b.r.Read(p)
	if b.read += n; b.read > b.limit {
		return 0, errTooLarge
	}
	return n, err
}

type buffers struct {
	in   *bufio.Reader
	data bytes.Buffer // a whole body, or one event's data
}

var bufferPool = sync.Pool{New: func() any { return &buffers{in: bufio.NewReader(nil)} }}

// read goes by the body rather than by what was asked: providers answer a
// streaming call with plain JSON, and mislabel both.
func (r *reading) read(resp *http.Response) error {
	defer r.assemble()
	r.header = resp.Header
	body := &boundedReader{r: resp.Body, limit: r.maxBytes}
	buf := bufferPool.Get().(*buffers)
	buf.in.Reset(body)
	defer func() {
		if buf.data.Cap() <= maxPooled {
			buf.in.Reset(nil)
			buf.data.Reset()
			bufferPool.Put(buf)
		}
	}()

	switch first, err := skipPadding(buf.in); {
	case err == io.EOF:
		return &responseError{text: "the response is empty", cause: io.ErrUnexpectedEOF}
	case err != nil:
		return brokeOff(err)
	case first == '{' || first == '[':
		return r.readWhole(buf)
	}
	body.limit = min(r.maxBytes, math.MaxInt/framingFactor) * framingFactor
	if err := r.readEvents(buf); err != errDone {
		return err
	}
	defer time.AfterFunc(drainWait, func() { resp.Body.Close() }).Stop()
	_, _ = buf.in.Discard(buf.in.Size())
	return r.ended(nil)
}

// skipPadding passes keep-alive lines and a byte order mark, and returns the
// next character without consuming it.
func skipPadding(in *bufio.Reader) (rune, error) {
	for {
		c, _, err := in.ReadRune()
		if err != nil {
			return 0, err
		}
		if c > ' ' && c != '\ufeff' {
			return c, in.UnreadRune()
		}
	}
}

func (r *reading) readWhole(buf *buffers) error {
	if _, err := buf.data.ReadFrom(buf.in); err != nil {
		return brokeOff(err)
	}
	if err := r.take(buf.data.Bytes()); err != nil || r.chosen {
		return err
	}
	return errNoChoices
}
