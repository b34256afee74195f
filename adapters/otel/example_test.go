package otel_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/surecall/surecall/adapters/otel"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/surecalltest"
)

func ExampleNew() {
	spans := tracetest.NewSpanRecorder()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))
	lookup := surecalltest.NewScript[string, int]().Fail(errors.New("connection reset")).Return(250).Do

	sink, err := otel.New(otel.Config{TracerProvider: provider}) // or otel.Config{} for the global providers
	if err != nil {
		log.Fatal(err)
	}
	exec := builder.New[int](lookup).Named("price").WithRetries(1).WithEvents(sink).MustBuild()

	if _, err := exec.Do(context.Background(), "tea"); err != nil {
		log.Fatal(err)
	}
	for _, span := range spans.Ended() {
		fmt.Printf("%s: %s %q\n", span.Name(), span.Status().Code, span.Status().Description)
	}
	// Output:
	// price attempt: Error "provider"
	// price attempt: Unset ""
	// price: Unset ""
}
