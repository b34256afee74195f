package parse_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"sort"
	"strings"
	"time"
)

type Item struct {
	Name     string  `json:"name"`
	Quantity float64 `json:"quantity"`
	Price    float64 `json:"price"`
}

type Receipt struct {
	Merchant string  `json:"merchant"`
	Total    float64 `json:"total"`
	Currency string  `json:"currency"`
	Items    []Item  `json:"items"`
}

type Ticket struct {
	Category string    `json:"category" enum:"billing,technical,account_access,other"`
	Priority int       `json:"priority"`
	Urgent   bool      `json:"urgent"`
	Summary  string    `json:"summary"`
	Assignee *string   `json:"assignee"`
	Tags     []string  `json:"tags"`
	Opened   time.Time `json:"opened"`
}

// Section nests, and has long strings with escapes and text beyond ASCII.
type Section struct {
	Title    string    `json:"title"`
	Body     string    `json:"body"`
	Sections []Section `json:"sections,omitempty"`
}

var vocabulary = strings.Fields("the account was charged twice for oat milk latte and a toasted bagel refund please " +
	"customer cannot sign in after reset of password invoice shipping delayed by three days")

func words(r *rand.Rand, n int) string {
	picked := make([]string, n)
	for i := range picked {
		picked[i] = vocabulary[r.IntN(len(vocabulary))]
	}
	return strings.Join(picked, " ")
}

func receipt(r *rand.Rand, n int) Receipt {
	v := Receipt{Merchant: "Corner Cafe", Total: 1234.56, Currency: "USD"}
	for range n {
		v.Items = append(v.Items, Item{words(r, 2), float64(1 + r.IntN(9)), float64(r.IntN(10000)) / 100})
	}
	return v
}

func tickets(r *rand.Rand, n int) (list []Ticket) {
	for i := range n {
		t := Ticket{
			Category: []string{"billing", "technical", "account_access", "other"}[r.IntN(4)],
			Priority: r.IntN(5), Urgent: r.IntN(2) == 0, Summary: words(r, 6),
			Tags: strings.Fields(words(r, r.IntN(4))), Opened: time.Unix(1.77e9+r.Int64N(1e7), 0).UTC(),
		}
		if i%2 == 1 {
			t.Assignee = new(words(r, 1))
		}
		list = append(list, t)
	}
	return list
}

func article(r *rand.Rand, n int) Section {
	s := Section{Title: words(r, 3), Body: fmt.Sprintf("%s.\n\nThe café said %q: %s.", words(r, 12), words(r, 3), words(r, 10))}
	for n--; n > 0; {
		size := 1 + r.IntN(n/3+1)
		s.Sections, n = append(s.Sections, article(r, size)), n-size
	}
	return s
}

func scores(r *rand.Rand, n int) map[string]float64 {
	m := map[string]float64{}
	for i := range n {
		m[fmt.Sprint(words(r, 1), "_", i)] = float64(r.IntN(1000)) / 1000
	}
	return m
}

// sized returns a value whose JSON has about the given length, and that JSON.
func sized[T any](size int, indent bool, generate func(*rand.Rand, int) T) (value T, text string) {
	render := func(n int) int {
		value = generate(rand.New(rand.NewPCG(1, 2)), n)
		data, _ := json.Marshal(value)
		if indent {
			data, _ = json.MarshalIndent(value, "", "  ")
		}
		text = string(data)
		return len(text)
	}
	n := 1
	for render(n) < size {
		n *= 2
	}
	render(n/2 + 1 + sort.Search(n/2, func(i int) bool { return render(n/2+1+i) >= size }))
	return value, text
}

var (
	closers = regexp.MustCompile(`([^\s\[{])(\s*[}\]])`)
	keys    = regexp.MustCompile(`"(name|summary|title)":`)
)

// faulty puts JSON in prose and a fence, with a comment, a trailing comma in
// every object and list, and a bare key in every object.
func faulty(text string) string {
	text = keys.ReplaceAllString(closers.ReplaceAllString(text, "$1,$2"), "$1:")
	return "Sure! Here is what I found:\n\n```json\n" + text[:1] + " // as read\n" + text[1:] + "\n```\n\nLet me know if you need more."
}
