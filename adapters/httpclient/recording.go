package httpclient

import (
	"errors"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
)

// maxRecording is the longest body that is resent without GetBody.
const maxRecording = 1 << 20

var errNotRecorded = errors.New("it is over 1 MiB and the request has no GetBody")

// A recording copies a request's body as it is sent, so that later attempts can
// send it too. It never reads ahead, so a streamed upload still streams.
type recording struct {
	source io.ReadCloser
	users  atomic.Int32  // the exchange and the open players; the last closes source
	turn   chan struct{} // held by the player that is reading source

	mu      sync.Mutex
	data    []byte
	read    int64 // from source; more than len(data) once the copy is given up
	dropped bool
	err     error // what ended source
}

func newRecording(source io.ReadCloser) *recording {
	r := &recording{source: source, turn: make(chan struct{}, 1)}
	r.users.Store(1)
	return r
}

// play returns the body from its start.
func (r *recording) play() (io.ReadCloser, error) {
	if err := r.lost(); err != nil {
		return nil, err
	}
	r.users.Add(1)
	return &player{recording: r, closed: make(chan struct{})}, nil
}

// lost says why the whole body cannot be sent again, if it cannot.
func (r *recording) lost() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.err != nil && r.err != io.EOF:
		return r.err
	case r.dropped:
		return errNotRecorded
	}
	return nil
}

func (r *recording) release() {
	if r.users.Add(-1) == 0 {
		r.source.Close()
	}
}

// replay reads what source has already given. fresh says that there is none.
func (r *recording) replay(p []byte, offset int64) (n int, fresh bool, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case offset == r.read:
		return 0, r.err == nil, r.err
	case r.dropped:
		return 0, false, errNotRecorded
	}
	return copy(p, r.data[offset:]), false, nil
}

func (r *recording) record(p []byte, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.read, r.err = r.read+int64(len(p)), err
	if r.dropped = r.read > maxRecording; r.dropped {
		r.data = nil
	} else {
		r.data = append(r.data, p...)
	}
}

// A player is one attempt's place in a recording.
type player struct {
	recording *recording
	offset    int64
	closed    chan struct{}
	closing   sync.Once
}

func (pl *player) Read(p []byte) (int, error) {
	n, fresh, err := pl.recording.replay(p, pl.offset)
	if fresh {
		n, err = pl.advance(p)
	}
	pl.offset += int64(n)
	return n, err
}

// advance reads source, unless another player did while this one waited.
func (pl *player) advance(p []byte) (int, error) {
	r := pl.recording
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-pl.closed:
		return 0, http.ErrBodyReadAfterClose
	}
	n, fresh, err := r.replay(p, pl.offset)
	if fresh {
		n, err = r.source.Read(p)
		r.record(p[:n], err)
	}
	return n, err
}

func (pl *player) Close() error {
	pl.closing.Do(func() {
		close(pl.closed)
		pl.recording.release()
	})
	return nil
}
