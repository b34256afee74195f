package schema

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-playground/validator/v10"

	"github.com/surecall/surecall/adapters/structtag"
)

type taggedLine struct {
	Name     string `json:"name" validate:"required,max=80"`
	Quantity int    `json:"quantity" validate:"gte=1"`
}

type taggedOrder struct {
	Currency string       `json:"currency" validate:"oneof=EUR USD"`
	Lines    []taggedLine `json:"lines" validate:"min=1,dive"`
}

// BenchmarkTags sets the struct tag adapter beside the library under it.
func BenchmarkTags(b *testing.B) {
	ours, err := structtag.New[taggedOrder]()
	if err != nil {
		b.Fatal(err)
	}
	bare := validator.New(validator.WithRequiredStructEnabled())
	for _, lines := range []int{5, 5000} {
		order := taggedOrder{"EUR", slices.Repeat([]taggedLine{{"Flat white", 2}}, lines)}
		b.Run(fmt.Sprintf("%d-lines/surecall", lines), func(b *testing.B) {
			measure(b, func(any) bool { return ours.Validate(order).Valid() }, nil, true)
		})
		b.Run(fmt.Sprintf("%d-lines/validator", lines), func(b *testing.B) {
			measure(b, func(any) bool { return bare.Struct(order) == nil }, nil, true)
		})
	}
}
