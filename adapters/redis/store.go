package redis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/surecall/surecall/idempotency"
)

// StoreConfig tunes a [Store]. The zero value gives the defaults.
type StoreConfig struct {
	// Lease is how long after its owner's last sign of life a running key turns
	// unknown, and so how long callers wait for a dead owner. It does not limit
	// a call: the owner renews it four times a lease. The default is 10 s.
	Lease time.Duration `json:"lease"`
	// Timeout bounds each command with go-redis's retries. The default is 2 s.
	// A cluster or ring client keeps to it on a silent connection only if it has
	// ContextTimeoutEnabled; otherwise its own ReadTimeout applies.
	Timeout time.Duration `json:"timeout"`
}

// Store is an [idempotency.Store] that the replicas of a service share. Each
// record is one Redis hash, named by the operation and a digest of the key.
// Values are stored unencrypted.
type Store struct {
	client goredis.UniversalClient
	config StoreConfig
	unused unusedClaims
}

// NewStore returns a store on client, which the caller closes. It does not
// contact the server.
func NewStore(client goredis.UniversalClient, c StoreConfig) (*Store, error) {
	if client == nil {
		return nil, errors.New("redis: the client is nil")
	}
	if c.Lease < 0 || c.Timeout < 0 {
		return nil, errors.New("redis: StoreConfig.Lease and Timeout must not be negative")
	}
	c = StoreConfig{Lease: cmp.Or(c.Lease, 10*time.Second), Timeout: cmp.Or(c.Timeout, 2*time.Second)}
	// By default go-redis does not apply a context's deadline to its sockets.
	if single, ok := client.(*goredis.Client); ok {
		client = single.WithTimeout(c.Timeout)
	}
	return &Store{client: client, config: c}, nil
}

// Claim implements [idempotency.Store].
func (s *Store) Claim(ctx context.Context, c idempotency.Claim) (idempotency.Record, error) {
	r, err := s.claim(ctx, c)
	if err != nil {
		return r, err
	}
	// Redis answers, so this is the time to withdraw what an outage left behind.
	blocking, others := s.unused.pick(r.Owner)
	if blocking != nil && s.withdraw(ctx, *blocking) {
		r, err = s.claim(ctx, c)
	}
	for _, other := range others {
		if !s.withdraw(ctx, other) {
			break
		}
	}
	return r, err
}

// withdraw frees a claim under which nothing ran, or keeps it for a later try.
func (s *Store) withdraw(ctx context.Context, c idempotency.Claim) bool {
	err := s.Finish(context.WithoutCancel(ctx), c, idempotency.Free, "")
	if err != nil && !errors.Is(err, idempotency.ErrClaimLost) {
		s.unused.add(c)
		return false
	}
	s.unused.forget(c.Owner)
	return true
}

func (s *Store) claim(ctx context.Context, c idempotency.Claim) (idempotency.Record, error) {
	fields, err := s.run(ctx, storeClaim, c, c.Takeover).StringSlice()
	if err != nil {
		// The claim may have been granted unheard, and nothing will run under it.
		if dial, ok := errors.AsType[*net.OpError](err); !ok || dial.Op != "dial" {
			s.withdraw(ctx, c)
		}
		return idempotency.Record{}, fmt.Errorf("redis: %w", err)
	}
	r := idempotency.Record{State: idempotency.State(fields[0]), Owner: fields[1], Value: fields[3], Lease: s.config.Lease}
	copy(r.Fingerprint[:], fields[2])
	return r, nil
}

// Renew implements [idempotency.Store]. It restores a record that Redis has lost.
func (s *Store) Renew(ctx context.Context, c idempotency.Claim) error {
	return storeVerdict(s.run(ctx, storeRenew, c), idempotency.ErrClaimLost)
}

// Finish implements [idempotency.Store]. It restores a record that Redis has lost.
func (s *Store) Finish(ctx context.Context, c idempotency.Claim, state idempotency.State, value string) error {
	return storeVerdict(s.run(ctx, storeFinish, c, string(state), value), idempotency.ErrClaimLost)
}

// Release implements [idempotency.Store].
func (s *Store) Release(ctx context.Context, id idempotency.ID) error {
	ctx, cancel := context.WithTimeout(ctx, s.config.Timeout)
	defer cancel()
	// Naming the owner keeps a resent script from deleting the next one's record.
	owner, err := s.client.HGet(ctx, storeKey(id), "owner").Result()
	if errors.Is(err, goredis.Nil) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("redis: %w", err)
	}
	return storeVerdict(s.run(ctx, storeRelease, idempotency.Claim{ID: id, Owner: owner}), idempotency.ErrRunning)
}

func (s *Store) run(ctx context.Context, script *goredis.Script, c idempotency.Claim, more ...any) *goredis.Cmd {
	ctx, cancel := context.WithTimeout(ctx, s.config.Timeout)
	defer cancel()
	args := append([]any{c.Owner, c.Fingerprint[:], storeMillis(s.config.Lease), storeMillis(c.TTL)}, more...)
	return script.Run(ctx, s.client, []string{storeKey(c.ID)}, args...)
}

func storeKey(id idempotency.ID) string { return secretKeyFor("idempotency", id.Operation, id.Key) }

// storeMillis rounds up, so that nothing expires early.
func storeMillis(d time.Duration) int64 { return (d - 1).Milliseconds() + 1 }

// storeVerdict reads a script's 1 as success and its 0 as refusal.
func storeVerdict(cmd *goredis.Cmd, refusal error) error {
	ok, err := cmd.Bool()
	if err != nil {
		return fmt.Errorf("redis: %w", err)
	}
	if !ok {
		return refusal
	}
	return nil
}
