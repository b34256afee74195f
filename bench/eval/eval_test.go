// Package eval_test times whole runs of replayed cases, from files to results.
package eval_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/surecall/surecall/examples/receipt/receipt"
	"github.com/surecall/surecall/structured/eval"
	"github.com/surecall/surecall/structured/llm"
)

const caseText = `version: 1
tags: [bench]
input:
  photo: %[1]d.png
  text: |
    Shop %[1]d
    2 x Tea   %[1]d.00
    1 x Cake  3.00
    Total     %[2]d.00
expect:
  value:
    merchant: Shop %[1]d
    currency: USD
    items:
      - {name: Tea, quantity: 2, price: %[1]d}
      - {name: Cake, quantity: 1, price: 3}
    total: %[2]d
`

// reader answers by the name of the photo, in a fence that needs a repair.
type reader struct{}

func (reader) Complete(_ context.Context, req llm.Request) (llm.Reply, error) {
	n, err := strconv.ParseFloat(strings.TrimSuffix(req.Messages[1].Parts[1].Image.Name, ".png"), 64)
	if err != nil {
		return llm.Reply{}, err
	}
	text, err := json.MarshalIndent(receipt.Receipt{
		Merchant: fmt.Sprint("Shop ", n), Currency: "USD", Total: 2*n + 3,
		Items: []receipt.Item{{Name: "Tea", Quantity: 2, Price: n}, {Name: "Cake", Quantity: 1, Price: 3}},
	}, "", "  ")
	return llm.Reply{Text: "```json\n" + string(text) + "\n```", Stop: llm.StopComplete}, err
}

type suite = eval.Suite[receipt.Scan, receipt.Receipt]

// recorded writes n cases under dir, each with a photo and a recording of its own.
func recorded(dir string, n int) (suite, error) {
	photo := receipt.Draw("Shop\n2 x Tea   2.00\n1 x Cake  3.00\nTotal     7.00").Data
	for i := range n {
		for extension, data := range map[string][]byte{"png": photo, "yaml": fmt.Appendf(nil, caseText, i, 2*i+3)} {
			if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".", extension)), data, 0o600); err != nil {
				return suite{}, err
			}
		}
	}
	s := suite{
		Function: receipt.Extract(), Pipeline: receipt.Pipeline, Dir: dir,
		Models:     []eval.Model{{Name: "scripted", Client: reader{}}},
		Recordings: filepath.Join(dir, "recordings"), Record: eval.RecordAll,
	}
	_, err := s.Evaluate(context.Background())
	s.Models, s.Record = []eval.Model{{Name: "scripted"}}, eval.RecordNone
	return s, err
}

func BenchmarkReplay(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		dir := b.TempDir()
		setUp := sync.OnceValues(func() (suite, error) { return recorded(dir, n) })
		for _, variant := range []struct{ name, out string }{{"cases", ""}, {"cases-and-reports", b.TempDir()}} {
			b.Run(fmt.Sprintf("%d-%s/surecall", n, variant.name), func(b *testing.B) {
				s, err := setUp()
				if err != nil {
					b.Fatal(err)
				}
				s.Out = variant.out
				b.ReportAllocs()
				for b.Loop() {
					result, err := s.Evaluate(b.Context())
					if err != nil || result.Models[0].Statuses[eval.Passed] != n {
						b.Fatalf("%v\n%.2000v", err, result)
					}
				}
			})
		}
	}
}
