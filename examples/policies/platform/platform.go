// Package platform publishes the policies that a company's services share.
package platform

import (
	_ "embed"
	"time"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/validate"
)

//go:embed internal_read.json
var internalRead []byte

// InternalRead is for reads from the company's own services. The numbers are in
// a file, so that changing them needs no Go.
func InternalRead() (builder.Preset, error) { return builder.HTTPRead().Load(internalRead) }

// Assistant is for model calls on a page that is loading.
func Assistant() builder.Preset {
	return builder.InteractiveModel().Derive("assistant", func(p *builder.Preset) {
		p.Timeout, p.TotalTimeout = 8*time.Second, 20*time.Second
	})
}

// Money is an amount in a currency's smallest unit.
type Money struct {
	Cents    int
	Currency string
}

// MoneyRules holds what must be true of any price, whatever was asked.
func MoneyRules[In any]() validate.Bundle[In, Money] {
	return validate.Bundle[In, Money]{
		Validators: []validate.Validator[Money]{
			validate.Field("currency", func(m Money) string { return m.Currency }, validate.OneOf("EUR", "USD")),
		},
		Checks: []validate.Validator[Money]{
			validate.New("plausible", func(m Money) bool { return m.Cents < 1_000_000 }, "is unusually large"),
		},
	}
}
