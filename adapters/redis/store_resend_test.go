package redis_test

import (
	"bytes"
	"context"
	"io"
	"net"
	"sync/atomic"
	"testing"

	goredis "github.com/redis/go-redis/v9"

	"github.com/surecall/surecall/adapters/redis"
	"github.com/surecall/surecall/internal/redistest"
	"github.com/surecall/surecall/report"
)

// A deafConn breaks instead of delivering the reply to a script that has run,
// each time that lose says so.
type deafConn struct {
	net.Conn
	lose   func() bool
	script bool
	broken bool
}

func (c *deafConn) Write(p []byte) (int, error) {
	c.script = bytes.Contains(p, []byte("\r\neval"))
	return c.Conn.Write(p)
}

func (c *deafConn) Read(p []byte) (int, error) {
	if c.broken {
		return 0, io.EOF
	}
	n, err := c.Conn.Read(p)
	if err == nil && c.script && !bytes.HasPrefix(p, []byte("-NOSCRIPT")) && c.lose() {
		c.broken = true
		return 0, io.EOF
	}
	return n, err
}

func deafClient(t *testing.T, addr string, retries int, lose func() bool) *goredis.Client {
	client := goredis.NewClient(&goredis.Options{Addr: addr, MaxRetries: retries,
		Dialer: func(ctx context.Context, network, addr string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(ctx, network, addr)
			if err != nil {
				return nil, err
			}
			return &deafConn{Conn: conn, lose: lose}, nil
		}})
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func TestStoreWhenRepliesAreLost(t *testing.T) {
	t.Run("every script is sent twice", func(t *testing.T) {
		var replies atomic.Int32
		g := storeGroup(t, deafClient(t, redistest.Start(t).Addr, 0, func() bool { return replies.Add(1)%2 == 1 }), redis.StoreConfig{})
		if res := storeCall(t, g, report.Executed, nil); res.Unrecorded != nil || replies.Load() < 4 {
			t.Errorf("Unrecorded = %v after %d replies", res.Unrecorded, replies.Load())
		}
		storeCall(t, g, report.Replayed, nil)
	})
	t.Run("a claim that was never heard of is withdrawn", func(t *testing.T) {
		var replies atomic.Int32
		client := deafClient(t, redistest.Start(t).Addr, -1, func() bool { return replies.Add(1) == 1 })
		g := storeGroup(t, client, redis.StoreConfig{})
		storeRefuses(t, g, "EOF")
		storeCall(t, g, report.Executed, nil)
	})
	t.Run("a resent release spares the next execution", func(t *testing.T) {
		addr := redistest.Start(t).Addr
		other := storeGroup(t, newClient(t, addr), redis.StoreConfig{})
		storeCall(t, other, report.Executed, nil)
		var lost atomic.Bool
		g := storeGroup(t, deafClient(t, addr, 0, func() bool {
			if lost.Swap(true) {
				return false
			}
			storeCall(t, other, report.Executed, nil)
			return true
		}), redis.StoreConfig{})
		if err := g.Release(t.Context(), "k"); err != nil || !lost.Load() {
			t.Errorf("Release: %v", err)
		}
		storeCall(t, other, report.Replayed, nil)
	})
}
