// Package otel compares the OpenTelemetry sink with the same telemetry written by hand.
package otel

import (
	"context"
	"testing"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/surecall/surecall/adapters/otel"
	"github.com/surecall/surecall/builder"
)

type operation = func(context.Context, int) (int, error)

func double(_ context.Context, n int) (int, error) { return 2 * n, nil }

func withSink(b *testing.B, cfg otel.Config) operation {
	sink, err := otel.New(cfg)
	if err != nil {
		b.Fatal(err)
	}
	return builder.New[int](double).Named("double").WithRetries(2).WithEvents(sink).MustBuild().Do
}

// byHand makes the same two spans and two measurements around the bare
// function, with no executor and with its attributes built once.
func byHand(b *testing.B, cfg otel.Config) operation {
	tracer, meter := cfg.TracerProvider.Tracer("hand"), cfg.MeterProvider.Meter("hand")
	name, succeeded := attribute.String("operation.name", "double"), attribute.String("status", "succeeded")
	labels := []metric.RecordOption{metric.WithAttributeSet(attribute.NewSet(name, succeeded))}
	instrument := func(op operation, spanName, metricName string, atStart, atEnd []attribute.KeyValue) operation {
		duration, err := meter.Float64Histogram(metricName, metric.WithUnit("s"))
		if err != nil {
			b.Fatal(err)
		}
		options := []trace.SpanStartOption{trace.WithAttributes(atStart...)}
		return func(ctx context.Context, n int) (int, error) {
			start := time.Now()
			ctx, span := tracer.Start(ctx, spanName, options...)
			defer span.End()
			n, err := op(ctx, n)
			span.SetAttributes(atEnd...)
			duration.Record(ctx, time.Since(start).Seconds(), labels...)
			return n, err
		}
	}
	attempt := instrument(double, "double attempt", "attempt.duration",
		[]attribute.KeyValue{name, attribute.Int("attempt.number", 1)}, []attribute.KeyValue{succeeded})
	return instrument(attempt, "double", "operation.duration",
		[]attribute.KeyValue{name}, []attribute.KeyValue{succeeded, attribute.Int("attempt.count", 1)})
}

// spanCounter stands where an exporter would.
type spanCounter struct{ ended int }

func (*spanCounter) OnStart(context.Context, sdktrace.ReadWriteSpan) {}
func (c *spanCounter) OnEnd(sdktrace.ReadOnlySpan)                   { c.ended++ }
func (*spanCounter) Shutdown(context.Context) error                  { return nil }
func (*spanCounter) ForceFlush(context.Context) error                { return nil }

func BenchmarkTelemetry(b *testing.B) {
	for _, mode := range []struct {
		name    string
		sampler sdktrace.Sampler
		spans   int
	}{{"sampled", sdktrace.AlwaysSample(), 2}, {"unsampled", sdktrace.NeverSample(), 0}} {
		for _, contender := range []struct {
			name string
			make func(*testing.B, otel.Config) operation
		}{{"surecall", withSink}, {"hand-written", byHand}} {
			b.Run(mode.name+"/"+contender.name, func(b *testing.B) {
				spans, reader := &spanCounter{}, sdkmetric.NewManualReader()
				op := contender.make(b, otel.Config{
					TracerProvider: sdktrace.NewTracerProvider(sdktrace.WithSampler(mode.sampler), sdktrace.WithSpanProcessor(spans)),
					MeterProvider:  sdkmetric.NewMeterProvider(sdkmetric.WithReader(reader)),
				})
				ctx := context.Background()
				b.ReportAllocs()
				for b.Loop() {
					if n, err := op(ctx, 21); n != 42 || err != nil {
						b.Fatal(n, err)
					}
				}
				if measured := measurements(b, reader); spans.ended != mode.spans*b.N || measured != 2*b.N {
					b.Fatalf("%d calls gave %d spans and %d measurements", b.N, spans.ended, measured)
				}
			})
		}
	}
}

func measurements(b *testing.B, reader sdkmetric.Reader) (count int) {
	var collected metricdata.ResourceMetrics
	if err := reader.Collect(context.Background(), &collected); err != nil {
		b.Fatal(err)
	}
	for _, m := range collected.ScopeMetrics[0].Metrics {
		for _, point := range m.Data.(metricdata.Histogram[float64]).DataPoints {
			count += int(point.Count)
		}
	}
	return count
}
