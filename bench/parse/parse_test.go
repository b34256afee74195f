package parse_test

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"

	goccy "github.com/goccy/go-json"

	"github.com/surecall/surecall/structured/parse"
)

var sizes = []struct {
	name  string
	bytes int
}{{"400B", 400}, {"20KB", 20 << 10}, {"1MB", 1 << 20}}

// BenchmarkParse gives each decoder the input it takes, a string or bytes.
// surecall-faulty reads the same value out of prose and syntax faults, which
// the peers cannot: compare it with their time on the clean text.
func BenchmarkParse(b *testing.B) {
	for _, size := range sizes {
		compare(b, "receipt-"+size.name, size.bytes, true, receipt)
		compare(b, "tickets-"+size.name, size.bytes, false, tickets)
		compare(b, "article-"+size.name, size.bytes, false, article)
	}
	compare(b, "map-20KB", 20<<10, false, scores)
	compare(b, "any-20KB", 20<<10, true, func(r *rand.Rand, n int) (v any) {
		data, _ := json.Marshal(receipt(r, n))
		_ = json.Unmarshal(data, &v)
		return v
	})
}

func compare[T any](b *testing.B, name string, size int, indent bool, generate func(*rand.Rand, int) T) {
	b.Run(name, func(b *testing.B) {
		want, text := sized(size, indent, generate)
		data, noisy := []byte(text), faulty(text)
		p, err := parse.New[T]()
		if err != nil {
			b.Fatal(err)
		}
		run := func(name string, decode func() (T, error)) {
			b.Run(name, func(b *testing.B) {
				if got, err := decode(); err != nil || !reflect.DeepEqual(got, want) {
					b.Fatalf("wrong value, or error %v", err)
				}
				b.ReportAllocs()
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					_, _ = decode()
				}
			})
		}
		run("surecall", func() (T, error) { res, err := p.Parse(text); return res.Value, err })
		run("surecall-faulty", func() (T, error) { res, err := p.Parse(noisy); return res.Value, err })
		run("encoding-json", func() (v T, err error) { err = json.Unmarshal(data, &v); return v, err })
		run("goccy", func() (v T, err error) { err = goccy.Unmarshal(data, &v); return v, err })
	})
}
