package report_test

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/surecall/surecall/report"
)

func TestSlogSinkChoosesLevels(t *testing.T) {
	var out bytes.Buffer
	sink := report.NewSlogSink(slog.New(slog.NewTextHandler(&out, &slog.HandlerOptions{ReplaceAttr: dropTime})))
	for _, e := range []report.Event{
		{Kind: report.AttemptStarted},
		{Kind: report.OperationFailed, Class: report.Canceled},
		{Kind: report.AttemptFailed, Attempt: 2, Hedge: true, Class: report.Provider, Err: errBoom},
		{Kind: report.RetryScheduled, Delay: time.Second},
		{Kind: report.OperationFailed, Operation: "read"},
	} {
		sink.Emit(t.Context(), e)
	}
	same(t, "log", out.String(), `level=WARN msg=attempt.failed attempt_number=2 hedge=true failure_class=provider error=boom
level=INFO msg=retry.scheduled delay_seconds=1
level=ERROR msg=operation.failed operation_name=read
`)
}

func TestEventForms(t *testing.T) {
	e := report.Event{Kind: report.ValidationFailed, Time: start, Fallback: "spare", Name: "total"}
	data, _ := json.Marshal(e)
	same(t, "JSON", string(data), `{"event":"validation.failed","fallback_candidate_name":"spare","name":"total","time":"2026-03-04T05:06:07Z"}`)
	same(t, "log", e.LogValue().String(), "[event=validation.failed fallback_candidate_name=spare name=total]")
}

func TestMemorySinkKeepsTheLatest(t *testing.T) {
	small, unset := &report.MemorySink{Limit: 3}, new(report.MemorySink)
	for i := range 10_001 {
		small.Emit(t.Context(), report.Event{Attempt: i})
		unset.Emit(t.Context(), report.Event{Attempt: i})
	}
	same(t, "events", small.Events(), []report.Event{{Attempt: 9998}, {Attempt: 9999}, {Attempt: 10_000}})
	same(t, "default limit", len(unset.Events()), 10_000)
}

func TestCountersLoseNothing(t *testing.T) {
	var counters report.Counters
	var wg sync.WaitGroup
	want := map[report.Class]int64{}
	for _, class := range report.Classes() {
		want[class] = 50
		for range 50 {
			wg.Go(func() { counters.Emit(t.Context(), report.Event{Kind: report.AttemptFailed, Class: class}) })
		}
	}
	wg.Wait()
	same(t, "by class", counters.ByClass(report.AttemptFailed), want)
	same(t, "totals", []int64{counters.Count(report.AttemptFailed), counters.Count(report.OperationFailed)}, []int64{650, 0})
}
