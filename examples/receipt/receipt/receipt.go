// Package receipt reads a receipt from its image. It holds the types, the
// prompt and the rules that the demo and the evaluation example share.
package receipt

import (
	_ "embed"
	"math"
	"time"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/validate"
)

// Scan is a receipt as it reaches us.
type Scan struct {
	Photo llm.Media `json:"photo"`
	// Text is what the receipt is known to say, from the till or from OCR. It
	// is optional, serves as evidence, and is never sent to the model.
	Text string `json:"text,omitempty"`
}

// Receipt is what the model reads from a scan.
type Receipt struct {
	Merchant string  `json:"merchant"`
	Date     string  `json:"date,omitempty" desc:"YYYY-MM-DD"`
	Currency string  `json:"currency" desc:"ISO 4217 code"`
	Items    []Item  `json:"items"`
	Tax      float64 `json:"tax,omitempty" desc:"only if added to the prices"`
	Total    float64 `json:"total"`
}

// Item is one line of a receipt.
type Item struct {
	Name     string  `json:"name"`
	Quantity float64 `json:"quantity"`
	Price    float64 `json:"price" desc:"of one unit"`
}

//go:embed extract.tmpl
var prompt string

// Assertions: a reply that fails one is a failed attempt.
var (
	totalNotNegative = validate.Field("total", func(r Receipt) float64 { return r.Total },
		validate.New("total_not_negative", func(n float64) bool { return n >= 0 }, "is negative"))
	quantityPositive = validate.Field("quantity", func(i Item) float64 { return i.Quantity },
		validate.New("quantity_positive", func(n float64) bool { return n > 0 }, "is not positive"))
)

// addsUp is a soft check: tips and discounts make honest receipts fail it.
var addsUp = validate.New("items_add_up", func(r Receipt) bool {
	sum := r.Tax
	for _, item := range r.Items {
		sum += item.Quantity * item.Price
	}
	return math.Abs(sum-r.Total) < 0.015
}, "the items and tax do not add up to the total")

var extract = llm.Must(llm.New[Receipt, Scan]("extract_receipt", prompt,
	parse.Assert(totalNotNegative),
	parse.Assert(quantityPositive),
))

// Extract returns the model function, with its assertions.
func Extract() *llm.Function[Scan, Receipt] { return extract }

// Pipeline returns [Extract] on client with retries, the soft check and the
// evidence, ready for fallbacks.
func Pipeline(client llm.Client) builder.Builder[Scan, Receipt] {
	return builder.New[Receipt](extract.On(client)).
		Named(extract.Name()).
		WithRetries(2).
		WithTimeout(2 * time.Minute).
		WithChecks(addsUp).
		WithEvidence(validate.NewEvidence("total_is_printed", totalIsPrinted))
}
