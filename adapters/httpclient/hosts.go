package httpclient

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/retry"
)

// maxHosts bounds the memory of a client whose URLs come from its users.
const maxHosts = 1024

// An origin is a host as the table knows it, however a URL spells it.
type origin struct{ scheme, host string }

func originOf(u *url.URL) origin {
	defaultPort := ":443"
	if u.Scheme == "http" {
		defaultPort = ":80"
	}
	return origin{u.Scheme, strings.ToLower(strings.TrimSuffix(u.Host, defaultPort))}
}

// A host is the policies of one origin. Its two executors share all their state.
type host struct {
	origin          origin
	repeating, once *builder.Executor[*exchange, *http.Response]
	breaker         *breaker.Breaker   // may be nil
	places          *limit.Concurrency // may be nil
	used            atomic.Bool        // since the table's hand last passed
}

// newHost needs a valid preset, so that no constructor can fail.
//
//nolint:bodyclose // the response is only a type argument here
func newHost(o origin, base http.RoundTripper, p builder.Preset) *host {
	h := &host{origin: o}
	var limiters []limit.Limiter
	if p.ConcurrencyLimit != nil {
		h.places, _ = limit.NewConcurrency(*p.ConcurrencyLimit)
		limiters = append(limiters, h.places)
	}
	if p.RateLimit != nil {
		rate, _ := limit.NewRate(*p.RateLimit)
		limiters = append(limiters, rate)
	}
	if p.Retry.Budget == nil && p.RetryBudget != nil {
		p.Retry.Budget, _ = retry.NewBudget(*p.RetryBudget)
	}
	chain := builder.New(newSender(base, p).send).
		Named(cmp.Or(strings.TrimSpace(p.Name), "http")).
		WithLimit(append(limiters, p.Limiters...)...)
	if p.Breaker != nil {
		cfg := *p.Breaker
		cfg.Name = strings.TrimSpace(cfg.Name + " " + o.host)
		h.breaker, _ = breaker.New(cfg)
		chain = chain.WithBreaker(h.breaker)
	}
	if p.Hedge != nil {
		chain = chain.WithDiscard(discard)
	}
	p.Timeout = 0 // the sender's: a deadline could not be lifted for the body
	h.repeating = chain.WithPreset(p).MustBuild()
	p.Retry, p.Hedge = retry.Policy{Budget: p.Retry.Budget}, nil
	h.once = chain.WithPreset(p).MustBuild()
	return h
}

// restrains reports whether forgetting h would let through calls that it holds back.
func (h *host) restrains() bool {
	if h.places != nil {
		if running, _ := h.places.Load(); running > 0 {
			return true
		}
	}
	return h.breaker != nil && h.breaker.State() == breaker.Open
}

// hostTable holds up to maxHosts hosts. Finding a known one takes no lock.
type hostTable struct {
	base   http.RoundTripper
	preset builder.Preset
	index  sync.Map // origin to *host

	mu   sync.Mutex
	ring []*host
	hand int
}

func (t *hostTable) get(u *url.URL) *host {
	o := originOf(u)
	found, ok := t.index.Load(o)
	if !ok {
		// The strings are slices of the whole URL, which the table should not keep.
		return t.add(newHost(origin{strings.Clone(o.scheme), strings.Clone(o.host)}, t.base, t.preset))
	}
	h := found.(*host)
	if !h.used.Load() {
		h.used.Store(true)
	}
	return h
}

func (t *hostTable) add(h *host) *host {
	t.mu.Lock()
	defer t.mu.Unlock()
	if other, raced := t.index.LoadOrStore(h.origin, h); raced {
		return other.(*host)
	}
	if len(t.ring) < maxHosts {
		t.ring = append(t.ring, h)
		return h
	}
	// The hand passes over hosts in use, but for no more than two turns.
	for range 2 * maxHosts {
		if old := t.ring[t.hand]; !old.used.Swap(false) && !old.restrains() {
			break
		}
		t.hand = (t.hand + 1) % maxHosts
	}
	t.index.Delete(t.ring[t.hand].origin)
	t.ring[t.hand] = h
	t.hand = (t.hand + 1) % maxHosts
	return h
}
