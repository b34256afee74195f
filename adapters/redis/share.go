package redis

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

// A ShareOption adjusts [NewRate] or [ShareBreaker].
type ShareOption func(*line)

// OutageAfter sets how long Redis may leave every request unanswered before the
// process goes on from local state. The default is 250 ms.
func OutageAfter(d time.Duration) ShareOption { return func(l *line) { l.outageAfter = d } }

// OnOutage sets a function that is told the cause, once, each time the process
// falls back on local state. It may run on any goroutine and should be quick.
func OnOutage(report func(error)) ShareOption { return func(l *line) { l.onOutage = report } }

const (
	// recheckEvery spaces the requests that look for the end of an outage.
	recheckEvery = 250 * time.Millisecond
	// longestRequest bounds a request that hangs while others are answered.
	longestRequest = 5 * time.Second
)

var errSilent = errors.New("no reply in time")

// A line runs one script and knows whether Redis is answering it.
//
// Each request has a goroutine of its own, because go-redis by default reads
// past a context's deadline. Silence is measured over all requests together, so
// that a long queue for a connection is not taken for an outage.
type line struct {
	client      goredis.UniversalClient
	script      *goredis.Script
	keys        []string
	outageAfter time.Duration
	onOutage    func(error)

	mu         sync.Mutex
	unanswered int
	quietSince time.Time // the last reply, or the first request after it
	outage     error
	rechecked  time.Time
}

func newLine(client goredis.UniversalClient, script *goredis.Script, name string, keys []string, opts []ShareOption) (*line, error) {
	l := &line{client: client, script: script, keys: keys, outageAfter: 250 * time.Millisecond}
	for _, opt := range opts {
		opt(l)
	}
	var errs []error
	if client == nil {
		errs = append(errs, errors.New("redis: the client is nil"))
	}
	if name == "" {
		errs = append(errs, errors.New("redis: Name is empty; processes find what they share by it"))
	}
	if l.outageAfter <= 0 {
		errs = append(errs, fmt.Errorf("redis: OutageAfter is %v; it must be positive", l.outageAfter))
	}
	return l, errors.Join(errs...)
}

// status returns the cause of the present outage, if any, and whether this
// caller should send a request to see if it is over.
func (l *line) status() (recheck bool, outage error) {
	l.patience()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.outage != nil && l.unanswered == 0 && time.Since(l.rechecked) >= recheckEvery {
		recheck, l.rechecked = true, time.Now()
	}
	return recheck, l.outage
}

// patience returns how much longer Redis may stay silent, and begins an outage
// if that time is up.
func (l *line) patience() time.Duration {
	left := l.outageAfter
	l.mu.Lock()
	if l.unanswered > 0 {
		left -= time.Since(l.quietSince)
	}
	l.mu.Unlock()
	if left <= 0 {
		l.fail(errSilent)
	}
	return left
}

// fail begins an outage, unless one is on.
func (l *line) fail(cause error) {
	cause = l.explain(cause)
	l.mu.Lock()
	news := l.outage == nil
	if news {
		l.outage = cause
	}
	l.mu.Unlock()
	if news && l.onOutage != nil {
		l.onOutage(cause)
	}
}

func (l *line) explain(cause error) error { return fmt.Errorf("redis: %s: %w", l.keys[0], cause) }

type answer struct {
	numbers []int64
	err     error
}

// send starts a request. It outlives a caller who gives up, or callers with
// short deadlines would never find out that Redis hangs.
func (l *line) send(ctx context.Context, args ...any) (reply <-chan answer, abandon context.CancelFunc) {
	ctx, abandon = context.WithCancel(context.WithoutCancel(ctx))
	answered, sent := make(chan answer, 1), time.Now()
	l.mu.Lock()
	if l.unanswered++; l.unanswered == 1 {
		l.quietSince = sent
	}
	l.mu.Unlock()

	go func() {
		defer abandon()
		numbers, err := l.script.Run(ctx, l.client, l.keys, args...).Int64Slice()
		l.mu.Lock()
		l.unanswered--
		if err == nil {
			l.quietSince = time.Now()
			if l.quietSince.Sub(sent) < l.outageAfter { // a late reply is no recovery
				l.outage = nil
			}
		}
		l.mu.Unlock()
		if err != nil && ctx.Err() == nil {
			l.fail(err)
		}
		answered <- answer{numbers, err}
	}()
	return answered, abandon
}

// ask sends a request and waits for its reply, an outage or the end of ctx.
func (l *line) ask(ctx context.Context, args ...any) ([]int64, error) {
	reply, abandon := l.send(ctx, args...)
	giveUp := time.Now().Add(max(longestRequest, l.outageAfter))
	for {
		left := min(l.patience(), time.Until(giveUp))
		if left <= 0 {
			abandon()
			l.fail(errSilent)
			return nil, l.explain(errSilent)
		}
		select {
		case a := <-reply:
			if a.err != nil {
				return nil, l.explain(a.err)
			}
			return a.numbers, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(left):
		}
	}
}
