package redis_test

import (
	"strings"
	"testing"

	goredis "github.com/redis/go-redis/v9"

	"github.com/surecall/surecall/internal/redistest"
)

// newClient returns a client with go-redis's defaults, closed when the test ends.
func newClient(t testing.TB, addr string) *goredis.Client {
	client := goredis.NewClient(&goredis.Options{Addr: addr})
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// startCluster starts a cluster of one node that serves every slot, and returns
// a client of it. Such a node refuses a script whose keys span slots.
func startCluster(t testing.TB) *goredis.ClusterClient {
	t.Helper()
	s := redistest.Start(t, "--cluster-enabled", "yes", "--cluster-announce-ip", "127.0.0.1")
	node := newClient(t, s.Addr)
	if err := node.Do(t.Context(), "CLUSTER", "ADDSLOTSRANGE", 0, 16383).Err(); err != nil {
		t.Fatal(err)
	}
	redistest.Eventually(t, "the cluster to come up", func() bool {
		return strings.Contains(node.ClusterInfo(t.Context()).Val(), "cluster_state:ok")
	})
	client := goredis.NewClusterClient(&goredis.ClusterOptions{Addrs: []string{s.Addr}})
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func TestClusterRefusesKeysAcrossSlots(t *testing.T) {
	client := startCluster(t)
	if err := client.Eval(t.Context(), "return 1", []string{"{a}1", "{a}2"}).Err(); err != nil {
		t.Errorf("one slot: %v", err)
	}
	if err := client.Eval(t.Context(), "return 1", []string{"a", "b"}).Err(); err == nil {
		t.Error("two slots were accepted")
	}
}
