package httpclient

import (
	"context"
	"io"
	"net/http"
	"time"
)

// maxErrorBody is the most that we read of a failed response.
const maxErrorBody = 256 << 10

// peek returns what arrives of resp's body within wait, up to maxErrorBody,
// and leaves the whole body readable. Reading a short body to its end also
// frees its connection for the next request.
func peek(ctx context.Context, resp *http.Response, wait time.Duration) []byte {
	if !hasBody(resp.Body) || resp.StatusCode == http.StatusSwitchingProtocols {
		return nil
	}
	b := &peekedBody{rest: resp.Body}
	resp.Body = b
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	for b.err == nil && len(b.head) < maxErrorBody {
		b.startRead(min(max(len(b.head), 1<<10), maxErrorBody-len(b.head)))
		select {
		case c := <-b.pending:
			b.take(c)
		case <-ctx.Done():
			return b.head
		}
	}
	return b.head
}

// peekedBody replays what peek read, then goes on with the rest.
type peekedBody struct {
	head    []byte
	pending chan chunk // a read under way, or nil
	err     error      // what ended the body while peeking
	rest    io.ReadCloser
}

type chunk struct {
	data []byte
	err  error
}

// startRead reads in the background, because the only way to interrupt a read
// is to destroy the body. Close ends a read that is still waiting.
func (b *peekedBody) startRead(size int) {
	pending := make(chan chunk, 1)
	b.pending = pending
	go func() {
		buf := make([]byte, size)
		n, err := b.rest.Read(buf)
		pending <- chunk{buf[:n], err}
	}()
}

func (b *peekedBody) take(c chunk) {
	b.head, b.err, b.pending = append(b.head, c.data...), c.err, nil
}

func (b *peekedBody) Read(p []byte) (int, error) {
	if len(b.head) == 0 && b.pending != nil {
		b.take(<-b.pending)
	}
	if len(b.head) > 0 {
		n := copy(p, b.head)
		b.head = b.head[n:]
		return n, nil
	}
	if b.err != nil {
		return 0, b.err
	}
	return b.rest.Read(p)
}

func (b *peekedBody) Close() error { return b.rest.Close() }
