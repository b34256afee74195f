package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/surecall/surecall/adapters/httpclient"
	"github.com/surecall/surecall/adapters/jsonschema"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/validate"
)

const maxBytes = 16 << 20

var errTooLong = retry.Permanent(errors.New("it is longer than 16 MiB"))

// newFetcher returns an executor from a URL to a document that fits the schema.
func newFetcher(schema []byte, o options) (*builder.Executor[string, json.RawMessage], error) {
	fits, err := jsonschema.New(schema)
	if err != nil {
		return nil, err
	}
	chain := builder.New(fetch).
		Named("fetch").
		WithRetries(o.retries).
		WithTimeout(o.timeout).
		WithValidation(validate.For[json.RawMessage](fits))
	if o.fallback != "" {
		chain = chain.WithFallback("mirror", func(ctx context.Context, _ string) (json.RawMessage, error) {
			return fetch(ctx, o.fallback)
		})
	}
	return chain.Build()
}

// fetch makes one request. It only says what went wrong; the executor decides what follows.
func fetch(ctx context.Context, url string) (json.RawMessage, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, report.WithClass(err, report.Request)
	}
	req.Header.Set("Accept", "application/json")
	resp, err := httpclient.Do(http.DefaultClient, req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := readText(resp.Body)
	if err != nil {
		return nil, fmt.Errorf("reading the body: %w", err)
	}
	var document json.RawMessage
	if broken, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(body, &document)); ok {
		return nil, report.WithClass(fmt.Errorf("the body is not JSON (byte %d of %d)", broken.Offset, len(body)), report.Parse)
	}
	return document, nil
}

// readText reads UTF-8, or what a byte order mark announces, up to maxBytes.
func readText(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	if len(text) > maxBytes {
		return nil, errTooLong
	}
	return text, err
}
