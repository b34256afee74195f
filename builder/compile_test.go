package builder_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const program = `package main

import (
	"context"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/validate"
)

func op[In, T any](context.Context, In) (t T, err error) { return }
func rule[T any]() validate.Validator[T]                 { return nil }
func source[In, T any](context.Context, In, T) error     { return nil }

var b = builder.New[string](op[[]byte, string])

func main() { _ = %s }
`

func TestWrongWiringDoesNotCompile(t *testing.T) {
	compile := func(t *testing.T, expression string) (string, error) {
		file := filepath.Join(t.TempDir(), "main.go")
		if err := os.WriteFile(file, fmt.Appendf(nil, program, expression), 0o600); err != nil {
			t.Fatal(err)
		}
		// "go list -export" compiles the program without linking it.
		out, err := exec.CommandContext(t.Context(), "go", "list", "-export", file).CombinedOutput()
		return string(out), err
	}
	// Each twin differs only in the type that replaces X.
	for _, tc := range []struct{ name, expression, right string }{
		{"validator", `b.WithValidation(rule[X]())`, "string"},
		{"policy", `b.WithValidation(validate.NewPolicy(rule[string](), rule[X]()))`, "string"},
		{"validator of any", `b.WithValidation(validate.For[X](rule[any]()))`, "string"},
		{"field", `validate.Field("f", func([]byte) string { return "" }, rule[X]())`, "string"},
		{"check", `b.WithChecks(rule[X]())`, "string"},
		{"evidence value", `b.WithEvidence(validate.NewEvidence("e", source[[]byte, X]))`, "string"},
		{"evidence input", `b.WithEvidence(validate.NewEvidence("e", source[X, string]))`, "[]byte"},
		{"fallback value", `b.WithFallback("f", op[[]byte, X])`, "string"},
		{"fallback input", `b.WithFallback("f", op[X, string])`, "[]byte"},
		{"stages", `builder.Then(b.MustBuild().Do, op[X, bool])`, "string"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			if out, err := compile(t, strings.ReplaceAll(tc.expression, "X", tc.right)); err != nil {
				t.Errorf("the right twin does not compile: %v\n%s", err, out)
			}
			out, err := compile(t, strings.ReplaceAll(tc.expression, "X", "int"))
			if err == nil || !strings.Contains(out, "cannot use") && !strings.Contains(out, "does not match") {
				t.Errorf("want a type error, got %v\n%s", err, out)
			}
		})
	}
}
