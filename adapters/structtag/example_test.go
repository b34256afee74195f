package structtag_test

import (
	"fmt"
	"log"

	"github.com/go-playground/validator/v10"

	"github.com/surecall/surecall/adapters/structtag"
)

func ExampleNew() {
	type Line struct {
		Quantity int `json:"quantity" validate:"gt=0"`
	}
	type Order struct {
		Email string `json:"email" validate:"email"`
		Lines []Line `json:"lines" validate:"min=1,dive"`
	}
	tags, err := structtag.New[Order]()
	if err != nil {
		log.Fatal(err)
	}
	result := tags.Validate(Order{Email: "ana@example.com", Lines: []Line{{2}, {-1}}})
	fmt.Println(result.Reason())
	// Output: lines[1].quantity: fails the rule "gt=0"
}

func ExampleWithRule() {
	type Table struct {
		Seats int `json:"seats" validate:"even"`
	}
	even := func(f validator.FieldLevel) bool { return f.Field().Int()%2 == 0 }
	tags, err := structtag.New[Table](structtag.WithName("table"), structtag.WithRule("even", even))
	if err != nil {
		log.Fatal(err)
	}
	result := tags.Validate(Table{Seats: 3})
	fmt.Println(result.ValidatorName(), result.Reason())
	// Output: table seats: fails the rule "even"
}
