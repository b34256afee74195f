package redis

import goredis "github.com/redis/go-redis/v9"

// A record is a hash of version, state, owner, fingerprint, and either
// lease_until (Unix milliseconds on the server's clock) or value.
//
// go-redis sends a script again when its reply is lost, so each one is harmless
// to repeat. The fence is the owner's random token rather than a counter: a
// failover could roll a counter back and issue one number twice.
const storePrelude = `
local key, me, my_fingerprint = KEYS[1], ARGV[1], ARGV[2]
local lease, ttl = tonumber(ARGV[3]), tonumber(ARGV[4])
local version, state, owner, fingerprint, lease_until =
  unpack(redis.call('HMGET', key, 'version', 'state', 'owner', 'fingerprint', 'lease_until'))
if version ~= '1' and redis.call('EXISTS', key) == 1 then
  return redis.error_reply('ERR the idempotency record is not of format version 1')
end
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local mine = state == 'running' and owner == me
if state == 'running' and tonumber(lease_until) <= now then state = 'unknown' end

local function write(new_state, expiry, field, value)
  redis.call('HSET', key, 'version', '1', 'state', new_state, 'owner', me, 'fingerprint', my_fingerprint, field, value)
  redis.call('PEXPIRE', key, expiry)
end

-- The record outlasts its lease, so that a dead owner's key stays refused.
local function hold() write('running', lease + ttl, 'lease_until', now + lease) end
`

var (
	storeClaim = goredis.NewScript(storePrelude + `
local takeover = ARGV[5] == '1' and state == 'unknown' and fingerprint == my_fingerprint
if not state or mine or takeover then
  hold()
  return {'running', me, my_fingerprint, ''}
end
return {state, owner, fingerprint, redis.call('HGET', key, 'value') or ''}`)

	storeRenew = goredis.NewScript(storePrelude + `
if state and not mine then return 0 end
hold()
return 1`)

	storeFinish = goredis.NewScript(storePrelude + `
if state and not mine then return owner == me and 1 or 0 end
if ARGV[5] == 'free' then
  redis.call('DEL', key)
else
  write(ARGV[5], ttl, 'value', ARGV[6])
  redis.call('HDEL', key, 'lease_until')
end
return 1`)

	storeRelease = goredis.NewScript(storePrelude + `
if state == 'running' then return 0 end
if owner == me then redis.call('DEL', key) end
return 1`)
)
