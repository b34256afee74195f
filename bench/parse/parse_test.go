package parse_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"testing"

	goccy "github.com/goccy/go-json"

	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/structured/shape"
)

var sizes = []struct {
	name  string
	bytes int
}{{"400B", 400}, {"20KB", 20 << 10}, {"1MB", 1 << 20}}

// BenchmarkParse gives each decoder the input it takes, a string or bytes.
// surecall-faulty reads the same value out of prose and syntax faults, which
// the peers cannot: compare it with their time on the clean text.
func BenchmarkParse(b *testing.B) {
	for _, c := range contests() {
		b.Run(c.name, func(b *testing.B) {
			size, entrants := c.prepare(b)
			for _, e := range entrants {
				b.Run(e.name, func(b *testing.B) {
					b.ReportAllocs()
					b.SetBytes(int64(size))
					for b.Loop() {
						e.decode()
					}
				})
			}
		})
	}
}

type contest struct {
	name    string
	prepare func(testing.TB) (size int, entrants []entrant)
}

type entrant struct {
	name   string
	decode func()
}

const indented, minified = true, false

func contests() (all []contest) {
	for _, size := range sizes {
		all = append(all,
			compare[Receipt]("receipt-"+size.name, size.bytes, indented, receipt),
			compare[[]Ticket]("tickets-"+size.name, size.bytes, minified, tickets),
			compare[Section]("article-"+size.name, size.bytes, minified, article))
	}
	const size = 20 << 10
	return append(all,
		compare[Receipt]("receipt-minified-20KB", size, minified, receipt),
		compare[[]Ticket]("tickets-indented-20KB", size, indented, tickets),
		compare[map[string]float64]("map-20KB", size, minified, scores),
		compare[map[string]Item]("map-of-structs-20KB", size, indented, catalogue),
		compare[any]("any-20KB", size, indented, untyped),
		compare[[]Step]("union-20KB", size, minified, steps, shape.Union[Step](Search{}, Transfer{})),
		compare[[]Section]("escapes-20KB", size, minified, sources),
		compare[[]Section]("non-ascii-20KB", size, minified, translations),
		compare[[][]float64]("floats-20KB", size, minified, vectors),
		compare[[][]int]("ints-20KB", size, minified, grid))
}

// compare reads one text as a T with surecall, and as a Plain with the peers.
func compare[T, Plain any](name string, size int, indent bool, generate func(*rand.Rand, int) Plain, opts ...parse.Option) contest {
	return contest{name, func(tb testing.TB) (int, []entrant) {
		p, err := parse.New[T](opts...)
		if err != nil {
			tb.Fatal(err)
		}
		want, text := sized(size, indent, generate)
		data, noisy := []byte(text), faulty(text)
		return len(text), []entrant{
			enter(tb, "surecall", want, func() (T, error) { res, err := p.Parse(text); return res.Value, err }),
			enter(tb, "surecall-faulty", want, func() (T, error) { res, err := p.Parse(noisy); return res.Value, err }),
			enter(tb, "encoding-json", want, func() (v Plain, err error) { err = json.Unmarshal(data, &v); return v, err }),
			enter(tb, "goccy", want, func() (v Plain, err error) { err = goccy.Unmarshal(data, &v); return v, err }),
		}
	}}
}

// enter checks that a decoder gives the right value.
func enter[T any](tb testing.TB, name string, want any, decode func() (T, error)) entrant {
	got, err := decode()
	gotJSON, _ := json.Marshal(got)
	if wantJSON, _ := json.Marshal(want); err != nil || !bytes.Equal(gotJSON, wantJSON) {
		tb.Fatalf("%s: wrong value, or error %v", name, err)
	}
	return entrant{name, func() { _, _ = decode() }}
}
