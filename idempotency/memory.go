package idempotency

import (
	"cmp"
	"container/heap"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"
)

// MemoryConfig bounds a [Memory]. The zero value gives the defaults.
type MemoryConfig struct {
	// MaxKeys is the most live keys. The default is 1,000,000.
	MaxKeys int
	// MaxBytes is the size of keys and values at which new keys are refused. The
	// executions then running still store their values. The default is 256 MiB.
	MaxBytes int
}

// Memory is a [Store] for one process. When it is full it refuses new keys; it
// never forgets a live one. It has no goroutine: each claim clears out a few
// expired records.
type Memory struct {
	limits MemoryConfig
	epoch  time.Time

	mu       sync.RWMutex
	entries  map[ID]*entry
	finished expiryHeap
	bytes    int
}

type entry struct {
	id ID
	Record
	expires time.Duration // since the epoch
	index   int           // in the heap, once finished
}

const (
	never = time.Duration(math.MaxInt64)
	// sweep is how many expired records one claim clears when there is room. It
	// outpaces growth, yet no caller pays for a whole generation.
	sweep = 16
)

// NewMemory returns an empty store.
func NewMemory(c MemoryConfig) (*Memory, error) {
	if c.MaxKeys < 0 || c.MaxBytes < 0 {
		return nil, errors.New("idempotency: MemoryConfig.MaxKeys and MaxBytes must not be negative")
	}
	return newMemory(c), nil
}

func newMemory(c MemoryConfig) *Memory {
	c = MemoryConfig{MaxKeys: cmp.Or(c.MaxKeys, 1_000_000), MaxBytes: cmp.Or(c.MaxBytes, 256<<20)}
	return &Memory{limits: c, epoch: time.Now(), entries: map[ID]*entry{}}
}

// Claim implements [Store].
func (m *Memory) Claim(_ context.Context, c Claim) (Record, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Since(m.epoch)
	for n := 0; len(m.finished) > 0 && m.finished[0].expires <= now && (n < sweep || m.full()); n++ {
		m.remove(m.finished[0])
	}
	switch e := m.entries[c.ID]; {
	case e == nil && m.full():
		return Record{}, fmt.Errorf("the memory store is full, with %d live keys and %d bytes: shorten the TTL or raise the limits in MemoryConfig", len(m.entries), m.bytes)
	case e == nil:
	case e.expires <= now, c.Takeover && e.State == Unknown && e.Fingerprint == c.Fingerprint:
		m.remove(e)
	default:
		return e.Record, nil
	}
	// The key may be a slice of a large request.
	e := &entry{id: ID{c.Operation, strings.Clone(c.Key)}, expires: never,
		Record: Record{State: Running, Owner: c.Owner, Fingerprint: c.Fingerprint}}
	m.entries[e.id] = e
	m.bytes += len(c.Key)
	return e.Record, nil
}

// Renew implements [Store]. A claim in memory never lapses.
func (m *Memory) Renew(_ context.Context, c Claim) error {
	if r := m.peek(c.ID); r.State != Running || r.Owner != c.Owner {
		return ErrClaimLost
	}
	return nil
}

// Finish implements [Store].
func (m *Memory) Finish(_ context.Context, c Claim, state State, value string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch e := m.entries[c.ID]; {
	case e == nil:
	case e.Owner != c.Owner:
		return ErrClaimLost
	case e.State != Running:
	case state == Free:
		m.remove(e)
	default:
		now := time.Since(m.epoch)
		e.State, e.Value, e.expires = state, value, now+min(c.TTL, never-max(now, 0))
		m.bytes += len(value)
		heap.Push(&m.finished, e)
	}
	return nil
}

// Release implements [Store].
func (m *Memory) Release(_ context.Context, id ID) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if e := m.entries[id]; e != nil {
		if e.State == Running {
			return ErrRunning
		}
		m.remove(e)
	}
	return nil
}

// peek returns the live record without claiming, so replays share the lock.
func (m *Memory) peek(id ID) Record {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if e := m.entries[id]; e != nil && time.Since(m.epoch) < e.expires {
		return e.Record
	}
	return Record{State: Free}
}

func (m *Memory) full() bool {
	return len(m.entries) >= m.limits.MaxKeys || m.bytes >= m.limits.MaxBytes
}

func (m *Memory) remove(e *entry) {
	if e.State != Running {
		heap.Remove(&m.finished, e.index)
	}
	delete(m.entries, e.id)
	m.bytes -= len(e.id.Key) + len(e.Value)
}

// expiryHeap keeps the record that expires first on top.
type expiryHeap []*entry

func (h expiryHeap) Len() int           { return len(h) }
func (h expiryHeap) Less(i, j int) bool { return h[i].expires < h[j].expires }

func (h expiryHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *expiryHeap) Push(x any) {
	e := x.(*entry)
	e.index, *h = len(*h), append(*h, e)
}

func (h *expiryHeap) Pop() any {
	last := len(*h) - 1
	e := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	return e
}
