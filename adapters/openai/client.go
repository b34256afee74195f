package openai

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/surecall/surecall/adapters/httpclient"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
)

const defaultMaxResponseBytes = 16 << 20

// pool is shared, so that clients made per request or per tenant reuse
// connections. http.DefaultTransport would read proxies from the environment
// and keep only two connections to a host.
var pool = &http.Transport{
	DialContext:         (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
	ForceAttemptHTTP2:   true,
	MaxIdleConnsPerHost: 256,
	IdleConnTimeout:     90 * time.Second,
	TLSHandshakeTimeout: 10 * time.Second,
}

// Client calls one model. [New] makes it. It is safe for concurrent use.
type Client struct {
	provider, model string
	maxBytes        int
	// These are closures so that printing a Client cannot reach its secrets.
	secrets func() secrets
	send    func(ctx context.Context, req llm.Request, stream bool) (*http.Response, error)
}

var _ llm.StreamingClient = (*Client)(nil)

// New returns a client, or an error that lists every mistake in config. It
// makes no connection and keeps no reference to config's maps.
func New(config Config) (*Client, error) {
	endpoint, urlErr := config.endpoint()
	header, headerErr := config.header()
	enc, optionsErr := newEncoder(config)
	if err := errors.Join(urlErr, config.validate(), headerErr, optionsErr); err != nil {
		return nil, fmt.Errorf("openai: %w", err)
	}
	transport := *cmp.Or(config.HTTPClient, &http.Client{Transport: pool})
	// A redirect would take headers such as api-key to another host.
	transport.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	// With one of these headers, net/http would send a request twice by itself.
	resendable := header["Idempotency-Key"] != nil || header["X-Idempotency-Key"] != nil
	address, keys := endpoint.String(), config.secrets(endpoint.Query())

	return &Client{
		provider: cmp.Or(config.Provider, endpoint.Host),
		model:    config.Model,
		maxBytes: cmp.Or(config.MaxResponseBytes, defaultMaxResponseBytes),
		secrets:  func() secrets { return keys },
		send: func(ctx context.Context, req llm.Request, stream bool) (*http.Response, error) {
			post, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(enc.encode(req, stream)))
			if err != nil {
				return nil, err
			}
			post.Header, post.Host = header.Clone(), cmp.Or(header.Get("Host"), post.Host)
			// llama.cpp drops the connection after a stream without saying so, and the
			// next call could fail on it. Without TLS, a new one costs next to nothing.
			post.Close = stream && endpoint.Scheme == "http"
			if resendable {
				post.GetBody = nil
			}
			return httpclient.Do(&transport, post)
		},
	}, nil
}

// Complete sends req once and returns the reply.
func (c *Client) Complete(ctx context.Context, req llm.Request) (llm.Reply, error) {
	return c.Stream(ctx, req, nil)
}

// Stream is [Client.Complete] with the text passed to emit as it arrives. A
// stream that ends without a finish reason is a provider failure.
func (c *Client) Stream(ctx context.Context, req llm.Request, emit func(text string)) (llm.Reply, error) {
	keys := c.secrets()
	write, flush := keys.filter(emit)
	r := reading{reply: llm.Reply{Provider: c.provider, Model: c.model}, emit: write, maxBytes: c.maxBytes}
	resp, err := c.send(ctx, req, emit != nil)
	if err == nil {
		defer resp.Body.Close()
		err = r.read(resp)
	}
	r.reply.Text = keys.hide(r.reply.Text)
	if err != nil {
		raw := keys.hide(report.RawReplyOf(err))
		return r.reply, &callError{err, &raw}
	}
	flush()
	return r.reply, nil
}

// callError holds only pointers, so that %#v prints none of the server's text.
type callError struct {
	cause error
	reply *string // model output that the server rejected
}

func (e *callError) Error() string {
	text := "openai: " + e.cause.Error()
	switch status, _ := e.cause.(*httpclient.StatusError); {
	case status == nil || status.FailureClass() != report.Request:
	case status.StatusCode == http.StatusNotFound:
		text += "; check BaseURL and Model"
	case status.Message != "":
		text += "; the server's explanation is in httpclient.StatusError.Message"
	}
	return text
}

func (e *callError) Unwrap() error    { return e.cause }
func (e *callError) RawReply() string { return *e.reply }
