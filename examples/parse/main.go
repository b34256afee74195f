// Command parse reads a model's reply from a file or standard input and shows
// the value with its repairs, or the refusal with a pointer at the place.
//
//	go run ./examples/parse examples/parse/testdata/receipt.txt
//	echo '{name: Ana, age: "about 30"}' | go run ./examples/parse -type person
//
// The value goes to standard output and all else to standard error. The exit
// status is 1 for a refused reply and 2 for a mistake in the command.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/surecall/surecall/structured/parse"
)

const maxReply = 16 << 20

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

type command struct {
	target        string
	whole, format bool
	options       []parse.Option
	file          string

	stdin          io.Reader
	stdout, stderr io.Writer
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &command{stdin: stdin, stdout: stdout, stderr: stderr}
	flags := c.flags()
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	show, known := targets[c.target]
	if !known || flags.NArg() > 1 {
		flags.Usage()
		return 2
	}
	c.file = flags.Arg(0)

	err := show(c)
	if refusal, ok := errors.AsType[*parse.Error](err); ok {
		fmt.Fprintf(stderr, "%v\n%s", refusal, pointAt(refusal.Raw, refusal.Offset))
		return 1
	}
	if err != nil {
		fmt.Fprintln(stderr, err)
		return 2
	}
	return 0
}

func (c *command) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("parse", flag.ContinueOnError)
	flags.SetOutput(c.stderr)
	flags.Usage = func() {
		fmt.Fprintln(c.stderr, "usage: parse [flags] [file]")
		flags.PrintDefaults()
	}
	choice := func(name, usage string, options map[string]parse.Option) {
		flags.Func(name, usage+": "+keys(options), func(value string) error {
			option, ok := options[value]
			if !ok {
				return errors.New("want " + keys(options))
			}
			c.options = append(c.options, option)
			return nil
		})
	}
	flags.StringVar(&c.target, "type", "receipt", "what to read: "+keys(targets))
	flags.BoolVar(&c.whole, "whole", false, "the provider said that the reply is not cut off")
	flags.BoolVar(&c.format, "format", false, "print the type's output format for a prompt, and read nothing")
	choice("decimal", "the decimal `mark`", map[string]parse.Option{"point": parse.DecimalMark('.'), "comma": parse.DecimalMark(',')})
	choice("dates", "the `order` of 03/04/2026", map[string]parse.Option{"day-first": parse.DayFirst(), "month-first": parse.MonthFirst()})
	return flags
}

func keys[V any](m map[string]V) string { return strings.Join(slices.Sorted(maps.Keys(m)), " | ") }

// show parses the command's input as a T.
func show[T any](c *command) error {
	parser, err := parse.New[T](append(c.options, actions, parse.MaxBytes(maxReply))...)
	if err != nil {
		return err
	}
	if c.format {
		_, err := fmt.Fprintln(c.stdout, parser.Shape().OutputFormat())
		return err
	}
	reply, err := c.read()
	if err != nil {
		return err
	}
	read := parser.Parse
	if c.whole {
		read = parser.ParseWhole
	}
	result, err := read(reply)
	if err != nil {
		return err
	}
	for _, repair := range result.Repairs {
		fmt.Fprintln(c.stderr, strings.TrimSpace(fmt.Sprintf("repaired %-18s %s", repair.Kind, repair.Path)))
	}
	enc := json.NewEncoder(c.stdout)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	return enc.Encode(result.Value)
}

func (c *command) read() (string, error) {
	in := c.stdin
	if c.file != "" && c.file != "-" {
		file, err := os.Open(c.file)
		if err != nil {
			return "", err
		}
		defer file.Close()
		in = file
	}
	// Windows PowerShell saves redirected text as UTF-16.
	in = transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	// One byte past the limit is enough for the parser to refuse.
	text, err := io.ReadAll(io.LimitReader(in, maxReply+1))
	return string(text), err
}
