package otel_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	gocmp "github.com/google/go-cmp/cmp"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"
	"go.uber.org/goleak"

	"github.com/surecall/surecall/adapters/otel"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/surecalltest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var errDown = errors.New("down")

type operation = func(context.Context, string) (string, error)

func script() *surecalltest.Script[string, string] { return surecalltest.NewScript[string, string]() }

func retries(n int) retry.Policy { return retry.Policy{Retries: n, Backoff: retry.Constant(0)} }

// A rig is a sink on the real SDK.
type rig struct {
	*testing.T
	config otel.Config
	sink   *otel.Sink
	spans  *tracetest.SpanRecorder
	reader *sdkmetric.ManualReader
}

// withRig runs test on a fake clock, and checks that it ends every span.
func withRig(t *testing.T, test func(r *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, spans: tracetest.NewSpanRecorder(), reader: sdkmetric.NewManualReader()}
		r.config = otel.Config{
			TracerProvider: sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(r.spans)),
			MeterProvider:  sdkmetric.NewMeterProvider(sdkmetric.WithReader(r.reader)),
		}
		r.sink = mustNew(t, r.config)
		test(r)
		if started, ended := len(r.spans.Started()), len(r.spans.Ended()); started != ended {
			t.Errorf("%d spans started and %d ended", started, ended)
		}
	})
}

func mustNew(t *testing.T, cfg otel.Config) *otel.Sink {
	sink, err := otel.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return sink
}

func (r *rig) chain(name string, op operation) builder.Builder[string, string] {
	return builder.New[string](op).Named(name).WithEvents(r.sink)
}

func (r *rig) run(b builder.Builder[string, string]) { _, _ = b.MustBuild().Do(r.Context(), "in") }

// within wraps op in a span of the user's own.
func (r *rig) within(name string, op operation) operation {
	return func(ctx context.Context, in string) (string, error) {
		ctx, span := r.config.TracerProvider.Tracer("user").Start(ctx, name)
		defer span.End()
		return op(ctx, in)
	}
}

// spell prints attributes in order of key, less our prefix and the given keys.
func spell(attrs []attribute.KeyValue, omit ...attribute.Key) string {
	var words []string
	for _, a := range attrs {
		if !slices.Contains(omit, a.Key) {
			words = append(words, fmt.Sprintf(" %s=%v", strings.TrimPrefix(string(a.Key), "surecall."), a.Value.AsInterface()))
		}
	}
	slices.Sort(words)
	return strings.Join(words, "")
}

// tree prints the spans under parent, each followed by its events and children.
func (r *rig) tree(parent trace.SpanID, indent string) (lines []string) {
	for _, span := range r.spans.Started() {
		if span.Parent().SpanID() != parent {
			continue
		}
		line := fmt.Sprint(indent, span.Name(), " ", span.EndTime().Sub(span.StartTime()), spell(span.Attributes(), "surecall.operation.name"))
		if span.Status().Code == codes.Error {
			line += " ERROR " + span.Status().Description
		}
		lines = append(lines, line)
		for _, event := range span.Events() {
			lines = append(lines, indent+"  ! "+event.Name+spell(event.Attributes))
		}
		lines = append(lines, r.tree(span.SpanContext().SpanID(), indent+"  ")...)
	}
	return lines
}

func (r *rig) wantSpans(want ...string) {
	r.Helper()
	if diff := gocmp.Diff(want, r.tree(trace.SpanID{}, "")); diff != "" {
		r.Errorf("spans (-want +got):\n%s", diff)
	}
}

// points prints each metric's data points: a counter's value, or a histogram's count and sum.
func (r *rig) points() map[string][]string {
	var collected metricdata.ResourceMetrics
	if err := r.reader.Collect(context.Background(), &collected); err != nil {
		r.Fatal(err)
	}
	points := map[string][]string{}
	for _, scope := range collected.ScopeMetrics {
		for _, m := range scope.Metrics {
			var lines []string
			switch data := m.Data.(type) {
			case metricdata.Sum[int64]:
				for _, p := range data.DataPoints {
					lines = append(lines, fmt.Sprint(p.Value, spell(p.Attributes.ToSlice())))
				}
			case metricdata.Histogram[int64]:
				lines = histogram(data)
			case metricdata.Histogram[float64]:
				lines = histogram(data)
			}
			slices.SortFunc(lines, cmp.Compare)
			points[m.Name] = lines
		}
	}
	return points
}

func histogram[N int64 | float64](data metricdata.Histogram[N]) (lines []string) {
	for _, p := range data.DataPoints {
		lines = append(lines, fmt.Sprintf("%dx sum=%v%s", p.Count, p.Sum, spell(p.Attributes.ToSlice())))
	}
	return lines
}

func (r *rig) wantPoints(metric string, want ...string) {
	r.Helper()
	if diff := gocmp.Diff(want, r.points()[metric]); diff != "" {
		r.Errorf("%s (-want +got):\n%s", metric, diff)
	}
}
