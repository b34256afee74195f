package openai

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// errDone is the [DONE] event.
var errDone = errors.New("done")

// readEvents reads server-sent events up to an error, [DONE] or the body's end.
func (r *reading) readEvents(buf *buffers) error {
	lines := bufio.NewScanner(buf.in)
	lines.Buffer(nil, r.maxBytes)
	lines.Split(splitLines())
	var pairs pairJoiner
	var failure, named, isStream bool
	dispatch := func() error {
		data, failed, other := bytes.TrimSpace(buf.data.Bytes()), failure, named
		buf.data.Reset()
		failure, named = false, false
		switch {
		case failed:
			return r.serverError(data)
		case string(data) == "[DONE]":
			return errDone
		case len(data) == 0, other && data[0] != '{': // such as a ping
			return nil
		}
		return r.take(pairs.mend(data))
	}

	for lines.Scan() {
		if len(lines.Bytes()) == 0 {
			if err := dispatch(); err != nil {
				return err
			}
			continue
		}
		field, value, _ := bytes.Cut(lines.Bytes(), []byte(":"))
		switch string(field) {
		case "": // a comment, sent to keep the connection alive
		case "event":
			name := string(bytes.TrimSpace(value))
			failure, named = name == "error", name != "message" && name != ""
		case "error": // not in the standard: llama.cpp in 2025
			failure = true
			fallthrough
		case "data":
			if buf.data.Len()+len(value) > r.maxBytes {
				return errTooLarge
			}
			buf.data.Write(value)
			buf.data.WriteByte('\n')
		default:
			// An error can also come as a line of bare JSON.
			if bytes.HasPrefix(field, []byte("{")) || bytes.HasPrefix(field, []byte("[")) {
				if err := r.take(lines.Bytes()); err != nil {
					return err
				}
			}
			continue
		}
		isStream = true
	}
	// The last event may lack its blank line. If it is cut, only usage is lost.
	if err := dispatch(); err != nil && err != errDone && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	if !isStream && lines.Err() == nil {
		return errNotCompletion
	}
	return r.ended(lines.Err())
}

// splitLines ends a line at CR, LF or both, and searches no byte twice.
func splitLines() bufio.SplitFunc {
	searched, afterCR := 0, false
	return func(data []byte, atEOF bool) (int, []byte, error) {
		start := 0
		if afterCR && len(data) > 0 && data[0] == '\n' {
			start = 1
		}
		from := max(start, searched)
		switch i := bytes.IndexAny(data[from:], "\r\n"); {
		case i >= 0:
			searched, afterCR = 0, data[from+i] == '\r'
			return from + i + 1, data[start : from+i], nil
		case atEOF && len(data) > start:
			searched = 0
			return len(data), data[start:], nil
		}
		searched = len(data)
		return 0, nil, nil
	}
}

// ended judges a stream that reported no error: it needs a finish reason.
func (r *reading) ended(readErr error) error {
	if readErr != nil {
		if err := brokeOff(readErr); r.reply.FinishReason == "" || err == errTooLarge {
			return err
		}
	}
	if r.reply.FinishReason == "" {
		return errStopped
	}
	return nil
}
