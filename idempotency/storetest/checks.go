package storetest

import (
	"math"
	"strings"
	"sync"
	"time"

	"github.com/surecall/surecall/idempotency"
)

const (
	free, running = idempotency.Free, idempotency.Running
	done, unknown = idempotency.Done, idempotency.Unknown

	shortTTL = 500 * time.Millisecond
	slack    = 100 * time.Millisecond // for a store's coarser clock
)

var checks = []check{
	{"claim", func(p *probe) {
		c := p.holding()
		p.acquire("when the claim is sent again", c)
		other := p.newClaim()
		other.Fingerprint[5], other.Takeover = 5, true
		p.expect("for another input", other, running, c, "")
		other.Fingerprint = c.Fingerprint
		p.expect("for a takeover of a live claim", other, running, c, "")
	}},

	{"one winner", func(p *probe) {
		for round := range 20 {
			p.id.Key += "+"
			takeover := round%2 == 1
			if takeover {
				p.finish(p.holding(), unknown, "")
			}
			owners, errs := make([]string, 16), make([]error, 16)
			var wg sync.WaitGroup
			for i := range owners {
				wg.Go(func() {
					c := p.newClaim()
					c.Takeover = takeover
					r, err := p.store.Claim(p.ctx, c)
					owners[i], errs[i] = r.Owner, err
				})
			}
			wg.Wait()
			for i, owner := range owners {
				p.returns("Claim", errs[i], nil)
				p.require(owner == owners[0], "concurrent claims saw different owners")
			}
		}
	}},

	{"values", func(p *probe) {
		for _, value := range []string{"", "\x00\xff\r\n", strings.Repeat("large", 200_000)} {
			p.id.Key += "+"
			c := p.holding()
			p.finish(c, done, value)
			later := p.newClaim()
			later.Takeover = true
			p.expect("after Finish", later, done, c, value)
		}
	}},

	{"scope", func(p *probe) {
		k := p.id.Key
		for _, id := range []idempotency.ID{
			{Operation: "a", Key: k}, {Operation: "b", Key: k}, {Operation: "A", Key: k},
			{Operation: "a", Key: k + " "}, {Operation: "a", Key: k + "\x00"}, {Operation: "a", Key: strings.ToLower(k)},
			{Operation: "a", Key: k + "\xfe"}, {Operation: "a", Key: k + "\xff"},
			{Operation: "a", Key: "b" + k}, {Operation: "ab", Key: k},
			{Operation: "a", Key: "b:" + k}, {Operation: "a:b", Key: k}, {Operation: "{}", Key: "}{" + k},
			{Operation: "a", Key: strings.Repeat(k, 100) + "1"}, {Operation: "a", Key: strings.Repeat(k, 100) + "2"},
		} {
			p.id = id
			p.acquire("on an ID that resembles another", p.newClaim())
		}
	}},

	{"failure", func(p *probe) {
		c := p.holding()
		p.finish(c, free, "")
		p.finish(c, free, "")
		next := p.newClaim()
		next.Fingerprint[5] = 5
		p.acquire("after a failure", next)
		p.fenced("the failed owner", c)
		p.acquire("after the failed owner's writes", next)
	}},

	{"finished records are final", func(p *probe) {
		c := p.holding()
		p.finish(c, done, "first")
		p.finish(c, done, "second")
		p.finish(c, free, "")
		p.returns("Renew after Finish", p.store.Renew(p.ctx, c), idempotency.ErrClaimLost)
		p.fenced("a stranger", p.newClaim())
		p.expect("after later writes", c, done, c, "first")
	}},

	{"unknown outcome", func(p *probe) {
		c := p.holding()
		p.finish(c, unknown, "")
		p.takeOver(c)
	}},

	{"release", func(p *probe) {
		p.returns("Release of a new key", p.store.Release(p.ctx, p.id), nil)
		for _, state := range []idempotency.State{done, unknown} {
			c := p.holding()
			p.returns("Release of a running key", p.store.Release(p.ctx, p.id), idempotency.ErrRunning)
			p.expect("after a refused Release", p.newClaim(), running, c, "")
			p.finish(c, state, "")
			p.returns("Release", p.store.Release(p.ctx, p.id), nil)
		}
		p.acquire("after Release", p.newClaim())
	}},

	{"expiry of a value", func(p *probe) { p.expires(done) }},
	{"expiry of an unknown outcome", func(p *probe) { p.expires(unknown) }},

	{"longest TTL", func(p *probe) {
		c := p.newClaim()
		c.TTL = math.MaxInt64
		p.acquire("on a new key", c)
		p.finish(c, done, "kept")
		p.expect("after Finish", p.newClaim(), done, c, "kept")
	}},

	{"renewal", func(p *probe) {
		c := p.newClaim()
		c.TTL = time.Millisecond // it must not count while the claim is running
		lease := p.acquire("on a new key", c)
		for range 6 {
			p.sleep(max(lease/4, slack/10))
			p.returns("Renew", p.store.Renew(p.ctx, c), nil)
			p.expect("while the claim is renewed", p.newClaim(), running, c, "")
		}
	}},

	{"dead owner", func(p *probe) {
		if c := p.newClaim(); p.lapse(c) {
			p.takeOver(c)
		}
	}},

	{"dead owner's key is released", func(p *probe) {
		if p.lapse(p.newClaim()) {
			p.returns("Release", p.store.Release(p.ctx, p.id), nil)
			p.acquire("after Release", p.newClaim())
		}
	}},

	{"dead owner's key expires", func(p *probe) {
		c := p.newClaim()
		if c.TTL = shortTTL; p.lapse(c) {
			p.sleep(shortTTL)
			p.acquire("a TTL after the lease lapsed", p.newClaim())
		}
	}},

	{"slow owner", func(p *probe) {
		if c := p.newClaim(); p.lapse(c) {
			p.returns("a late Renew", p.store.Renew(p.ctx, c), nil)
			lease := p.expect("after a late Renew", p.newClaim(), running, c, "").Lease
			p.sleep(lease + slack)
			p.finish(c, done, "late")
			p.expect("after a late Finish", p.newClaim(), done, c, "late")
		}
	}},
}

// lapse claims the key and lets the lease run out. It reports false for a store
// without leases.
func (p *probe) lapse(c idempotency.Claim) bool {
	lease := p.acquire("on a new key", c)
	p.sleep(lease + slack)
	return lease > 0
}

// takeOver requires that c's record is unknown, and yields only to a takeover
// with the same input.
func (p *probe) takeOver(c idempotency.Claim) {
	next := p.newClaim()
	p.expect("without Takeover", next, unknown, c, "")
	next.Takeover, next.Fingerprint[5] = true, 5
	p.expect("for a takeover with another input", next, unknown, c, "")
	next.Fingerprint = c.Fingerprint
	p.acquire("for a takeover", next)
	p.fenced("the replaced owner", c)
	p.acquire("after the replaced owner's writes", next)
}

// expires requires that the TTL counts from Finish, and that reads do not extend it.
func (p *probe) expires(state idempotency.State) {
	c := p.newClaim()
	c.TTL = shortTTL
	p.acquire("on a new key", c)
	p.sleep(shortTTL / 2)
	start := time.Now()
	p.finish(c, state, "")
	p.sleep(shortTTL * 3 / 5)
	next := p.newClaim()
	// On a stalled machine the TTL may really have passed.
	r := p.claim(next)
	p.require(r.State == state || time.Since(start) >= shortTTL, "the record was gone before its TTL")
	p.sleep(shortTTL*2/5 + slack)
	p.acquire("after the TTL", next)
}
