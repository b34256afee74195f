package llm

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"github.com/surecall/surecall/internal/option"
	"github.com/surecall/surecall/internal/typemodel"
	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/structured/shape"
)

// Option is a setting for [New]: one of this package's, or of package parse or
// package shape.
type Option = option.Option

type config struct {
	files        []templateFiles
	factFeedback bool
	fixup        *fixupStep
}

// WithTemplates lets the prompt call the templates in the files of fsys, such
// as an embed.FS, that match the patterns. Each is named by its file's base
// name: {{template "rules.tmpl" .}}.
func WithTemplates(fsys fs.FS, patterns ...string) Option {
	files := templateFiles{fsys, slices.Clone(patterns)}
	return option.New(func(c *config) { c.files = append(c.files, files) })
}

// Function is a prompt with an input type and an output type. [New] makes it.
// It never changes and is safe for concurrent use.
type Function[In, T any] struct {
	name     string
	prompt   *prompt
	parser   *parse.Parser[T]
	protocol *protocol
	seed     maphash.Seed // tells this function's failures from another's
	config
}

// New returns a function that fills prompt with an In and reads the reply as a
// T. The name appears in errors and requests.
//
// A mistake in the prompt is an error here, even in a branch that a given
// input would not take. So is a T that package parse cannot read.
func New[T, In any](name, prompt string, opts ...Option) (*Function[In, T], error) {
	if strings.TrimSpace(name) == "" {
		return nil, errors.New("llm: the function's name is blank")
	}
	f := &Function[In, T]{name: name, seed: maphash.MakeSeed()}
	var format string
	var parserErr, promptErr error
	if f.parser, parserErr = parse.New[T](option.Apply(&f.config, opts)...); parserErr == nil {
		f.protocol = newProtocol((*typemodel.Model)(f.Shape()).Root())
		format = f.protocol.format
	}
	f.prompt, promptErr = newPrompt(name, prompt, f.files, reflect.TypeFor[In](), format)
	if err := errors.Join(parserErr, promptErr, f.fixup.validate()); err != nil {
		return nil, fmt.Errorf("llm: %s: %w", name, err)
	}
	return f, nil
}

// Must returns f, and panics if err is not nil. It is for package-level
// variables: var extract = llm.Must(llm.New[Receipt, Scan](name, prompt)).
func Must[In, T any](f *Function[In, T], err error) *Function[In, T] {
	if err != nil {
		panic(err)
	}
	return f
}

// Name returns the name given to [New].
func (f *Function[In, T]) Name() string { return f.name }

// Prompt returns the source of the prompt, followed by that of each file from
// [WithTemplates].
func (f *Function[In, T]) Prompt() string { return f.prompt.source }

// Shape returns the description of T.
func (f *Function[In, T]) Shape() *shape.Shape { return f.parser.Shape() }

// Render returns the request that a first attempt would send for in. An input
// that cannot be rendered, such as an empty image, has the class request.
func (f *Function[In, T]) Render(in In) (Request, error) {
	req, err := f.render(in)
	req.Output.Schema = slices.Clone(req.Output.Schema)
	return req, err
}

func (f *Function[In, T]) render(in In) (Request, error) {
	// An addressable input has its pointer methods too.
	messages, err := f.prompt.render(reflect.ValueOf(&in).Elem())
	if err != nil {
		return Request{}, err
	}
	return Request{Function: f.name, Messages: messages, Output: f.protocol.output}, nil
}

// On returns the function as an operation on client, for an executor, a
// fallback or a direct call. It asks the model once and retries nothing.
//
// A value that is flagged for review comes with a [*validate.ReviewError].
// After any other error, [report.RawReplyOf] gives the model's reply.
func (f *Function[In, T]) On(client Client) func(context.Context, In) (T, error) {
	requireClient("On", client)
	return func(ctx context.Context, in In) (T, error) { return f.call(ctx, client, in) }
}

func requireClient(caller string, client Client) {
	if v := reflect.ValueOf(client); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		panic("llm: " + caller + " was given a nil client; check the error from the client's constructor")
	}
}
