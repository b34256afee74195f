// Package search uses the platform's policies for lists of strings.
package search

import (
	"context"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/examples/policies/platform"
	"github.com/surecall/surecall/validate"
)

// Suggestions guards a call that completes a query.
func Suggestions(suggest func(context.Context, string) ([]string, error)) (*builder.Executor[string, []string], error) {
	return builder.New[[]string](suggest).
		Named("suggest").
		WithPreset(platform.Assistant()).
		WithRetries(1).
		WithValidation(validate.Unique[string]()).
		Build()
}
