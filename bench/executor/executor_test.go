package executor_test

import (
	"context"
	"testing"
	"time"
)

var contenders = []struct {
	name  string
	build func(setup) call
}{
	{"surecall-run", surecallRun},
	{"surecall-do", surecallDo},
	{"failsafe-go", failsafeGo},
	{"failsafe-go-context", failsafeGoContext},
	{"backoff-gobreaker", backoffGobreaker},
	{"go-resiliency", goResiliency},
}

var scenarios = []struct {
	name     string
	setup    setup
	failures int
	want     string
}{
	{"success", setup{}, 0, "fresh"},
	{"timeout", setup{timeout: time.Minute}, 0, "fresh"},
	{"two-failures", setup{}, 2, "fresh"},
	{"open-breaker", setup{open: true}, 0, "spare"},
}

func BenchmarkExecutor(b *testing.B) {
	ctx := context.Background()
	for _, sc := range scenarios {
		for _, c := range contenders {
			b.Run(sc.name+"/"+c.name, func(b *testing.B) {
				run, in := c.build(sc.setup), new(script)
				b.ReportAllocs()
				for b.Loop() {
					in.failures = sc.failures
					if got, err := run(ctx, in); got != sc.want {
						b.Fatalf("got %q, %v", got, err)
					}
				}
			})
		}
		for _, c := range contenders {
			b.Run(sc.name+"-parallel/"+c.name, func(b *testing.B) {
				run := c.build(sc.setup)
				b.ReportAllocs()
				b.RunParallel(func(pb *testing.PB) {
					in := &new(struct {
						script
						_ [128]byte // keeps the goroutines' inputs on separate cache lines
					}).script
					for pb.Next() {
						in.failures = sc.failures
						if got, err := run(ctx, in); got != sc.want {
							b.Errorf("got %q, %v", got, err)
							return
						}
					}
				})
			})
		}
	}
}
