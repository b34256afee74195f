// Package redistest gives tests a real Redis server of their own, and child
// processes of the test binary to share it.
package redistest

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"
)

// patience bounds every wait. It only matters when a test is about to fail.
const patience = time.Minute

// A Server is a redis-server process that ends with its test.
type Server struct {
	// Addr is the server's loopback address. It stays the same over a restart.
	Addr string

	t       testing.TB
	program string
	args    []string
	cmd     *exec.Cmd
	drained chan struct{}
}

// Start runs redis-server from PATH, or the program that REDIS_SERVER names,
// with an append-only file that is synced on every write. args are further
// server options. Without the program the test skips, or fails under CI=true.
func Start(t testing.TB, args ...string) *Server {
	t.Helper()
	program, err := exec.LookPath(cmp.Or(os.Getenv("REDIS_SERVER"), "redis-server"))
	if err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatalf("CI needs a Redis server: %v", err)
		}
		t.Skipf("install redis-server to run this test: %v", err)
	}
	s := &Server{t: t, program: program}
	s.args = append([]string{"--bind", "127.0.0.1", "--dir", t.TempDir(), "--save", "",
		"--appendonly", "yes", "--appendfsync", "always"}, args...)
	t.Cleanup(s.Stop)
	for range 10 {
		// Below the ephemeral range, so that no outgoing connection takes the
		// port during a restart. A cluster's bus port, 10,000 higher, is too.
		s.Addr = net.JoinHostPort("127.0.0.1", strconv.Itoa(12000+rand.IntN(10000)))
		if err = s.launch(); err == nil {
			return s
		}
	}
	t.Fatal(err)
	return nil
}

// launch returns once the process itself says that it listens, so a test never
// talks to some other server that holds the port.
func (s *Server) launch() error {
	_, port, _ := strings.Cut(s.Addr, ":")
	cmd := exec.Command(s.program, append([]string{"--port", port}, s.args...)...)
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return err
	}
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	var log strings.Builder
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if strings.Contains(lines.Text(), "Ready to accept connections") {
			drained := make(chan struct{})
			s.cmd, s.drained = cmd, drained
			go func() {
				defer close(drained)
				_, _ = io.Copy(io.Discard, out)
			}()
			return nil
		}
		fmt.Fprintln(&log, lines.Text())
	}
	return fmt.Errorf("%s did not start: %w\n%s", s.program, cmd.Wait(), &log)
}

// Stop kills the server as a crash would. It does nothing if it is stopped.
func (s *Server) Stop() {
	if s.cmd == nil {
		return
	}
	_ = s.cmd.Process.Kill()
	<-s.drained
	_ = s.cmd.Wait()
	s.cmd = nil
}

// Restart stops the server if it runs, and starts it again from its
// append-only file.
func (s *Server) Restart() {
	s.t.Helper()
	s.Stop()
	if err := s.launch(); err != nil {
		s.t.Fatal(err)
	}
}

// Eventually polls until ok holds, for what happens on a server's own clock.
func Eventually(t testing.TB, what string, ok func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !ok(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
