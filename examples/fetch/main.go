// Fetch gets a JSON document over HTTP and accepts it only if it fits a JSON
// Schema. It prints the document, and on standard error how it was got.
//
// With no flags it calls a scripted server of its own, which answers 429, then a
// truncated body, then a document that breaks the schema; a fallback recovers.
//
//	go run ./examples/fetch
//	go run ./examples/fetch -url URL -schema FILE [-fallback URL]
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/signal"
	"time"
)

type options struct {
	url, schema, fallback string
	retries               int
	timeout               time.Duration
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	code := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

// run returns the exit status: 1 if there is no valid document, 2 for misuse.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	var o options
	flags := flag.NewFlagSet("fetch", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.StringVar(&o.url, "url", "", "the document's `URL` (default: a scripted server on loopback)")
	flags.StringVar(&o.schema, "schema", "", "the JSON Schema `file` that the document must fit; -url needs it")
	flags.StringVar(&o.fallback, "fallback", "", "a second `URL`, tried when the first has failed")
	flags.IntVar(&o.retries, "retries", 2, "how many calls may follow the first")
	flags.DurationVar(&o.timeout, "timeout", 10*time.Second, "the time for each call")
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	fail := func(code int, err error) int {
		fmt.Fprintln(stderr, "error:", err)
		return code
	}
	if err := o.check(flags); err != nil {
		return fail(2, err)
	}
	schema, err := o.readSchema()
	if err != nil {
		return fail(2, err)
	}
	if o.url == "" {
		server := startDemo()
		defer server.Close()
		o.url, o.fallback = server.URL+"/rates", server.URL+"/mirror"
		fmt.Fprintln(stderr, "Fetching made-up rates from a scripted server. Use -url and -schema for your own document.")
	}
	defer http.DefaultClient.CloseIdleConnections()

	fetcher, err := newFetcher(schema, o)
	if err != nil {
		return fail(2, err)
	}
	res, err := fetcher.Run(ctx, o.url)
	fmt.Fprintln(stderr, res.Report)
	if err == nil {
		err = printJSON(stdout, res.Value)
	}
	if err != nil {
		return fail(1, err)
	}
	return 0
}

func (o *options) check(flags *flag.FlagSet) (err error) {
	// A flag that is given but empty, as from an unset variable, must not start the demo.
	flags.Visit(func(f *flag.Flag) {
		switch value := f.Value.String(); {
		case value == "":
			err = fmt.Errorf("-%s is empty", f.Name)
		case (f.Name == "url" || f.Name == "fallback") && !isHTTP(value):
			err = fmt.Errorf("-%s must be a URL that starts with http:// or https://", f.Name)
		}
	})
	switch {
	case err != nil:
		return err
	case flags.NArg() > 0:
		return errors.New("give the URL with -url and the schema with -schema")
	case o.url != "" && o.schema == "":
		return errors.New("-url needs -schema")
	case o.url == "" && o.fallback != "":
		return errors.New("-fallback needs -url")
	}
	return nil
}

func isHTTP(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

func (o *options) readSchema() ([]byte, error) {
	if o.schema == "" {
		return demoSchema, nil
	}
	file, err := os.Open(o.schema)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	schema, err := readText(file)
	if err != nil {
		return nil, fmt.Errorf("reading the schema: %w", err)
	}
	return schema, nil
}

func printJSON(w io.Writer, document json.RawMessage) error {
	var text bytes.Buffer
	if err := json.Indent(&text, document, "", "  "); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w, &text)
	return err
}
