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

// Step is a union, told apart by a tag. The peers have no unions, and read a flatStep.
type (
	Step   any
	Search struct {
		Type  string `json:"type" enum:"search"`
		Query string `json:"query"`
		Limit int    `json:"limit"`
	}
	Transfer struct {
		Type    string  `json:"type" enum:"transfer"`
		Account string  `json:"account"`
		Amount  float64 `json:"amount"`
	}
	flatStep struct {
		Type    string  `json:"type"`
		Query   string  `json:"query,omitempty"`
		Limit   int     `json:"limit,omitempty"`
		Account string  `json:"account,omitempty"`
		Amount  float64 `json:"amount,omitempty"`
	}
)

func steps(r *rand.Rand, n int) []flatStep {
	return listOf(n, func() flatStep {
		if r.IntN(2) == 0 {
			return flatStep{Type: "search", Query: words(r, 4), Limit: 1 + r.IntN(50)}
		}
		return flatStep{Type: "transfer", Account: words(r, 1), Amount: float64(1+r.IntN(10000)) / 100}
	})
}

func listOf[T any](n int, member func() T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = member()
	}
	return list
}

func untyped(r *rand.Rand, n int) (v any) {
	data, _ := json.Marshal(receipt(r, n))
	_ = json.Unmarshal(data, &v)
	return v
}

func catalogue(r *rand.Rand, n int) map[string]Item {
	m := map[string]Item{}
	for i, item := range receipt(r, n).Items {
		m[fmt.Sprint("sku-", i)] = item
	}
	return m
}

// sources are dense in escapes.
func sources(r *rand.Rand, n int) []Section {
	return listOf(n, func() Section {
		return Section{Title: words(r, 1), Body: strings.Repeat(fmt.Sprintf("\tif n < 3 {\n\t\tlog(%q)\n\t}\n", words(r, 2)), 5)}
	})
}

// translations have almost no ASCII.
func translations(r *rand.Rand, n int) []Section {
	phrases := []string{"请在三天内退款。", "パスワードを再設定できません。", "Счёт был оплачен дважды. ", "تأخر الشحن ثلاثة أيام ", "배송이 늦었습니다 🙂"}
	phrase := func() string { return phrases[r.IntN(len(phrases))] }
	return listOf(n, func() Section { return Section{Title: phrase(), Body: strings.Join(listOf(5, phrase), "")} })
}

// vectors have floats of full precision.
func vectors(r *rand.Rand, n int) [][]float64 {
	return listOf(n, func() []float64 { return listOf(16, r.NormFloat64) })
}

func grid(r *rand.Rand, n int) [][]int {
	return listOf(n, func() []int { return listOf(16, func() int { return r.IntN(1000) }) })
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
	tokens = regexp.MustCompile(`"(\\.|[^"\\])*"|\[]|\s*[}\]]`)
	keys   = regexp.MustCompile(`"(name|summary|title|query|account)":`)
)

// faulty puts JSON in prose and a fence, with a comment, a trailing comma in
// every object and list, and a bare key in every struct.
func faulty(text string) string {
	text = tokens.ReplaceAllStringFunc(text, func(token string) string {
		if token[0] == '"' || token[0] == '[' {
			return token
		}
		return "," + token
	})
	text = keys.ReplaceAllString(text, "$1:")
	return "Sure! Here is what I found:\n\n```json\n" + text[:1] + " // as read\n" + text[1:] + "\n```\n\nLet me know if you need more."
}
