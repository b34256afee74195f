package redis

import (
	"sync"

	"github.com/surecall/surecall/idempotency"
)

const (
	maxUnused = 10_000
	// sweep is how many claims of other keys one call withdraws.
	sweep = 8
)

// unusedClaims holds the claims that could not be withdrawn, by owner. A stalled
// server grants them when it wakes, and their keys would turn unknown although
// nothing ran.
type unusedClaims struct {
	mu     sync.Mutex
	claims map[string]idempotency.Claim
}

func (u *unusedClaims) add(c idempotency.Claim) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.claims == nil {
		u.claims = map[string]idempotency.Claim{}
	}
	if len(u.claims) < maxUnused {
		u.claims[c.Owner] = c
	}
}

func (u *unusedClaims) forget(owner string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	delete(u.claims, owner)
}

// pick returns the owner's claim, if it is here, and a few others. They stay
// until they are withdrawn, which is harmless to do twice.
func (u *unusedClaims) pick(owner string) (owned *idempotency.Claim, others []idempotency.Claim) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if c, ok := u.claims[owner]; ok {
		owned = &c
	}
	for _, c := range u.claims {
		if len(others) == sweep {
			break
		}
		if c.Owner != owner {
			others = append(others, c)
		}
	}
	return owned, others
}
