package idempotency

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/surecall/surecall/idempotency/internal/wire"
	"github.com/surecall/surecall/validate"
)

// A stored value is the format's version, the codec, whether it is flagged, the
// flags if so, and then the codec's output.
const (
	version              = '1'
	ownCodec, userCodec  = 'w', 'u'
	unflagged, isFlagged = '.', '!'
	headerSize           = 3
)

// flag is the stored form of a failed check. Its field names are in the format.
type flag struct{ Name, Path, Message string }

// A coder turns inputs into fingerprints, and results into stored values and back.
type coder[In, T any] struct {
	userFingerprint func(In) ([]byte, error)
	userCodec       Codec
	input           encoder[In]
	value           encoder[T]
	flags           encoder[[]flag]
}

func (c *coder[In, T]) init(p Policy[In]) error {
	c.userFingerprint, c.userCodec = p.Fingerprint, p.Codec
	errs := []error{c.flags.init("")}
	if p.Fingerprint == nil {
		errs = append(errs, c.input.init("Fingerprint"))
	}
	if p.Codec.Marshal == nil {
		errs = append(errs, c.value.init("Codec"))
	}
	return errors.Join(errs...)
}

func (c *coder[In, T]) fingerprint(in In) (digest [32]byte, err error) {
	if c.userFingerprint == nil {
		err = c.input.encode(in, func(data []byte) { digest = sha256.Sum256(data) })
	} else {
		var data []byte
		data, err = c.userFingerprint(in)
		digest = sha256.Sum256(data)
	}
	if err != nil {
		return digest, because(errUnreadableInput, "it is cyclic, or its marshaler or Policy.Fingerprint failed", err)
	}
	return digest, nil
}

func (c *coder[In, T]) codec() byte {
	if c.userCodec.Marshal != nil {
		return userCodec
	}
	return ownCodec
}

func (c *coder[In, T]) encode(value T, review *validate.ReviewError) (string, error) {
	var out strings.Builder
	var flagErr, err error
	write := func(data []byte) { out.Write(data) }
	if review == nil {
		write([]byte{version, c.codec(), unflagged})
	} else {
		write([]byte{version, c.codec(), isFlagged})
		flags := make([]flag, len(review.Flags))
		for i, f := range review.Flags {
			flags[i] = flag{f.ValidatorName(), f.Path(), f.Reason()}
			if f.Path() != "" {
				flags[i].Message = strings.TrimPrefix(f.Reason(), f.Path()+": ")
			}
		}
		flagErr = c.flags.encode(flags, write)
	}
	if c.codec() == ownCodec {
		err = c.value.encode(value, write)
	} else {
		var data []byte
		data, err = c.userCodec.Marshal(value)
		write(data)
	}
	if err = errors.Join(flagErr, err); err != nil {
		return "", because(errHeld, "its value is cyclic, or its marshaler or Policy.Codec failed", err)
	}
	return out.String(), nil
}

// decode returns a fresh copy of a stored value, with a *validate.ReviewError if
// it was flagged.
func (c *coder[In, T]) decode(stored string) (T, error) {
	var zero T
	if len(stored) < headerSize || stored[0] != version || stored[1] != c.codec() {
		return zero, because(ErrUnavailable, "its value was stored by another codec or in another format version", nil)
	}
	flagged, rest := stored[2] != unflagged, stored[headerSize:]
	var flags []flag
	var value T
	var err error
	if flagged {
		flags, rest, err = c.flags.decode(rest)
	}
	if err == nil {
		value, err = c.decodeValue(rest)
	}
	if err != nil {
		return zero, because(ErrUnavailable, "its stored value does not fit "+reflect.TypeFor[T]().String(), err)
	}
	if !flagged {
		return value, nil
	}
	review := &validate.ReviewError{Value: value}
	for _, f := range flags {
		review.Flags = append(review.Flags, validate.Failure(f.Name, f.Message).At(f.Path))
	}
	return value, review
}

func (c *coder[In, T]) decodeValue(data string) (T, error) {
	if c.codec() == userCodec {
		var value T
		err := c.userCodec.Unmarshal([]byte(data), &value)
		return value, err
	}
	value, rest, err := c.value.decode(data)
	if err == nil && rest != "" {
		err = errors.New("data follows the value")
	}
	return value, err
}

// An encoder applies package wire to one type. Reflection would move each value
// to the heap, so it works on pooled copies.
type encoder[V any] struct {
	wire *wire.Type
	pool sync.Pool
}

type scratch[V any] struct {
	value V
	buf   []byte
}

const maxPooledBuffer = 4 << 20

func (e *encoder[V]) init(field string) (err error) {
	e.pool.New = func() any { return new(scratch[V]) }
	if e.wire, err = wire.For[V](); err != nil {
		return fmt.Errorf("idempotency: the default %s would lose data, because %w: change the type or set Policy.%s", strings.ToLower(field), err, field)
	}
	return nil
}

// encode lends v's encoding to use.
func (e *encoder[V]) encode(v V, use func([]byte)) (err error) {
	s := e.pool.Get().(*scratch[V])
	s.value = v
	if s.buf, err = e.wire.Append(s.buf[:0], reflect.ValueOf(&s.value).Elem()); err == nil {
		use(s.buf)
	}
	e.put(s)
	return err
}

func (e *encoder[V]) decode(data string) (v V, rest string, err error) {
	s := e.pool.Get().(*scratch[V])
	rest, err = e.wire.Decode(data, reflect.ValueOf(&s.value).Elem())
	v = s.value
	e.put(s)
	return v, rest, err
}

func (e *encoder[V]) put(s *scratch[V]) {
	if cap(s.buf) <= maxPooledBuffer {
		*s = scratch[V]{buf: s.buf}
		e.pool.Put(s)
	}
}
