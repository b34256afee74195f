package report_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
)

var errNoSuchUser = errors.New("no such user")

func lookUp(context.Context, int) (string, error) {
	return "", report.WithClass(errNoSuchUser, report.Request)
}

func ExampleClassOf() {
	_, err := lookUp(context.Background(), 7)
	class := report.ClassOf(err)
	fmt.Println(class, class.Retryable(), class.FallsBack())
	// Output: request false true
}

func ExampleCounters() {
	var counts report.Counters
	exec := builder.New[string](lookUp).
		WithEvents(&counts, report.NewSlogSink(slog.New(slog.DiscardHandler))).
		MustBuild()

	_, _ = exec.Do(context.Background(), 7)
	fmt.Println(counts.ByClass(report.OperationFailed))
	// Output: map[request:1]
}

func ExampleMemorySink() {
	var sink report.MemorySink
	_, _ = builder.New[string](lookUp).WithEvents(&sink).MustBuild().Do(context.Background(), 7)
	for _, e := range sink.Events() {
		fmt.Println(e.Kind)
	}
	// Output:
	// operation.started
	// attempt.started
	// attempt.failed
	// operation.failed
}

func ExampleFailure() {
	exec := builder.New[string](lookUp).
		WithFailureHook(func(_ context.Context, f report.Failure[int, string]) {
			fmt.Println(f.Input, f.Class, f.Err)
		}).
		MustBuild()

	_, _ = exec.Do(context.Background(), 7)
	// Output: 7 request no such user
}
