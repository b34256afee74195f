package redistest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"go.uber.org/goleak"

	"github.com/surecall/surecall/internal/redistest"
)

func TestMain(m *testing.M) {
	logging.Disable()
	goleak.VerifyTestMain(m)
}

func TestChildWriteSurvivesRestart(t *testing.T) {
	if parent := redistest.AsChild(); parent != nil {
		parent.Send(connect(t, parent.Arg).Set(t.Context(), "k", parent.Receive(), 0).Val())
		return
	}
	server := redistest.Start(t)
	child := redistest.Spawn(t, server.Addr)
	child.Send("kept")
	if got := child.Receive(); got != "OK" {
		t.Fatalf("child said %q", got)
	}
	child.Wait()
	server.Restart()
	if got, err := connect(t, server.Addr).Get(t.Context(), "k").Result(); got != "kept" {
		t.Errorf("after a restart: %q, %v", got, err)
	}
}

func connect(t *testing.T, addr string) *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: addr})
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// A witness notes how a helper ended its test, instead of ending the real one.
type witness struct {
	testing.TB
	ending string
}

func (w *witness) Fatal(args ...any)                 { w.end("fail", fmt.Sprint(args...)) }
func (w *witness) Fatalf(format string, args ...any) { w.end("fail", fmt.Sprintf(format, args...)) }
func (w *witness) Skipf(format string, args ...any)  { w.end("skip", fmt.Sprintf(format, args...)) }

func (w *witness) end(how, why string) {
	w.ending = how + ": " + why
	runtime.Goexit()
}

func wantEnding(t *testing.T, pattern string, helper func(testing.TB)) {
	t.Helper()
	w := &witness{TB: t}
	var wg sync.WaitGroup
	wg.Go(func() { helper(w) })
	if wg.Wait(); !regexp.MustCompile("(?s)" + pattern).MatchString(w.ending) {
		t.Errorf("got %q, want %q", w.ending, pattern)
	}
}

func TestMissingServerSkipsExceptInCI(t *testing.T) {
	t.Setenv("REDIS_SERVER", filepath.Join(t.TempDir(), "absent"))
	for ci, want := range map[string]string{"": "^skip: install", "true": "^fail: CI needs"} {
		t.Setenv("CI", ci)
		wantEnding(t, want, func(t testing.TB) { redistest.Start(t) })
	}
}

func TestServerThatCannotStartShowsItsLog(t *testing.T) {
	redistest.Start(t).Stop() // skips where there is no server
	wantEnding(t, "^fail: .*no-such-option", func(t testing.TB) { redistest.Start(t, "--no-such-option", "1") })
}

func TestFailingChildFailsItsParent(t *testing.T) {
	if redistest.AsChild() != nil {
		t.Fatal("the child's complaint")
	}
	wantEnding(t, "^fail: .*complaint", func(t testing.TB) { redistest.Spawn(t, "").Receive() })
	wantEnding(t, "^fail: .*complaint", func(t testing.TB) { redistest.Spawn(t, "").Wait() })
	wantEnding(t, "^fail: ", func(t testing.TB) {
		child := redistest.Spawn(t, "")
		child.Kill()
		child.Send("too late")
	})
}

func TestEventuallyWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wantEnding(t, "^fail: gave up waiting for the end", func(t testing.TB) {
			redistest.Eventually(t, "the end", func() bool { return false })
		})
	})
}

func TestRestartWithoutItsDirectoryFails(t *testing.T) {
	dir := t.TempDir()
	redistest.Start(t).Stop() // skips where there is no server
	wantEnding(t, "^fail: .*did not start", func(t testing.TB) {
		server := redistest.Start(t, "--dir", dir)
		server.Stop()
		if err := os.RemoveAll(dir); err != nil {
			t.Error(err)
		}
		server.Restart()
	})
}
