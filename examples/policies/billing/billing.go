// Package billing uses the platform's policies for prices.
package billing

import (
	"context"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/examples/policies/platform"
)

// Prices guards a call that gives the price of an article.
func Prices(lookUp func(context.Context, int) (platform.Money, error)) (*builder.Executor[int, platform.Money], error) {
	preset, err := platform.InternalRead()
	if err != nil {
		return nil, err
	}
	return builder.New[platform.Money](lookUp).
		Named("price").
		WithPreset(preset).
		WithBundle(platform.MoneyRules[int]()).
		Build()
}
