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
	var failure, isStream bool
	dispatch := func() error {
		data, failed := bytes.TrimSpace(buf.data.Bytes()), failure
		buf.data.Reset()
		failure = false
		switch {
		case failed:
			return r.serverError(data)
		case string(data) == "[DONE]":
			return errDone
		case len(data) == 0:
			return nil
		}
		return r.take(data)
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
			failure = string(bytes.TrimSpace(value)) == "error"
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

// splitLines is bufio.ScanLines without a new search of a long line at each read.
func splitLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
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
