// Command receipt reads a receipt from an image with a model, and shows how
// each kind of failure is handled.
//
// With no arguments it runs offline, against an embedded provider whose replies
// are scripted. To read your own image with a real model:
//
//	SURECALL_API_KEY=... go run ./examples/receipt -base-url https://api.openai.com/v1 -model NAME -image receipt.jpg
//
// Each flag defaults to a variable: -base-url to SURECALL_BASE_URL, and so on.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/surecall/surecall/adapters/httpclient"
	"github.com/surecall/surecall/adapters/openai"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/examples/receipt/receipt"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Getenv, os.Stdout)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "receipt:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, getenv func(string) string, out io.Writer) error {
	flags := flag.NewFlagSet("receipt", flag.ContinueOnError)
	flags.SetOutput(out)
	setting := func(name, usage string) *string {
		variable := "SURECALL_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		value := flags.String(name, "", usage+" (or "+variable+")")
		*value = getenv(variable) // not as the default, which the usage text prints
		return value
	}
	var (
		baseURL = setting("base-url", "an OpenAI-compatible endpoint, whose key is read from SURECALL_API_KEY")
		model   = setting("model", "the model's name")
		backup  = setting("fallback-model", "a second model at the same endpoint")
		mode    = setting("mode", "json_object or json_schema, to constrain the reply")
		image   = setting("image", "an image or PDF of a receipt, as a path or URL; the default is a sample")
		text    = setting("text", "a file with the receipt's known text, to check the total against")
	)
	switch err := flags.Parse(args); {
	case err != nil:
		return err
	case flags.NArg() > 0:
		return errors.New("there are no arguments: name the receipt with -image")
	case *baseURL == "" && *model+*backup+*mode+*image+*text != "":
		return errors.New("the scripted provider cannot read anything: give -base-url and -model")
	case *baseURL == "":
		return playScenes(ctx, out)
	}

	scan, err := load(*image, *text)
	if err != nil {
		return err
	}
	config := openai.Config{BaseURL: *baseURL, APIKey: getenv("SURECALL_API_KEY"), Model: *model, Mode: openai.Mode(*mode)}
	client, err := openai.New(config)
	if err != nil {
		return err
	}
	chain := receipt.Pipeline(client)
	if config.Model = *backup; *backup != "" {
		second, err := openai.New(config)
		if err != nil {
			return err
		}
		chain = chain.WithFallback(*backup, receipt.Extract().On(second))
	}
	if strings.TrimSpace(scan.Text) == "" {
		fmt.Fprintln(out, "No known text (-text), so the total is not checked against evidence.")
	}
	res, err := chain.MustBuild().Run(ctx, scan)
	show(out, res, err)
	if status, ok := errors.AsType[*httpclient.StatusError](err); ok && status.Message != "" {
		said := status.Message
		if config.APIKey != "" {
			said = strings.ReplaceAll(said, config.APIKey, "[API key]")
		}
		fmt.Fprintf(out, "The server said: %q\n", said)
	}
	return err
}

func load(image, text string) (scan receipt.Scan, err error) {
	switch {
	case image == "":
		scan = scanOf(cafe)
	case strings.HasPrefix(image, "https://") || strings.HasPrefix(image, "http://"):
		scan.Photo.URL = image
		if path, _, _ := strings.Cut(image, "?"); strings.HasSuffix(strings.ToLower(path), ".pdf") {
			scan.Photo.Type = "application/pdf"
		}
	default:
		scan.Photo, err = llm.ReadMedia(image)
	}
	if err != nil || text == "" {
		return scan, err
	}
	known, err := os.ReadFile(text)
	if err == nil {
		known, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), known)
	}
	scan.Text = string(known)
	return scan, err
}

func show(out io.Writer, res builder.Result[receipt.Receipt], err error) {
	fmt.Fprintln(out, "   "+strings.ReplaceAll(res.Report.String(), "\n", "\n   "))
	value, _ := json.Marshal(res.Value) // it came from JSON
	switch refusal, declined := errors.AsType[*llm.RefusalError](err); {
	case declined:
		fmt.Fprintf(out, "=> no value [%s]: the model said %q\n", report.ClassOf(err), refusal.Reason)
	case err != nil:
		fmt.Fprintf(out, "=> no value [%s]\n", report.ClassOf(err))
	case res.NeedsReview():
		fmt.Fprintf(out, "=> flagged [%s]: %s\n", report.Review, value)
	default:
		fmt.Fprintf(out, "=> %s\n", value)
	}
}
