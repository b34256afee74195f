// Package redis lets the replicas of a service share state through Redis or
// Valkey: idempotency records, a rate limit and a breaker's state. It is built
// on github.com/redis/go-redis and takes a client that the caller owns.
//
// Every script touches the keys of one hash slot, so a cluster works like a
// single server. Time is the server's, so the replicas' clocks need not agree.
// No lock is held across the user's call.
//
// # When Redis is down
//
// Idempotency refuses, because running the call might run it twice. The rate
// limit and the breaker go on from local state, and say so.
//
// # What Redis cannot promise
//
// State lasts only as long as Redis keeps it. Replication is asynchronous, so a
// failover can lose the latest writes; so can a restart, unless the append-only
// file is synced on every write; and any eviction policy but noeviction can drop
// a record early. After such a loss an operation can run again. Where that must
// never happen, also pass the key to a service that honours it.
package redis
