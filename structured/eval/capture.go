package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/surecall/surecall/internal/typemodel"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/eval/internal/values"
	"github.com/surecall/surecall/structured/eval/internal/yamlform"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/structured/shape"
)

// CaptureConfig says where failures are kept, and what of them. Dir and Redact
// are required.
type CaptureConfig[In any] struct {
	// Dir is made when the first case is written.
	Dir string
	// Redact returns the input, with its media, and the reply as they may be stored.
	// It gets a copy of the input, whose exported parts it may change. A failure
	// whose input still has data in an unexported or `json:"-"` field is not written.
	Redact func(input In, reply string) (In, string)
	// MaxBytes caps all that Dir holds. The default is 100 MiB.
	MaxBytes int64
	// OnError is told why a failure was not written. The default logs a warning
	// with [slog], at most once a minute.
	OnError func(error)
	// InputUnions holds a [shape.Union] for each interface in In.
	InputUnions []shape.Option
}

// Capture returns a hook for [builder.Builder.WithFailureHook] that writes each
// parse, validation, semantic and review failure as a case file, once. The hook
// never fails or panics the call.
//
// Nobody knows the right value yet, so the case expects the outcome [Clean]. Its
// Reply is the one that failed.
func Capture[T, In any](config CaptureConfig[In]) (func(context.Context, report.Failure[In, T]), error) {
	input, err := modelOf[In](config.InputUnions)
	switch {
	case err != nil:
		return nil, fmt.Errorf("eval: a file cannot hold the input: %w", err)
	case config.Dir == "":
		return nil, errors.New("eval: CaptureConfig.Dir is empty")
	case config.Redact == nil:
		return nil, errors.New("eval: CaptureConfig.Redact is nil; to store everything, pass a func that returns its arguments")
	case config.MaxBytes < 0:
		return nil, errors.New("eval: CaptureConfig.MaxBytes is negative")
	}
	if config.OnError == nil {
		config.OnError = warnSometimes()
	}
	c := &capturer[In, T]{config.Redact, input, &store{dir: config.Dir, limit: cmp.Or(config.MaxBytes, 100<<20)}}
	return func(_ context.Context, f report.Failure[In, T]) {
		if !slices.Contains([]report.Class{report.Parse, report.Validation, report.Semantic, report.Review}, f.Class) {
			return
		}
		if err := unpanicked(func() error { return c.capture(f) }); err != nil {
			_ = unpanicked(func() error {
				config.OnError(fmt.Errorf("eval: a %s failure was not captured: %w", f.Class, err))
				return nil
			})
		}
	}, nil
}

func warnSometimes() func(error) {
	pace := rate.NewLimiter(rate.Every(time.Minute), 1)
	return func(err error) {
		if pace.Allow() {
			slog.Warn(err.Error())
		}
	}
}

// unpanicked does not print what f panics with, which may be the user's data.
func unpanicked(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("a panic with a %T", p)
		}
	}()
	return f()
}

type capturer[In, T any] struct {
	redact func(In, string) (In, string)
	input  *typemodel.Type
	store  *store
}

func (c *capturer[In, T]) capture(f report.Failure[In, T]) error {
	in, err := values.Clone(f.Input)
	if err != nil {
		return err
	}
	in, reply := c.redact(in, f.RawReply)
	file := caseFile{
		Version: caseVersion, Tags: []string{"captured"},
		Captured: &capturedFrom{f.Operation, f.Class, failedRules(f.Err)},
		Expect:   expectFile{Outcome: Clean},
	}
	if f.RawReply != "" || f.Class == report.Parse { // otherwise no model gave the value
		file.Reply, file.Stop = &reply, stopOf(f.Err)
	}
	var encoder yamlform.Encoder
	if file.Input, err = encoder.Encode(c.input, &in); err != nil {
		return err
	}
	text, err := encoder.Marshal(caseFormat, &file)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%s-%s.yaml", f.Class, values.Hash(text)[:16])
	if c.store.has(name) {
		return nil
	}
	if err := c.verify(text, encoder.Files, in); err != nil {
		return err
	}
	return c.store.add(name, text, encoder.Files)
}

// stopOf returns a reason for the reply's end with which it fails as it did.
func stopOf(err error) llm.Stop {
	fault, ok := errors.AsType[*parse.Error](err)
	switch {
	case report.ClassOf(err) == report.Parse && report.IsPermanent(err):
		return llm.StopTokenLimit
	case ok && fault.Kind == parse.Truncated:
		return stopUnknown
	}
	return ""
}

// verify reads a file back. Its errors name a place but never a value.
func (c *capturer[In, T]) verify(text []byte, media map[string][]byte, in In) error {
	if len(text) > maxDocumentBytes {
		return fmt.Errorf("the case is larger than the limit of %d MiB", maxDocumentBytes>>20)
	}
	reader := caseReader[In, T]{input: c.input, readMedia: func(name string) (llm.Media, error) {
		return llm.Media{Data: media[name]}, nil
	}}
	back, err := reader.read(text)
	if err != nil {
		return fmt.Errorf("the input, a %v, cannot be read back from its JSON form", reflect.TypeFor[In]())
	}
	if lost := values.Diff(in, back.Input, 0, values.AnyCollection); len(lost) > 0 {
		return fmt.Errorf("a file would lose %s; clear it in Redact, or give it a JSON form", values.Join("input", lost[0].Place))
	}
	return nil
}
