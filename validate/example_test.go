package validate_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/validate"
)

type Item struct{ Quantity int }

type Order struct {
	Currency string
	Items    []Item
}

func ExampleNew() {
	complete := validate.New("complete", func(s string) bool { return strings.HasSuffix(s, ".") }, "reply is cut off")
	policy := validate.NewPolicy(validate.NotBlank(), complete)

	fmt.Println(policy.Validate("The capital is"))
	// Output: complete: reply is cut off
}

func ExampleField() {
	quantity := validate.Field("quantity", func(i Item) int { return i.Quantity }, validate.Range(1, 999))
	policy := validate.NewPolicy(
		validate.Field("currency", func(o Order) string { return o.Currency }, validate.OneOf("EUR", "USD")),
		validate.Field("items", func(o Order) []Item { return o.Items }, validate.Each(quantity)),
	)

	fmt.Println(policy.Validate(Order{Currency: "EUR", Items: []Item{{2}, {0}}}).Reason())
	// Output: items[1].quantity: must be from 1 to 999
}

func ExampleFor() {
	present := validate.New("present", func(v any) bool { return v != nil }, "is absent")
	fmt.Println(validate.For[Order](present).Validate(Order{}).Valid())
	// Output: true
}

func ExampleNewEvidence() {
	quoted := validate.NewEvidence("quoted", func(_ context.Context, document, quote string) error {
		if !strings.Contains(document, quote) {
			return validate.Contradicted("the quote is not in the document")
		}
		return nil
	})

	err := quoted.Verify(context.Background(), "Total: 12.50", "Total: 125.00")
	fmt.Println(report.ClassOf(err))
	// Output: semantic
}
