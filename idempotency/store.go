package idempotency

import (
	"context"
	"time"
)

// A Store keeps one [Record] for each [ID]. Every method must be atomic and safe
// for concurrent use, and must return in bounded time even if its context never
// ends. Package storetest checks the rules below.
type Store interface {
	// Claim returns the ID's record. If there is none, or c.Takeover is set and
	// the record is Unknown with c's fingerprint, it first writes a Running
	// record for c. The caller holds the key if the result is Running with its
	// own Owner, so sending one claim twice is harmless.
	Claim(ctx context.Context, c Claim) (Record, error)

	// Renew starts a new lease on c's record, even if the last one has lapsed.
	// It returns [ErrClaimLost] if the record is finished or has another owner.
	Renew(ctx context.Context, c Claim) error

	// Finish ends c's claim, even if its lease has lapsed. Free deletes the
	// record; Done, with the value, and Unknown are kept for c.TTL. If the record
	// has another owner, Finish changes nothing and returns [ErrClaimLost]. A
	// second Finish changes nothing and succeeds.
	Finish(ctx context.Context, c Claim, state State, value string) error

	// Release deletes the ID's record, if any. If it is Running, Release leaves
	// it and returns [ErrRunning].
	Release(ctx context.Context, id ID) error
}

// An ID is a key within its operation. Either part may hold any bytes.
type ID struct{ Operation, Key string }

// A Claim asks for the right to run one execution.
type Claim struct {
	ID
	// Owner is a random token that no other claim has. It fences off the writes
	// of an owner that has been replaced.
	Owner string
	// Fingerprint is the digest of the input.
	Fingerprint [32]byte
	// TTL is how long to keep the record once it is no longer Running.
	TTL time.Duration
	// Takeover allows the claim to replace an Unknown record.
	Takeover bool
}

// A Record is what a store knows of a key.
type Record struct {
	State State
	// Owner and Fingerprint are those of the claim that wrote the record.
	Owner       string
	Fingerprint [32]byte
	// Value holds the encoded value of a Done record. It may hold any bytes.
	Value string
	// Lease is how long a Running record lasts after Claim or Renew before it
	// turns Unknown. Zero means for ever, which suits only a store that dies with
	// its owners.
	Lease time.Duration
}

// A State is a stage in the life of a key.
type State string

// The states of a key.
const (
	Free    State = "free"    // there is no record
	Running State = "running" // an owner is executing
	Done    State = "done"    // the record holds the value
	Unknown State = "unknown" // the call may have taken effect
)
