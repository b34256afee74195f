// Package transport compares HTTP transports with the network taken out. A
// contender's overhead is its time less that of the row's bare transport.
package transport

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/circuitbreaker"
	"github.com/failsafe-go/failsafe-go/failsafehttp"
	"github.com/failsafe-go/failsafe-go/timeout"
	"github.com/hashicorp/go-retryablehttp"

	"github.com/surecall/surecall/adapters/httpclient"
	"github.com/surecall/surecall/bench/transport/internal/http2"
	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/retry"
)

type contender struct {
	name string
	rt   http.RoundTripper
}

// contenders all retry twice. All but retryablehttp, which has none, also run a breaker.
//
//nolint:bodyclose // the response is only a type argument here
func contenders(b *testing.B, limit time.Duration) []contender {
	base := new(http2.Transport)
	ours, err := httpclient.NewTransport(base, builder.Preset{Retry: retry.Policy{Retries: 2}, Timeout: limit, Breaker: &breaker.Config{}})
	if err != nil {
		b.Fatal(err)
	}
	policies := []failsafe.Policy[*http.Response]{
		failsafehttp.NewRetryPolicyBuilder().Build(),
		circuitbreaker.NewWithDefaults[*http.Response](),
	}
	retryable := retryablehttp.NewClient()
	retryable.RetryMax, retryable.Logger, retryable.HTTPClient = 2, nil, &http.Client{Transport: base, Timeout: limit}
	if limit > 0 {
		policies = append(policies, timeout.New[*http.Response](limit))
	}
	return []contender{
		{"bare", base},
		{"surecall", ours},
		{"failsafe-go", failsafehttp.NewRoundTripper(base, policies...)},
		{"retryablehttp", &retryablehttp.RoundTripper{Client: retryable}},
	}
}

// caller returns a function that makes one round trip, for one goroutine.
func caller(b *testing.B, rt http.RoundTripper, payload []byte) func() {
	method, body := http.MethodGet, io.Reader(nil)
	reader := bytes.NewReader(payload)
	if payload != nil {
		method, body = http.MethodPut, reader
	}
	// A server's requests can be canceled, so those that it makes can too.
	ctx, cancel := context.WithCancel(context.Background())
	b.Cleanup(cancel)
	req, _ := http.NewRequestWithContext(ctx, method, "https://service.invalid/v1/items", body)
	req.Header.Set("Accept", "application/json")
	original := req.Body
	return func() {
		reader.Reset(payload)
		req.Body = original // the peers replace it
		resp, err := rt.RoundTrip(req)
		if err != nil {
			b.Error(err)
			return
		}
		n, _ := io.Copy(io.Discard, resp.Body)
		resp.Body.Close()
		if resp.StatusCode != http.StatusOK || n != int64(len(http2.Reply)) {
			b.Errorf("status %d with %d bytes", resp.StatusCode, n)
		}
	}
}

func eachRow(b *testing.B, run func(b *testing.B, rt http.RoundTripper, payload []byte)) {
	for _, job := range []struct {
		name    string
		timeout time.Duration
		payload []byte
	}{
		{"get", 0, nil},
		{"get-timeout", time.Minute, nil},
		{"put-1KB", 0, make([]byte, 1<<10)},
		{"put-1KB-timeout", time.Minute, make([]byte, 1<<10)},
	} {
		for _, c := range contenders(b, job.timeout) {
			b.Run(job.name+"/"+c.name, func(b *testing.B) {
				b.ReportAllocs()
				run(b, c.rt, job.payload)
			})
		}
	}
}

func BenchmarkTransport(b *testing.B) {
	eachRow(b, func(b *testing.B, rt http.RoundTripper, payload []byte) {
		call := caller(b, rt, payload)
		for b.Loop() {
			call()
		}
	})
}

func BenchmarkTransportParallel(b *testing.B) {
	eachRow(b, func(b *testing.B, rt http.RoundTripper, payload []byte) {
		b.RunParallel(func(pb *testing.PB) {
			call := caller(b, rt, payload)
			for pb.Next() {
				call()
			}
		})
	})
}
