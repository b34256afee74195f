package redis

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/surecall/surecall/limit"
)

// NewRate returns a rate limit that all the processes using cfg.Name share.
// They should agree on the rest of cfg. Each call costs one round trip, and the
// units of a call that stops waiting are not given back.
//
// While Redis is out of reach, each process keeps to an equal part of the rate
// and burst, and its grants are Local. Only the calls made before the outage is
// noticed wait for Redis. A request left behind then ends with the client's
// read timeout, or when the client is closed.
func NewRate(client goredis.UniversalClient, cfg limit.RateConfig, opts ...ShareOption) (*limit.Rate, error) {
	key := keyFor("rate", cfg.Name)
	l, err := newLine(client, rateScript, cfg.Name, []string{key, key + ":processes"}, opts)
	if err != nil {
		return nil, errors.Join(err, cfg.Validate())
	}
	return limit.NewSharedRate(cfg, &rateBucket{line: l, process: rand.Text()})
}

type rateBucket struct {
	line    *line
	process string
}

func (b *rateBucket) Reserve(ctx context.Context, cfg limit.RateConfig, cost int, within time.Duration) (time.Duration, int, error) {
	args := func(cost int) []any {
		micros := float64(cfg.Per) / float64(time.Microsecond)
		return []any{micros / float64(cfg.Limit), cfg.Burst, cost, within.Microseconds(), b.process}
	}
	if recheck, outage := b.line.status(); outage != nil {
		if recheck {
			b.line.send(ctx, args(0)...)
		}
		return 0, 0, outage
	}
	reply, err := b.line.ask(ctx, args(cost)...)
	if err != nil {
		return 0, 0, err
	}
	return time.Duration(reply[0]) * time.Microsecond, int(reply[1]), nil
}

// rateScript is a token bucket. KEYS[1] is a hash of v (the format version),
// units (negative while calls wait) and at; it expires once the bucket is full,
// which is what a missing one means. KEYS[2] holds when each process last
// called. Times are microseconds on the server's clock, and are written with
// string.format because Lua's own conversion keeps only 14 digits.
var rateScript = goredis.NewScript(`
local interval, burst, cost, within = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local minute, century = 60e6, 3.2e15
local clock = redis.call('TIME')
local now = clock[1] * 1e6 + clock[2]
local function whole(n) return string.format('%.0f', n) end

local units = burst
local record = redis.call('HMGET', KEYS[1], 'v', 'units', 'at')
if record[1] then
  if record[1] ~= '1' then return redis.error_reply('ERR the record has a format that this release cannot read') end
  units = math.min(burst, record[2] + math.max(0, now - record[3]) / interval)
end

redis.call('ZADD', KEYS[2], whole(now), ARGV[5])
redis.call('ZREMRANGEBYSCORE', KEYS[2], '-inf', whole(now - minute))
redis.call('PEXPIRE', KEYS[2], whole(minute / 1000))

units = units - cost
local wait = math.min(century, math.ceil(math.max(0, -units) * interval))
if wait <= within then
  redis.call('HSET', KEYS[1], 'v', '1', 'units', string.format('%.17g', units), 'at', whole(now))
  redis.call('PEXPIRE', KEYS[1], whole(math.min(century, (burst - units) * interval) / 1000 + 1000))
end
return {wait, redis.call('ZCARD', KEYS[2])}
`)
