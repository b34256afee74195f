package redistest_test

import (
	"testing"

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
		parent.Send(redistest.Client(t, parent.Arg).Set(t.Context(), "k", parent.Receive(), 0).Val())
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
	if got, err := redistest.Client(t, server.Addr).Get(t.Context(), "k").Result(); got != "kept" {
		t.Errorf("after a restart: %q, %v", got, err)
	}
}

func TestClusterRefusesKeysAcrossSlots(t *testing.T) {
	client := redistest.StartCluster(t)
	if err := client.Eval(t.Context(), "return 1", []string{"{a}1", "{a}2"}).Err(); err != nil {
		t.Errorf("one slot: %v", err)
	}
	if err := client.Eval(t.Context(), "return 1", []string{"a", "b"}).Err(); err == nil {
		t.Error("two slots were accepted")
	}
}
