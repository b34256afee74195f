package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const rounds = `pkg: example.com/bench/executor
BenchmarkExecutor/success/surecall-run-2 10 100 ns/op 0 B/op 0 allocs/op
BenchmarkExecutor/success/failsafe-go-2 10 600 ns/op
BenchmarkExecutor/success/backoff-gobreaker-2 10 150 ns/op
PASS
pkg: example.com/bench/transport
BenchmarkTransport/get/bare-2 10 100 ns/op
BenchmarkTransport/get/surecall-2 10 200 ns/op 1.5 MiB
BenchmarkTransport/get/failsafe-go-2 10 1100 ns/op
pkg: example.com/bench/executor
BenchmarkExecutor/success/surecall-run-2 10 9000 ns/op 0 B/op 0 allocs/op
BenchmarkExecutor/success/surecall-run-2 10 90 ns/op 0 B/op 0 allocs/op
`

func TestSummary(t *testing.T) {
	var out strings.Builder
	file := filepath.Join(t.TempDir(), "chart.svg")
	if err := run(strings.NewReader(rounds), &out, file); err != nil {
		t.Fatal(err)
	}
	chart, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	got := out.String() + string(chart)
	for reason, want := range map[string]string{
		"the median ignores an outlier":  "| success | 100 ns | 600 ns | 150 ns |",
		"units and a metric of its own":  "| get | 100 ns | 200 ns, 1.5 MiB | 1.1 µs |",
		"a target that is met":           "failsafe-go | ≥ 5 | 6 |  |",
		"a target that is missed":        "gobreaker | ≥ 2 | 1.5 | success (1.5) |",
		"overhead is over the bare time": "failsafe-go's | ≤ 0.5 | 0.1 |  |",
		"an absent peer is a miss":       "retryablehttp's | ≤ 0.5 | NaN | get (NaN) |",
		"bars are to scale":              `width="110.0"`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%s: want %q in\n%s", reason, want, got)
		}
	}
	if strings.Contains(got, "clean text") {
		t.Error("a target whose jobs did not run was printed")
	}
}

func TestNoResults(t *testing.T) {
	if err := run(strings.NewReader("FAIL\n"), new(strings.Builder), ""); err == nil {
		t.Error("want an error")
	}
}
