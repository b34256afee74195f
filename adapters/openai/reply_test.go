package openai_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/adapters/httpclient"
	"github.com/surecall/surecall/adapters/openai"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/internal/fakeprovider"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
)

var exchanges = slices.Concat(replies, failuresUnder200, failures)

func TestReplies(t *testing.T) {
	for _, x := range exchanges {
		t.Run(x.name, func(t *testing.T) {
			client, server := connect(t, openai.Config{Provider: "p"}, x.step, x.step)
			want := llm.Reply{Text: x.text, Stop: x.stop, Provider: "p", Model: "m", FinishReason: x.finish, Usage: x.usage}

			got, completeErr := client.Complete(t.Context(), ask)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("Complete (-want +got):\n%s", diff)
			}
			var emitted string
			got, streamErr := client.Stream(t.Context(), ask, func(s string) { emitted += s })
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("Stream (-want +got):\n%s", diff)
			}
			if x.stop != llm.StopRefusal && emitted != x.text {
				t.Errorf("emitted %q, want %q", emitted, x.text)
			}
			if fmt.Sprint(completeErr) != fmt.Sprint(streamErr) {
				t.Errorf("Complete fails with %v but Stream with %v", completeErr, streamErr)
			}
			if n := len(server.Requests()); n != 2 {
				t.Errorf("two calls made %d requests", n)
			}
		})
	}
}

// printed returns v in every form in which a program might print it.
func printed(v any) string {
	var b bytes.Buffer
	fmt.Fprintf(&b, "%v %+v %#v %s %q\n", v, v, v, v, v)
	slog.New(slog.NewTextHandler(&b, nil)).Info("", "v", v)
	slog.New(slog.NewJSONHandler(&b, nil)).Info("", "v", v)
	return b.String()
}

func TestClassesAndSecrecyThroughAnExecutor(t *testing.T) {
	fn, err := llm.New[string, string]("ask", "SECRET {{.}}")
	if err != nil {
		t.Fatal(err)
	}
	for _, x := range exchanges {
		t.Run(x.name, func(t *testing.T) {
			client, _ := connect(t, openai.Config{BaseURL: "?key=SECRET", APIKey: secretKey}, x.step)
			var log bytes.Buffer
			sink := report.NewSlogSink(slog.New(slog.NewJSONHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})))
			res, err := builder.New[string](fn.On(client)).WithEvents(sink).MustBuild().Run(t.Context(), secretPrompt)

			if got := report.ClassOf(err); got != x.class {
				t.Fatalf("class %q, want %q: %v", got, x.class, err)
			}
			if report.DelayOf(err) != x.delay || report.IsPermanent(err) != x.permanent {
				t.Errorf("delay %v and permanent %t, want %v and %t", report.DelayOf(err), report.IsPermanent(err), x.delay, x.permanent)
			}
			if err == nil && res.Value != x.text || err != nil && x.text != "" && report.RawReplyOf(err) != x.text {
				t.Errorf("value %q and raw reply %q, want %q", res.Value, report.RawReplyOf(err), x.text)
			}
			if got := res.Report.Usage(); got != x.usage {
				t.Errorf("usage %+v, want %+v", got, x.usage)
			}
			if log.Len() == 0 {
				t.Error("no event was logged")
			}
			encoded, _ := json.Marshal(res.Report)
			all := log.String() + string(encoded) + res.Report.String() + printed(err) + printed(errors.Unwrap(err))
			if strings.Contains(strings.ToUpper(all), "SECRET") {
				t.Errorf("a secret was printed:\n%s", all)
			}
		})
	}
}

func TestWhatTheServerSaidIsThereForCodeThatAsks(t *testing.T) {
	client, _ := connect(t, openai.Config{}, raw(404, coded("model_not_found")))
	_, err := client.Complete(t.Context(), ask)
	if status, ok := errors.AsType[*httpclient.StatusError](err); !ok || status.Code != "model_not_found" {
		t.Errorf("got %v, want a StatusError with the code", err)
	}
}

func TestAnEchoedKeyIsTakenOutOfReplies(t *testing.T) {
	rejected := raw(400, `{"error":{"code":"json_validate_failed","failed_generation":"ollama `+secretKey+`"}}`)
	for _, config := range []openai.Config{{APIKey: secretKey}, {APIKey: "ollama", Headers: map[string]string{"Api-Key": secretKey}}} {
		client, _ := connect(t, config, fakeprovider.Say("ollama "+secretKey), rejected)
		reply, _ := client.Complete(t.Context(), ask)
		_, err := client.Complete(t.Context(), ask)
		if want := "ollama [API key]"; reply.Text != want || report.RawReplyOf(err) != want || strings.Contains(printed(err), "SECRET") {
			t.Errorf("got %q and %q", reply.Text, report.RawReplyOf(err))
		}
	}
}

func TestAResponseThatStopsIsAnUnexpectedEOF(t *testing.T) {
	for _, step := range []fakeprovider.Step{fakeprovider.Begin("hi"), raw(200, `{"choices":`), raw(200, ""), raw(200, "", "Content-Length", "9")} {
		client, _ := connect(t, openai.Config{}, step)
		if _, err := client.Complete(t.Context(), ask); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("got %v, want io.ErrUnexpectedEOF", err)
		}
	}
}

func TestReadsAreBounded(t *testing.T) {
	for name, x := range map[string]struct{ head, filler string }{
		"body":        {`{"choices":"`, "x"},
		"blank lines": {"", "\n"},
		"one line":    {"data: ", "x"},
		"one event":   {"", "data: x\n"},
		"text":        {"", "data: " + hiPart + "\n\n"},
		"comments":    {"data: " + stop + "\n\n", ": keep-alive\n"},
	} {
		t.Run(name, func(t *testing.T) {
			endless := func(w http.ResponseWriter, _ fakeprovider.Request) {
				_, err := io.WriteString(w, x.head)
				for err == nil {
					_, err = io.WriteString(w, strings.Repeat(x.filler, 1000))
				}
			}
			client, _ := connect(t, openai.Config{MaxResponseBytes: 10_000}, endless)
			_, err := client.Complete(t.Context(), ask)
			if err == nil || !strings.Contains(err.Error(), "MaxResponseBytes") || !report.IsPermanent(err) {
				t.Errorf("got %v, want a permanent error that names the limit", err)
			}
		})
	}
}

func TestDoneEndsAStreamThatStaysOpen(t *testing.T) {
	client, _ := connect(t, openai.Config{}, fakeprovider.Stall(fakeprovider.Say("hi")))
	if got, err := client.Stream(t.Context(), ask, func(string) {}); err != nil || got.Text != "hi" {
		t.Errorf("got %q, %v", got.Text, err)
	}
}

func TestCancelEndsAStream(t *testing.T) {
	client, _ := connect(t, openai.Config{}, fakeprovider.Stall(fakeprovider.Begin("hi")))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	got, err := client.Stream(ctx, ask, func(string) { cancel() })
	if !errors.Is(err, context.Canceled) || got.Text != "hi" {
		t.Errorf("got %q, %v", got.Text, err)
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func FuzzResponse(f *testing.F) {
	f.Add(`{"choices":[{"message":` + hi + `,"finish_reason":"stop"}]}`)
	f.Add("data: " + hiPart + "\n\nevent: error\nerror: x\n{}\ndata: " + stop + "\n\ndata: [DONE]\n\n")
	f.Add("data: " + delta(`[{"type":"text","text":"h"}]`) + "\n\ndata: " + stop)
	f.Fuzz(func(t *testing.T, body string) {
		respond := roundTripper(func(*http.Request) (*http.Response, error) {
			return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(body))}, nil
		})
		client, err := openai.New(openai.Config{BaseURL: "http://127.0.0.1", Model: "m", HTTPClient: &http.Client{Transport: respond}})
		if err != nil {
			t.Fatal(err)
		}
		var emitted string
		got, _ := client.Stream(t.Context(), ask, func(s string) { emitted += s })
		if got.Stop != llm.StopRefusal && got.Text != emitted {
			t.Errorf("the reply is %q but %q was emitted", got.Text, emitted)
		}
	})
}
