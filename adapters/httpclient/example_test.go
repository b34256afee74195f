package httpclient_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"github.com/surecall/surecall/adapters/httpclient"
	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
)

// busyOnce starts a server that turns away its first request.
func busyOnce() *httptest.Server {
	var calls atomic.Int32
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1) == 1 {
			w.Header().Set("Retry-After-Ms", "20")
			http.Error(w, "slow down", http.StatusTooManyRequests)
			return
		}
		fmt.Fprint(w, "hello")
	}))
}

func ExampleNewTransport() {
	server := busyOnce()
	defer server.Close()

	rt, err := httpclient.NewTransport(http.DefaultTransport, builder.Preset{
		Retry:   retry.Policy{Retries: 2},
		Timeout: 10 * time.Second,
		Breaker: &breaker.Config{},
	})
	if err != nil {
		log.Fatal(err)
	}
	client := &http.Client{Transport: rt}

	resp, err := client.Get(server.URL)
	if err != nil {
		log.Fatal(err)
	}
	defer resp.Body.Close()
	fmt.Println(resp.Status)
	// Output: 200 OK
}

func ExampleDo() {
	server := busyOnce()
	defer server.Close()

	fetch := func(ctx context.Context, url string) ([]byte, error) {
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return nil, retry.Permanent(err)
		}
		resp, err := httpclient.Do(http.DefaultClient, req)
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		return io.ReadAll(io.LimitReader(resp.Body, 1<<20))
	}
	exec := builder.New(fetch).WithRetries(2).WithTimeout(10 * time.Second).MustBuild()

	res, err := exec.Run(context.Background(), server.URL)
	fmt.Println(string(res.Value), err)
	fmt.Println(res.Report.Attempts()[0].Err)
	// Output:
	// hello <nil>
	// HTTP 429 Too Many Requests (retry after 20ms)
}

func ExampleClassify() {
	server := busyOnce()
	defer server.Close()

	resp, err := http.Get(server.URL)
	if err != nil {
		log.Fatal(err)
	}
	defer resp.Body.Close()

	err = httpclient.Classify(resp)
	fmt.Println(report.ClassOf(err), report.DelayOf(err))
	if status, ok := errors.AsType[*httpclient.StatusError](err); ok {
		fmt.Println(status.Message)
	}
	// Output:
	// rate_limited 20ms
	// slow down
}

func ExampleNewStatusError() {
	event := []byte(`{"error":{"code":"insufficient_quota","message":"Key sk-123 has no credit."}}`)
	err := httpclient.NewStatusError(http.StatusOK, nil, event)
	fmt.Println(report.ClassOf(err))
	fmt.Println(err)
	// Output:
	// request
	// HTTP 200 with an error in the body: out of credit or over a spending limit
}
