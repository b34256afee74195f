package idempotency

import (
	"errors"
	"time"
)

// A Policy says which calls are the same call, and how long that is remembered.
// Key and TTL are required.
type Policy[In any] struct {
	// Key returns the call's key. An empty key is an error. Where keys come from
	// clients, include the tenant, or one client can replay another's value.
	Key func(In) string

	// TTL is how long a value or an unknown outcome is kept once the execution
	// has ended.
	TTL time.Duration

	// Repeatable declares that a second call under one key is harmless: the
	// operation and its fallbacks only read, or pass the key to a service that
	// acts once for each key. A call whose outcome is unknown may then be run again.
	Repeatable bool

	// Store holds the records. The default is a private [Memory].
	Store Store

	// Fingerprint returns the bytes that must be equal for two inputs with one
	// key; only their digest is stored. Return nil to accept any input. The
	// default covers the whole input, and refuses a type that it cannot read
	// whole, as the default Codec does.
	Fingerprint func(In) ([]byte, error)

	// Codec stores values. The default keeps exported fields exactly, and uses a
	// type's binary, text or JSON marshaler and unmarshaler where it cannot reach
	// the data itself. It refuses any other type that holds an unexported field,
	// a field tagged json:"-", an interface, a function or a channel.
	Codec Codec
}

// A Codec turns values into bytes and back. Set both functions or neither, as
// in Codec{Marshal: json.Marshal, Unmarshal: json.Unmarshal}.
type Codec struct {
	// Marshal is given the value.
	Marshal func(value any) ([]byte, error)
	// Unmarshal is given a pointer to a zero value, and may keep data.
	Unmarshal func(data []byte, value any) error
}

func (p Policy[In]) validate(operation string) error {
	var errs []error
	require := func(ok bool, problem string) {
		if !ok {
			errs = append(errs, errors.New("idempotency: "+problem))
		}
	}
	require(p.Key != nil, "Policy.Key is nil")
	require(p.TTL > 0, "Policy.TTL must be positive")
	require((p.Codec.Marshal == nil) == (p.Codec.Unmarshal == nil), "Policy.Codec needs both Marshal and Unmarshal")
	require(p.Store == nil || operation != "", "keys in Policy.Store are scoped to the operation, so it needs a name (on a builder, call Named)")
	return errors.Join(errs...)
}
