package redis

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/surecall/surecall/breaker"
)

// breakerPoll is how often a process reads the shared state.
const breakerPoll = 200 * time.Millisecond

// A SharedBreaker keeps a breaker in step with those of the same name in other
// processes, until it is closed.
type SharedBreaker struct {
	link  *breaker.Link
	line  *line
	seen  int64 // the id of the last record read or written
	close func() error
}

// ShareBreaker makes b open and close together with the breakers that share its
// name. Each process counts its own failures and sends its own probes; what one
// decides, the others adopt within a second, as they do ForceOpen and Reset.
//
// Calls through b never wait for Redis: a goroutine sends decisions as they are
// made and reads the shared state five times a second. ShareBreaker reads it
// once before it returns. Redis being out of reach, then or later, is no error:
// b goes on alone and [breaker.Breaker.Local] says so.
func ShareBreaker(client goredis.UniversalClient, b *breaker.Breaker, opts ...ShareOption) (*SharedBreaker, error) {
	if b == nil {
		return nil, errors.New("redis: the breaker is nil")
	}
	l, err := newLine(client, breakerScript, b.Name(), []string{keyFor("breaker", b.Name())}, opts)
	if err != nil {
		return nil, err
	}
	link, err := b.Link()
	if err != nil {
		return nil, err
	}
	s := &SharedBreaker{link: link, line: l}
	_ = link.Sync(s.exchange) // a failure shows in Local and OnOutage

	stop, stopped := make(chan struct{}), make(chan error)
	go func() { stopped <- s.follow(stop) }()
	s.close = sync.OnceValue(func() error {
		defer link.Close()
		close(stop)
		return <-stopped
	})
	return s, nil
}

// Close stops sharing; the breaker goes on alone and the client stays open. It
// first sends any decision not yet sent, and returns an error if it cannot.
// Do not call it from the breaker's OnStateChange.
func (s *SharedBreaker) Close() error { return s.close() }

func (s *SharedBreaker) follow(stop <-chan struct{}) error {
	poll := time.NewTicker(breakerPoll)
	defer poll.Stop()
	for {
		select {
		case <-poll.C:
		case <-s.link.Pending():
		case <-stop:
			return s.link.Sync(func(ours *breaker.Verdict) (*breaker.Verdict, error) {
				if ours == nil {
					return nil, nil
				}
				return s.swap(ours)
			})
		}
		_ = s.link.Sync(s.exchange)
	}
}

// exchange is swap, but asks little of a Redis that is down.
func (s *SharedBreaker) exchange(ours *breaker.Verdict) (*breaker.Verdict, error) {
	if recheck, outage := s.line.status(); outage != nil && !recheck {
		return nil, outage
	}
	return s.swap(ours)
}

// swap offers our verdict, if any, and returns the shared one if that is news.
func (s *SharedBreaker) swap(ours *breaker.Verdict) (*breaker.Verdict, error) {
	state, left := breakerOffer(ours)
	id := 1 + rand.Int64N(1<<52) // exact as a Lua number
	reply, err := s.line.ask(context.Background(), state, left.Milliseconds(), ours != nil && ours.Manual, s.seen, id)
	if err != nil {
		return nil, err
	}
	sharedID, open, millis := reply[0], reply[1] == 1, reply[2]
	news := sharedID != s.seen || state != "" // a refused offer must be undone
	s.seen = sharedID
	switch {
	case sharedID == 0 || sharedID == id || !news:
		return nil, nil
	case !open:
		return &breaker.Verdict{State: breaker.Closed}, nil
	case millis < 0:
		return &breaker.Verdict{State: breaker.Open}, nil
	}
	return &breaker.Verdict{State: breaker.Open, Until: time.Now().Add(time.Duration(millis) * time.Millisecond)}, nil
}

// breakerOffer returns the state to store for v, or "", and how long it holds.
func breakerOffer(v *breaker.Verdict) (state string, left time.Duration) {
	switch {
	case v == nil:
		return "", 0
	case v.State == breaker.Closed:
		return "closed", 0
	case v.Until.IsZero():
		return "forced", 0
	}
	if left = max(time.Until(v.Until), 0); left == 0 && !v.Manual {
		return "", 0 // it ran out during an outage
	}
	return "open", left
}

// breakerScript keeps the latest verdict in a hash of v (the format version),
// id, state (closed, open or forced) and until, in milliseconds on the server's
// clock. Unless it is manual, an offer does not replace a forced state, nor
// close a breaker that opened again since its sender last looked. The reply is
// the id (0 for no record), 1 if open, and the milliseconds left (-1 if forced).
var breakerScript = goredis.NewScript(`
local offer, manual, seen = ARGV[1], ARGV[3] == '1', ARGV[4]
local day = 86400000
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local version, id, state, ends = unpack(redis.call('HMGET', KEYS[1], 'v', 'id', 'state', 'until'))
if version and version ~= '1' then return redis.error_reply('ERR the record has a format that this release cannot read') end

local outranked = state == 'forced' or (offer == 'closed' and state == 'open' and id ~= seen)
if offer ~= '' and (manual or not outranked) then
  id, state, ends = ARGV[5], offer, string.format('%.0f', now + ARGV[2])
  redis.call('HSET', KEYS[1], 'v', '1', 'id', id, 'state', state, 'until', ends)
  if state == 'forced' then
    redis.call('PERSIST', KEYS[1])
  else
    redis.call('PEXPIRE', KEYS[1], string.format('%.0f', ARGV[2] + day))
  end
end
if not id then return {0, 0, 0} end
return {tonumber(id), state == 'closed' and 0 or 1, state == 'forced' and -1 or math.max(0, ends - now)}
`)
