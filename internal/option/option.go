// Package option lets several packages take their options in one variadic
// list, which no code outside this module can add to.
//
// Each package declares `type Option = option.Option`, makes its options with
// [New] over its own config type, and reads them with [Apply].
package option

// Option is one setting, of any package.
type Option interface{ sealed() }

type setter[C any] func(*C)

func (setter[C]) sealed() {}

// New returns an option that changes a config of type C.
func New[C any](set func(*C)) Option { return setter[C](set) }

// Apply runs, in order, the options that were made for C and returns the
// others. It skips nil options.
func Apply[C any](config *C, opts []Option) (rest []Option) {
	for _, opt := range opts {
		switch set := opt.(type) {
		case nil:
		case setter[C]:
			set(config)
		default:
			rest = append(rest, opt)
		}
	}
	return rest
}
