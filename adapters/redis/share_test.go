package redis_test

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/surecall/surecall/adapters/redis"
	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/internal/redistest"
	"github.com/surecall/surecall/limit"
)

// sharePatiently keeps a busy machine from looking like an outage.
var sharePatiently = redis.OutageAfter(time.Minute)

func startShareServer(t *testing.T) *redistest.Server {
	return redistest.Start(t, "--appendfsync", "no")
}

// A stallingClient's writes block while it is stalled, whatever their
// deadline, as they do when a server or the network hangs.
type stallingClient struct {
	*goredis.Client
	gate   sync.RWMutex
	writes atomic.Int64 // attempted, stalled or not
}

type stallingConn struct {
	net.Conn
	client *stallingClient
}

func (c stallingConn) Write(p []byte) (int, error) {
	c.client.writes.Add(1)
	c.client.gate.RLock()
	defer c.client.gate.RUnlock()
	return c.Conn.Write(p)
}

func newStallingClient(t *testing.T, addr string) *stallingClient {
	c := &stallingClient{}
	c.Client = goredis.NewClient(&goredis.Options{Addr: addr, Dialer: func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, addr)
		return stallingConn{conn, c}, err
	}})
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func (c *stallingClient) stall(t *testing.T) (resume func()) {
	c.gate.Lock()
	resume = sync.OnceFunc(c.gate.Unlock)
	t.Cleanup(resume)
	return resume
}

// loadShareFixture writes the hashes of a committed fixture.
func loadShareFixture(t *testing.T, client *goredis.Client, name string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	var hashes map[string]map[string]string
	if err := json.Unmarshal(text, &hashes); err != nil {
		t.Fatal(err)
	}
	for key, fields := range hashes {
		if err := client.HSet(t.Context(), key, fields).Err(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSharingNamesEveryMistake(t *testing.T) {
	unnamed, _ := breaker.New(breaker.Config{})
	_, rateErr := redis.NewRate(nil, limit.RateConfig{}, redis.OutageAfter(0))
	_, unnamedErr := redis.ShareBreaker(nil, unnamed)
	_, nilErr := redis.ShareBreaker(nil, nil)
	for subjects, err := range map[string]error{"client Name OutageAfter Limit": rateErr, "client Name": unnamedErr, "breaker": nilErr} {
		for subject := range strings.FieldsSeq(subjects) {
			if err == nil || !strings.Contains(err.Error(), subject+" is ") {
				t.Errorf("%v does not name %s", err, subject)
			}
		}
	}
}

func TestSharedRecordOfALaterFormatIsLeftAlone(t *testing.T) {
	client := newClient(t, startShareServer(t).Addr)
	keys := []string{"surecall:rate:{api}", "surecall:breaker:{api}"}
	for _, key := range keys {
		client.HSet(t.Context(), key, "v", "2")
	}
	causes := make(chan error, 2)
	onOutage := redis.OnOutage(func(err error) { causes <- err })

	if !rateGrant(t, newRate(t, client, limit.RateConfig{Limit: 1}, onOutage), 1).Local {
		t.Error("the rate limit is not local")
	}
	b, shared := shareBreaker(t, client, breaker.Config{}, onOutage)
	b.ForceOpen()
	if !b.Local() || shared.Close() == nil {
		t.Error("the breaker does not say that it is cut off")
	}
	for _, key := range keys {
		if cause := (<-causes).Error(); !strings.Contains(cause, key) || !strings.Contains(cause, "format") {
			t.Errorf("cause: %s", cause)
		}
		if n := client.HLen(t.Context(), key).Val(); n != 1 {
			t.Errorf("%s has %d fields", key, n)
		}
	}
}

func TestReportSaysWhenSharedStateWasLocal(t *testing.T) {
	server := startShareServer(t)
	client := newClient(t, server.Addr)
	b, _ := shareBreaker(t, client, breaker.Config{})
	echo := builder.New[int](func(_ context.Context, n int) (int, error) { return n, nil })
	executors := []*builder.Executor[int, int]{
		echo.WithBreaker(b).MustBuild(),
		echo.WithLimit(newRate(t, client, limit.RateConfig{Limit: 1000})).MustBuild(),
	}
	check := func(want bool) {
		for _, exec := range executors {
			if res, err := exec.Run(t.Context(), 1); err != nil || res.Report.Attempts()[0].LocalState != want {
				t.Errorf("%v\nerror %v, want local state %v in\n%v", exec, err, want, res.Report)
			}
		}
	}
	check(false)
	server.Stop()
	redistest.Eventually(t, "the breaker to be local", b.Local)
	check(true)
}
