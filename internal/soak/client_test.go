package soak_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/surecall/surecall/adapters/httpclient"
	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/fallback"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/validate"
)

const (
	serialHeader = "Serial" // numbers the requests that must not be sent twice
	rateBurst    = 100_000

	headerTimeout = 400 * time.Millisecond
	callTimeout   = 800 * time.Millisecond
	totalTimeout  = 3 * time.Second
)

func orderFor(id int) string { return "a quote for " + strconv.Itoa(id) }

// A client is an executor with every policy, over a transport with every policy.
type client struct {
	exec         *builder.Executor[int, quote]
	http         *http.Client
	places       *limit.Concurrency
	outer, inner *report.Counters // the executor's events, and the transport's
	tally        *tally

	serial                               atomic.Int64
	conns, requestBodies, responseBodies atomic.Int64 // how many are open
}

// newClient lets inFlight calls run at once. With too many, a slow machine would
// spend the timeouts on waiting for a processor.
func newClient(primary, mirror string, inFlight int, tally *tally) (*client, error) {
	c := &client{outer: new(report.Counters), inner: new(report.Counters), tally: tally}
	retries := retry.Policy{Retries: 2, Backoff: retry.Exponential(time.Millisecond, 10*time.Millisecond), MaxWait: time.Second}
	timeouts := timeoutSink{tally}
	transport, err := httpclient.NewTransport(&countingBase{c, &http.Transport{DialContext: c.dial, MaxIdleConnsPerHost: 256}}, builder.Preset{
		Name:             "transport",
		Retry:            retries,
		RetryBudget:      &retry.BudgetConfig{Ratio: 0.04, MinRetries: 1, Window: time.Second},
		Timeout:          headerTimeout,
		TotalTimeout:     2 * totalTimeout,
		Breaker:          &breaker.Config{FailureThreshold: 8, RecoveryTimeout: 5 * time.Millisecond},
		ConcurrencyLimit: &limit.ConcurrencyConfig{Max: inFlight, Queue: 2000},
		RateLimit:        &limit.RateConfig{Limit: rateBurst},
		Hedge:            &hedge.Policy{Delay: headerTimeout / 2},
		Sinks:            []report.Sink{c.inner, timeouts},
	})
	if err != nil {
		return nil, err
	}
	c.http = &http.Client{Transport: transport}
	if c.places, err = limit.NewConcurrency(limit.ConcurrencyConfig{Max: inFlight, Queue: 2000}); err != nil {
		return nil, err
	}
	c.exec, err = builder.New(c.fetchFrom(primary)).
		Named("quote").
		WithPreset(builder.Preset{
			RetryBudget: &retry.BudgetConfig{Ratio: 0.03, MinRetries: 1, Window: time.Second},
			Breaker:     &breaker.Config{FailureThreshold: 8, RecoveryTimeout: 5 * time.Millisecond},
			RateLimit:   &limit.RateConfig{Limit: rateBurst},
			Limiters:    []limit.Limiter{c.places},
		}).
		WithIdempotency(idempotency.Policy[int]{Key: strconv.Itoa, TTL: time.Second, Repeatable: true}).
		WithTotalTimeout(totalTimeout).
		WithRetry(retries).
		WithHedge(hedge.Policy{Delay: callTimeout / 2}).
		WithCost(costOf).
		WithTimeout(callTimeout).
		WithValidation(validate.New("quantity", func(q quote) bool { return q.Quantity > 0 }, "the quantity is not positive")).
		WithEvidence(validate.NewEvidence("ledger", checkLedger)).
		WithFallbackChain(fallback.Chain[int, quote]{Candidates: []fallback.Candidate[int, quote]{
			{Name: "mirror", Call: c.fetchFrom(mirror)},
			{Name: "mirror again", Call: c.fetchFrom(mirror), Timeout: 2 * totalTimeout}, // so that the total timeout ends it
		}}).
		WithChecks(validate.New("rush", func(q quote) bool { return !q.Rush }, "it is a rush order")).
		WithDiscard(func(quote) { tally.add("discarded value") }).
		WithFailureHook(func(_ context.Context, f report.Failure[int, quote]) { tally.add("hook: " + string(f.Class)) }).
		WithEvents(c.outer, timeouts).
		Build()
	return c, err
}

// costOf makes a few calls more than the rate limit can ever admit.
func costOf(id int) int {
	if id%200 == 7 {
		return rateBurst + 1
	}
	return 1
}

func checkLedger(_ context.Context, id int, q quote) error {
	switch {
	case id%200 == 9:
		return errors.New("the ledger is away")
	case q.Total != totalOf(id):
		return validate.Contradicted("the total is not the ledger's")
	}
	return nil
}

func (c *client) fetchFrom(address string) func(context.Context, int) (quote, error) {
	return func(ctx context.Context, id int) (q quote, err error) {
		c.tally.add("operation ran")
		req, err := c.newRequest(ctx, address, id)
		if err != nil {
			return q, err
		}
		resp, err := httpclient.Do(c.http, req)
		if err != nil {
			return q, err
		}
		defer resp.Body.Close()
		body, err := io.ReadAll(resp.Body)
		if err != nil {
			return q, err
		}
		if err := json.Unmarshal(body, &q); err != nil {
			return q, report.WithClass(err, report.Parse)
		}
		if q.Estimated {
			return q, &validate.ReviewError{Value: q, Flags: []validate.Result{validate.Failure("estimated", "it is an estimate")}}
		}
		return q, nil
	}
}

// newRequest makes each kind of request that the transport treats differently.
func (c *client) newRequest(ctx context.Context, address string, id int) (*http.Request, error) {
	body := func() (io.ReadCloser, error) {
		return counted(io.NopCloser(strings.NewReader(orderFor(id))), &c.requestBodies), nil
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, address+"/?id="+strconv.Itoa(id), nil)
	if err != nil {
		return nil, err
	}
	req.Body, _ = body()
	req.ContentLength = int64(len(orderFor(id)))
	switch rand.IntN(5) {
	case 0:
		req.Header.Set(serialHeader, strconv.FormatInt(c.serial.Add(1), 10))
		req.GetBody = body
	case 1:
		req.Method = http.MethodPut
	default:
		req.Header.Set("Idempotency-Key", idempotency.Key(ctx))
		req.GetBody = body
	}
	return req, nil
}

// countingBase counts the response bodies that the network hands out.
type countingBase struct {
	client *client
	*http.Transport
}

func (b *countingBase) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := b.Transport.RoundTrip(req)
	if err == nil {
		resp.Body = counted(resp.Body, &b.client.responseBodies)
	}
	return resp, err
}

func (c *client) dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	c.tally.add("connection")
	return &countedConn{conn, counted(conn, &c.conns)}, nil
}

type countedConn struct {
	net.Conn
	closer io.Closer
}

func (c *countedConn) Close() error { return c.closer.Close() }

// counted adds one to open until r is closed.
func counted(r io.ReadCloser, open *atomic.Int64) io.ReadCloser {
	open.Add(1)
	return &countedCloser{ReadCloser: r, open: open}
}

type countedCloser struct {
	io.ReadCloser
	open *atomic.Int64
	once sync.Once
}

func (c *countedCloser) Close() error {
	c.once.Do(func() { c.open.Add(-1) })
	return c.ReadCloser.Close()
}
