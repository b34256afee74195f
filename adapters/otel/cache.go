package otel

import "sync"

// maxCached bounds a cache where operations are named after something unbounded.
const maxCached = 4096

// A cache keeps attributes in the form that the API takes, which is costly to build.
type cache[K interface {
	comparable
	build() V
}, V any] struct {
	mu     sync.RWMutex
	values map[K]V
}

func (c *cache[K, V]) get(key K) V {
	c.mu.RLock()
	value, ok := c.values[key]
	c.mu.RUnlock()
	if ok {
		return value
	}
	value = key.build()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.values == nil || len(c.values) >= maxCached {
		c.values = map[K]V{}
	}
	c.values[key] = value
	return value
}
