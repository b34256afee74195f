// Package storetest checks that an [idempotency.Store] keeps its contract.
//
// The checks use keys of their own, so the store need not be empty. They wait for
// records to expire and leases to lapse: give the store a lease of about a second.
// A store on this process's clock can be checked inside testing/synctest.
package storetest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/surecall/surecall/idempotency"
)

// Run makes each check a parallel subtest of t, on a store from newStore.
func Run(t *testing.T, newStore func(*testing.T) idempotency.Store) {
	for _, c := range checks {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if err := c.on(t.Context(), newStore(t)); err != nil {
				t.Error(err)
			}
		})
	}
}

// TestStore runs all checks on store, and returns an error for each that failed.
func TestStore(ctx context.Context, store idempotency.Store) error {
	errs := make([]error, len(checks))
	var wg sync.WaitGroup
	for i, c := range checks {
		wg.Go(func() { errs[i] = c.on(ctx, store) })
	}
	wg.Wait()
	return errors.Join(errs...)
}

type check struct {
	name string
	run  func(*probe)
}

func (c check) on(ctx context.Context, store idempotency.Store) error {
	p := &probe{ctx: ctx, store: store, id: idempotency.ID{Operation: "storetest", Key: rand.Text()}}
	c.run(p)
	if p.err != nil {
		return fmt.Errorf("%s: %w", c.name, p.err)
	}
	return nil
}

// A probe works on one key and keeps the first thing that went wrong.
type probe struct {
	ctx   context.Context
	store idempotency.Store
	id    idempotency.ID
	err   error
}

func (p *probe) require(ok bool, format string, args ...any) {
	if !ok && p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

// newClaim returns a claim with a new owner and the usual input.
func (p *probe) newClaim() idempotency.Claim {
	return idempotency.Claim{ID: p.id, Owner: rand.Text(), Fingerprint: [32]byte{0, 0xff, 31: 1}, TTL: 10 * time.Minute}
}

func (p *probe) claim(c idempotency.Claim) idempotency.Record {
	r, err := p.store.Claim(p.ctx, c)
	p.require(err == nil, "Claim failed: %v", err)
	return r
}

// expect sends c and requires the record that writer left, in the given state.
func (p *probe) expect(when string, c idempotency.Claim, state idempotency.State, writer idempotency.Claim, value string) idempotency.Record {
	r := p.claim(c)
	p.require(r.State == state, "%s, the state is %q, want %q", when, r.State, state)
	p.require(r.Owner == writer.Owner, "%s, the record has the wrong owner", when)
	p.require(r.Fingerprint == writer.Fingerprint, "%s, the record has the wrong fingerprint", when)
	p.require(r.Value == value, "%s, the value is %.20q (%d bytes), want %.20q (%d bytes)", when, r.Value, len(r.Value), value, len(value))
	return r
}

// acquire requires that c is granted, and returns its lease.
func (p *probe) acquire(when string, c idempotency.Claim) time.Duration {
	return p.expect(when, c, idempotency.Running, c, "").Lease
}

// holding returns a granted claim.
func (p *probe) holding() idempotency.Claim {
	c := p.newClaim()
	p.acquire("on a new key", c)
	return c
}

func (p *probe) finish(c idempotency.Claim, state idempotency.State, value string) {
	p.returns("Finish by the owner", p.store.Finish(p.ctx, c, state, value), nil)
}

func (p *probe) returns(call string, got, want error) {
	p.require(errors.Is(got, want), "%s returned %v, want %v", call, got, want)
}

// fenced requires that the store refuses every write by c.
func (p *probe) fenced(who string, c idempotency.Claim) {
	p.returns("Renew by "+who, p.store.Renew(p.ctx, c), idempotency.ErrClaimLost)
	for _, state := range []idempotency.State{idempotency.Done, idempotency.Unknown, idempotency.Free} {
		p.returns("Finish by "+who, p.store.Finish(p.ctx, c, state, ""), idempotency.ErrClaimLost)
	}
}

func (p *probe) sleep(d time.Duration) {
	if p.err != nil {
		return
	}
	select {
	case <-time.After(d):
	case <-p.ctx.Done():
		p.err = p.ctx.Err()
	}
}
