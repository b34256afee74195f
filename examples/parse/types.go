package main

import (
	"time"

	"github.com/surecall/surecall/structured/shape"
)

// targets are the types that -type can name. Add your own here.
var targets = map[string]func(*command) error{
	"receipt": show[receipt],
	"person":  show[person],
	"people":  show[[]person],
	"action":  show[action],
	"number":  show[float64],
	"any":     show[any],
}

type receipt struct {
	Merchant string     `json:"merchant" alias:"store,vendor"`
	Date     *time.Time `json:"date"`
	Total    float64    `json:"total" desc:"the amount paid, with tax"`
	Currency string     `json:"currency" desc:"ISO 4217 code"`
	Items    []item     `json:"items"`
}

type item struct {
	Name     string  `json:"name"`
	Quantity float64 `json:"quantity" alias:"qty"`
	Price    float64 `json:"price" desc:"of one unit"`
}

type person struct {
	Name string `json:"name"`
	Age  *int   `json:"age"`
}

type action interface{ isAction() }

type search struct {
	Type  string `json:"type" enum:"search"`
	Query string `json:"query"`
}

type reply struct {
	Type string `json:"type" enum:"reply"`
	Text string `json:"text"`
}

func (search) isAction() {}
func (reply) isAction()  {}

var actions = shape.Union[action](search{}, reply{})
