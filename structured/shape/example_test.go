package shape_test

import (
	"fmt"
	"log"

	"github.com/surecall/surecall/structured/shape"
)

type Category string

func (Category) Enum() []string { return []string{"billing", "technical", "other"} }

type Ticket struct {
	Category Category `json:"category"`
	Priority int      `json:"priority" enum:"1,2,3" desc:"1 is the most urgent"`
	Summary  string   `json:"summary" alias:"title"`
	Assignee *string  `json:"assignee"`
	Tags     []string `json:"tags"`
}

func ExampleOf() {
	s, err := shape.Of[Ticket]()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.OutputFormat())
	// Output:
	// Answer with JSON in this format:
	// {
	//   "category": "billing" or "technical" or "other",
	//   // 1 is the most urgent
	//   "priority": 1 or 2 or 3,
	//   "summary": string,
	//   "assignee": string or null,
	//   "tags": [string, ...]
	// }
}

type Action interface{ action() }

type Search struct {
	Type  string `json:"type" enum:"search"`
	Query string `json:"query"`
}

type Reply struct {
	Type string `json:"type" enum:"reply"`
	Text string `json:"text"`
}

func (Search) action() {}
func (Reply) action()  {}

func ExampleUnion() {
	s, err := shape.Of[Action](shape.Union[Action](Search{}, Reply{}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.OutputFormat())
	// Output:
	// Answer with JSON in this format:
	// {
	//   "type": "search",
	//   "query": string
	// } or {
	//   "type": "reply",
	//   "text": string
	// }
}

func ExampleShape_JSONSchema() {
	s, err := shape.Of[[2]Category]()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(s.JSONSchema()))
	// Output:
	// {"$schema":"https://json-schema.org/draft/2020-12/schema","type":"array","items":{"type":"string","enum":["billing","technical","other"]},"minItems":2,"maxItems":2}
}

func ExampleShape_StrictSchema() {
	type Review struct {
		Scores map[string]float64 `json:"scores"`
	}
	s, err := shape.Of[Review]()
	if err != nil {
		log.Fatal(err)
	}
	_, err = s.StrictSchema()
	fmt.Println(err)
	// Output:
	// shape: no strict schema: shape_test.Review.scores: a map has no fixed keys; use a struct, or a list of key and value pairs
}
