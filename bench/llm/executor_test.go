package llm_test

import (
	"context"
	"testing"

	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/circuitbreaker"
	"github.com/failsafe-go/failsafe-go/fallback"
	"github.com/failsafe-go/failsafe-go/retrypolicy"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/validate"
)

// BenchmarkRunBesideModels is the plain executor's success in a program that
// links package llm, where each attempt gets a context that collects model calls.
func BenchmarkRunBesideModels(b *testing.B) {
	ctx := context.Background()
	echo := func(_ context.Context, s string) (string, error) { return s, nil }
	b.Run("success/surecall-run", func(b *testing.B) {
		cb, _ := breaker.New(breaker.Config{})
		usable := validate.New("usable", func(s string) bool { return s != "" }, "reply is empty")
		exec := builder.New[string](echo).WithRetries(2).WithBreaker(cb).WithValidation(usable).WithFallback("backup", echo).MustBuild()
		b.ReportAllocs()
		for b.Loop() {
			if res, err := exec.Run(ctx, "a"); res.Value != "a" {
				b.Fatal(err)
			}
		}
	})
	b.Run("success/failsafe-go", func(b *testing.B) {
		failed := func(s string, err error) bool { return err != nil || s == "" }
		exec := failsafe.With(
			fallback.NewBuilderWithResult("a").HandleIf(failed).Build(),
			retrypolicy.NewBuilder[string]().HandleIf(failed).Build(),
			circuitbreaker.NewBuilder[string]().HandleIf(failed).Build())
		b.ReportAllocs()
		for b.Loop() {
			if got, err := exec.Get(func() (string, error) { return echo(ctx, "a") }); got != "a" {
				b.Fatal(err)
			}
		}
	})
}
