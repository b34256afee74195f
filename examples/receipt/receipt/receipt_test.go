package receipt_test

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"testing"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/examples/receipt/receipt"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/structured/llm"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// saysTotal is a scripted model that reads one item at this price.
type saysTotal float64

func (total saysTotal) Complete(context.Context, llm.Request) (llm.Reply, error) {
	const reply = `{"merchant": "M", "currency": "EUR", "items": [{"name": "N", "quantity": 1, "price": %[1]v}], "total": %[1]v}`
	return llm.Reply{Text: fmt.Sprintf(reply, float64(total))}, nil
}

func TestRules(t *testing.T) {
	for _, tt := range []struct {
		text  string
		total saysTotal
		want  report.Class
	}{
		{"", 5, ""},
		{"", -5, report.Validation},
		{"Total: 12,50 €\r\n", 12.5, ""},
		{"TOTAL 1,234.50", 1234.5, ""},
		{"TOTAL 1.234,50", 1234.5, ""},
		{"TOTAL 1 234,5", 1234.5, ""},
		{"TOTAL ¥1234", 1234, ""},
		{"SUMME 8.00", 8, ""},
		{"TOTAL\n8.00", 8, ""},
		{"TOTAL 1\u202f234,50", 1234.5, ""},
		{"TOTAL CHF 1’234.50", 1234.5, ""},
		{"Total items: 3\rTOTAL\r$8.00", 8, ""},
		{"Total items: 3\nTOTAL\n$8.00", 3, report.Semantic},
		{"TOTAL 12.50", 1250, report.Semantic},
		{"TOTAL 112.50", 12.5, report.Semantic},
		{"SUB TOTAL 10.00\nTOTAL 12.50\nCASH 20.00", 10, report.Semantic},
		{"SUB TOTAL 10.00\nTOTAL 12.50\nCASH 20.00", 20, report.Semantic},
	} {
		exec := receipt.Pipeline(tt.total).WithRetry(retry.Policy{}).MustBuild()
		_, err := exec.Do(t.Context(), receipt.Scan{Photo: receipt.Draw(tt.text), Text: tt.text})
		if report.ClassOf(err) != tt.want {
			t.Errorf("%v for %q: got %v, want class %q", tt.total, tt.text, err, tt.want)
		}
	}
}

func TestDraw(t *testing.T) {
	a, b := receipt.Draw("total 1"), receipt.Draw("total 7")
	if _, err := png.Decode(bytes.NewReader(a.Data)); err != nil || bytes.Equal(a.Data, b.Data) {
		t.Errorf("want two different PNGs; decoding gave %v", err)
	}
}

func ExamplePipeline() {
	const text = "CORNER CAFE\nTOTAL 12.50"
	exec := receipt.Pipeline(saysTotal(12.5)).MustBuild()
	r, err := exec.Do(context.Background(), receipt.Scan{Photo: receipt.Draw(text), Text: text})
	fmt.Println(r.Total, err)
	// Output: 12.5 <nil>
}
