package redis

import (
	"crypto/sha256"
	"encoding/hex"
	"net/url"
)

// keyFor returns the Redis key "surecall:KIND:{NAME}". The name is escaped, so
// different names give different keys and none can move the hash tag. Keys made
// by appending a suffix to the result share its slot.
func keyFor(kind, name string) string {
	return "surecall:" + kind + ":{" + url.QueryEscape(name) + "}"
}

// secretKeyFor is keyFor for one of the many keys under a name. They spread over
// the slots, and Redis sees only a digest of the secret.
func secretKeyFor(kind, name, secret string) string {
	digest := sha256.Sum256([]byte(secret))
	return keyFor(kind, name+"."+hex.EncodeToString(digest[:]))
}
