package llm_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/structured/llm"
)

const chunkSize = 16

var sizes = []struct {
	name  string
	bytes int
}{{"2KB", 2 << 10}, {"20KB", 20 << 10}, {"200KB", 200 << 10}, {"2MB", 2 << 20}}

// chunked is a client that streams its text with no network.
type chunked string

func (c chunked) Complete(context.Context, llm.Request) (llm.Reply, error) {
	return llm.Reply{Text: string(c), Stop: llm.StopComplete}, nil
}

func (c chunked) Stream(ctx context.Context, req llm.Request, emit func(string)) (llm.Reply, error) {
	for i := 0; i < len(c); i += chunkSize {
		emit(string(c[i:min(i+chunkSize, len(c))]))
	}
	return c.Complete(ctx, req)
}

// streamed returns a call that takes every partial value and then the result.
func streamed[T any](fn *llm.Function[scan, T], client llm.Client) func(context.Context) (T, error) {
	exec := builder.New[T](fn.On(client)).WithRetries(2).MustBuild()
	return func(ctx context.Context) (value T, _ error) {
		partials := 0
		for update, err := range llm.Stream(ctx, fn, exec.Run, scan{}) {
			if update.Kind == llm.Done && partials > 10 {
				return update.Result.Value, err
			}
			partials++
		}
		return value, errors.New("too few partial values")
	}
}

// BenchmarkStream times llm.Stream on 16-byte chunks, with the final parse.
func BenchmarkStream(b *testing.B) {
	write := llm.Must(llm.New[string, scan]("write", "Write."))
	for _, size := range sizes {
		want, text := receiptOf(size.bytes)
		contend(b, "receipt-"+size.name+"/surecall", want, streamed(extract, chunked(text)))
		essay := strings.Repeat("A line of plain prose, with \"quotes\" too.\n", size.bytes/42)
		contend(b, "text-"+size.name+"/surecall", essay, streamed(write, chunked(essay)))
	}
}

// BenchmarkStreamCall times a streamed call over loopback. The hand-written one
// joins the chunks and decodes once, so it gives no partial values.
func BenchmarkStreamCall(b *testing.B) {
	want, text := receiptOf(20 << 10)
	var events strings.Builder
	_, _ = chunked(text).Stream(b.Context(), llm.Request{}, func(piece string) {
		events.WriteString(`data: {"id":"c1","object":"chat.completion.chunk","model":"m","choices":[{"index":0,"delta":{"content":` + encode(piece) + "},\"finish_reason\":null}]}\n\n")
	})
	server, client := serve(b, events.String()+`data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
	prompt := promptText(b)

	contend(b, "receipt-20KB/surecall", want, streamed(extract, client))
	contend(b, "receipt-20KB/net-http", want, func(ctx context.Context) (r receipt, err error) {
		resp, err := post(ctx, server, prompt, scan{}, true)
		if err != nil {
			return r, err
		}
		defer resp.Body.Close()
		var joined []byte
		for lines := bufio.NewScanner(resp.Body); lines.Scan(); {
			data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: "))
			if !ok || string(data) == "[DONE]" {
				continue
			}
			var chunk struct {
				Choices []struct{ Delta struct{ Content string } }
			}
			if err := json.Unmarshal(data, &chunk); err != nil {
				return r, err
			}
			joined = append(joined, chunk.Choices[0].Delta.Content...)
		}
		err = json.Unmarshal(joined, &r)
		return r, err
	})
}
