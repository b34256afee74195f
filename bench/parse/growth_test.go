package parse_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/structured/shape"
)

type (
	Expr any
	Not  struct {
		Of   []Expr `json:"of"`
		Type string `json:"type" enum:"not"`
	}
	All struct {
		Of   []Expr `json:"of"`
		Type string `json:"type" enum:"all"`
	}
	// Left and Right have no tag, and differ only after their nested part.
	Left struct {
		Of   []Expr `json:"of"`
		Left int    `json:"left"`
	}
	Right struct {
		Of    []Expr `json:"of"`
		Right int    `json:"right"`
	}
)

func repeated(unit string) func(int) string {
	return func(size int) string { return strings.Repeat(unit, size/len(unit)) }
}

func halves(first, second string) func(int) string {
	return func(size int) string { return repeated(first)(size/2) + repeated(second)(size/2) }
}

func inside(before, unit, after string) func(int) string {
	return func(size int) string { return before + repeated(unit)(size) + after }
}

// nested fills a list with unions 100 deep, each told apart by its last key.
func nested(last string) func(int) string {
	unit := strings.Repeat(`{"of":[`, 100) + strings.Repeat("],"+last+"}", 100)
	return func(size int) string { return "[" + repeated(unit+",")(size) + unit + "]" }
}

// BenchmarkHostile should take about ten times as long at 10 MB as at 1 MB.
func BenchmarkHostile(b *testing.B) {
	const one = `{"merchant":"a","total":1,"currency":"b","items":[]}`
	hostile[Receipt](b, "braces", false, repeated("{"))
	hostile[Receipt](b, "quotes", false, repeated(`"`))
	hostile[Receipt](b, "inner-quotes", false, inside(`{"merchant":"`, `a "b" `, ""))
	hostile[Receipt](b, "fences", false, repeated("```\n"))
	hostile[Receipt](b, "candidates", true, repeated(one+" or\n"))
	hostile[Receipt](b, "broken-candidates", false, repeated(`{"total":1} {a} [`+"x]\n"))
	hostile[int](b, "lines", false, repeated("It is not 3.\n"))
	hostile[Receipt](b, "space-then-candidates", true, halves(" ", "or "+one))
	hostile[int](b, "lines-then-space", false, halves("x\n", " "))
	hostile[Receipt](b, "elisions", false, repeated("{#..."))
	hostile[Receipt](b, "reasoning", false, repeated("<think>{</think>"))
	hostile[Receipt](b, "repeated-keys", true, inside(one[:len(one)-1], `,"total":1`, "}"))
	hostile[[]int](b, "comments", true, inside("[", "1, /* a */", "]"))
	hostile[[]string](b, "backslashes", true, inside(`["`, `\alpha \times `, `"]`))
	hostile[[]string](b, "invalid-utf8", true, inside(`["`, "é\xff", `"]`))
	hostile[[]float64](b, "long-number", true, inside(`[0.`, "1", `]`))
	hostile[[]time.Time](b, "long-date", false, inside(`["`, "4 March ", `"]`))
	hostile[[]Expr](b, "tagged-unions", true, nested(`"type":"all"`), shape.Union[Expr](Not{}, All{}))
	hostile[[]Expr](b, "untagged-unions", true, nested(`"right":1`), shape.Union[Expr](Left{}, Right{}))
	hostile[any](b, "past-depth", false, repeated("["))
	hostile[any](b, "past-size", false, repeated(" "), parse.MaxBytes(1000))
}

func hostile[T any](b *testing.B, name string, accepted bool, generate func(int) string, opts ...parse.Option) {
	p, err := parse.New[T](opts...)
	if err != nil {
		b.Fatal(err)
	}
	for _, mb := range []int{1, 10} {
		b.Run(fmt.Sprintf("%s-%dMB/surecall", name, mb), func(b *testing.B) {
			text := generate(mb << 20)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := p.Parse(text); (err == nil) != accepted {
					b.Fatalf("error %v", err)
				}
			}
		})
	}
}

// BenchmarkStream feeds 16 bytes at a time, and takes a partial after each.
func BenchmarkStream(b *testing.B) {
	for _, size := range []struct {
		name  string
		bytes int
	}{{"20KB", 20 << 10}, {"200KB", 200 << 10}, {"1MB", 1 << 20}} {
		stream(b, "list-"+size.name, size.bytes, receipt)
		stream(b, "map-"+size.name, size.bytes, scores)
		stream(b, "string-"+size.name, size.bytes, func(r *rand.Rand, n int) Section {
			return Section{Title: "One", Body: strings.ReplaceAll(words(r, n), " the ", "\n\"café\" ")}
		})
	}
}

// BenchmarkStreamHostile feeds values that each fail only at the end of the reply.
func BenchmarkStreamHostile(b *testing.B) {
	p, err := parse.New[Expr](shape.Union[Expr](Not{}, All{}))
	if err != nil {
		b.Fatal(err)
	}
	for _, mb := range []int{1, 10} {
		b.Run(fmt.Sprintf("false-starts-%dMB/surecall", mb), func(b *testing.B) {
			text := inside("</think>", "{/*", "*/}"+strings.Repeat(" ", 100))(mb << 20)
			for b.Loop() {
				s := p.Stream()
				for i := 0; i < len(text); i += 1 << 20 {
					s.Feed(text[i:min(i+1<<20, len(text))])
				}
			}
		})
	}
}

func stream[T any](b *testing.B, name string, size int, generate func(*rand.Rand, int) T) {
	b.Run(name+"/surecall", func(b *testing.B) {
		_, text := sized(size, false, generate)
		p, err := parse.New[T]()
		if err != nil {
			b.Fatal(err)
		}
		b.ReportAllocs()
		for b.Loop() {
			s := p.Stream()
			var last parse.Partial[T]
			for i := 0; i < len(text); i += 16 {
				last, _ = s.Feed(text[i:min(i+16, len(text))])
			}
			if _, err := p.Parse(s.Text()); err != nil || !last.Complete("") {
				b.Fatalf("incomplete, or error %v", err)
			}
		}
	})
}
