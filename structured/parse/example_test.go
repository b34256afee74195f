package parse_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/validate"
)

type Item struct {
	Name     string  `json:"name"`
	Quantity int     `json:"quantity"`
	Price    float64 `json:"price"`
}

func ExampleNew() {
	p, err := parse.New[Item]()
	if err != nil {
		log.Fatal(err)
	}
	res, err := p.Parse(`Here it is: {name: "Latte", "quantity": 2, "price": "4,25"}`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Value)
	for _, repair := range res.Repairs {
		fmt.Printf("%s %q\n", repair.Kind, repair.Path)
	}
	// Output:
	// {Latte 2 4.25}
	// bare_key ""
	// quoted_number "price"
	// number_format "price"
	// prose ""
}

func ExampleError() {
	p, _ := parse.New[[]Item]()
	_, err := p.Parse(`[{"name": "Latte", "quantity": 2}]`)
	if refusal, ok := errors.AsType[*parse.Error](err); ok && refusal.Kind == parse.Missing {
		fmt.Println(refusal)
	}
	// Output: parse: missing at [0].price (line 1, column 2): a required field is absent
}

func ExampleParser_ParseWhole() {
	p, _ := parse.New[[]int]()
	_, err := p.Parse("[1, 2")
	fmt.Println(err)
	res, _ := p.ParseWhole("[1, 2")
	fmt.Println(res.Value)
	// Output:
	// parse: truncated at [1] (line 1, column 6): the text ends inside the value
	// [1 2]
}

func ExampleWithout() {
	p, _ := parse.New[[]int](parse.Without(parse.NumberRepairs))
	_, err := p.Parse(`[1, "2"]`)
	fmt.Println(err)
	// Output: parse: mismatch at [1] (line 1, column 8): needs the repair quoted_number, which is turned off
}

func ExampleDecimalMark() {
	p, _ := parse.New[float64](parse.DecimalMark(','))
	res, _ := p.Parse("€1.234")
	fmt.Println(res.Value)
	// Output: 1234
}

func ExampleAssert() {
	quantity := validate.Field("quantity", func(i Item) int { return i.Quantity }, validate.Range(1, 99))
	p, _ := parse.New[[]Item](parse.Assert(quantity))
	_, err := p.Parse(`[{"name": "Latte", "quantity": 0, "price": 4.25}]`)
	if failed, ok := errors.AsType[*validate.FailedError](err); ok {
		fmt.Println(failed.ValidatorName, failed.Path)
	}
	// Output: range [0].quantity
}

func ExampleRemoveInvalid() {
	p, _ := parse.New[[]string](parse.Assert(validate.NotBlank()), parse.RemoveInvalid[string]())
	res, _ := p.Parse(`["milk", " ", "tea"]`)
	fmt.Println(res.Value, res.Removed[0].Path, res.NeedsReview())
	// Output: [milk tea] [1] true
}

func ExampleParser_Do() {
	p, _ := parse.New[[]float64](parse.Check(validate.Range(0.0, 100)))
	prices, err := p.Do(context.Background(), "[4.25, 425]")
	if review, ok := errors.AsType[*validate.ReviewError](err); ok {
		fmt.Println(prices, "needs review at", review.Flags[0].Path())
	}
	// Output: [4.25 425] needs review at [1]
}

func ExampleParser_Validate() {
	p, _ := parse.New[Item]()
	policy := validate.NewPolicy(validate.NotBlank(), p)
	fmt.Println(policy.Validate("I see no item.").Reason())
	// Output: parse: no_value (line 1, column 1): the reply holds no answer; want an object
}

func ExampleParser_Stream() {
	p, _ := parse.New[Item]()
	s := p.Stream()
	for _, chunk := range []string{`{"name": "La`, `tte", "quantity": 1`, `2, "price": 4.25}`} {
		if partial, changed := s.Feed(chunk); changed {
			fmt.Println(partial.SoFar, partial.Complete("name"), partial.Complete("quantity"))
		}
	}
	res, err := p.Parse(s.Text())
	fmt.Println(res.Value, err)
	// Output:
	// {La 0 0} false false
	// {Latte 0 0} true false
	// {Latte 12 4.25} true true
	// {Latte 12 4.25} <nil>
}
