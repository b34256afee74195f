package redistest

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

const (
	childEnv = "REDISTEST_CHILD"
	marker   = "redistest: " // sets a child's messages apart from its test output
)

// A Child is the test binary running the current test again, in another process.
type Child struct {
	t      testing.TB
	cmd    *exec.Cmd
	in     io.Writer
	out    *bufio.Scanner
	log    strings.Builder
	stderr bytes.Buffer
}

// Spawn starts a child that is killed when the test ends. The top-level test
// must begin by asking [AsChild] which side it is on.
func Spawn(t testing.TB, arg string) *Child {
	t.Helper()
	test, _, _ := strings.Cut(t.Name(), "/")
	c := &Child{t: t, cmd: exec.Command(os.Args[0], "-test.run=^"+test+"$", "-test.timeout=5m")}
	// The race detector otherwise sleeps for a second before it lets a process exit.
	c.cmd.Env = append(os.Environ(), childEnv+"="+arg, "GORACE=atexit_sleep_ms=0")
	c.cmd.Stderr = &c.stderr
	in, err := c.cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	out, err := c.cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := c.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	c.in, c.out = in, bufio.NewScanner(out)
	t.Cleanup(c.Kill)
	return c
}

// Send gives the child one line.
func (c *Child) Send(line string) {
	c.t.Helper()
	if _, err := fmt.Fprintln(c.in, line); err != nil {
		c.t.Fatal(err)
	}
}

// Receive returns the child's next line. The test fails if the child ends or
// hangs instead.
func (c *Child) Receive() string {
	c.t.Helper()
	line, ok := c.next()
	if !ok {
		err := c.cmd.Wait()
		c.t.Fatalf("child sent nothing: %v\n%s%s", err, &c.log, &c.stderr)
	}
	return line
}

func (c *Child) next() (string, bool) {
	defer time.AfterFunc(patience, func() { _ = c.cmd.Process.Kill() }).Stop()
	for c.out.Scan() {
		if line, ok := strings.CutPrefix(c.out.Text(), marker); ok {
			return line, true
		}
		fmt.Fprintln(&c.log, c.out.Text())
	}
	return "", false
}

// Wait fails the test unless the child ends and its own test passed.
func (c *Child) Wait() {
	c.t.Helper()
	for more := true; more; {
		_, more = c.next()
	}
	if err := c.cmd.Wait(); err != nil {
		c.t.Fatalf("child failed: %v\n%s%s", err, &c.log, &c.stderr)
	}
}

// Kill ends the child as a crash would.
func (c *Child) Kill() {
	_ = c.cmd.Process.Kill()
	_ = c.cmd.Wait()
}

// A Parent is a child's view of the test that spawned it.
type Parent struct {
	// Arg is what the parent gave to [Spawn].
	Arg string
	in  *bufio.Scanner
}

// AsChild returns the parent if this process was started by [Spawn], else nil.
func AsChild() *Parent {
	arg, ok := os.LookupEnv(childEnv)
	if !ok {
		return nil
	}
	return &Parent{Arg: arg, in: bufio.NewScanner(os.Stdin)}
}

// Send gives the parent one line. It is safe for concurrent use.
func (*Parent) Send(line string) { fmt.Println(marker + line) }

// Receive returns the parent's next line, and exits if the parent is gone.
func (p *Parent) Receive() string {
	if !p.in.Scan() {
		os.Exit(1)
	}
	return p.in.Text()
}
