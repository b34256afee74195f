package spelling_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/internal/spelling"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var invalid, ambiguous = spelling.ErrInvalid.Error(), spelling.ErrAmbiguous.Error()

func TestNumber(t *testing.T) {
	for _, group := range []struct {
		mark    byte
		integer bool
		cases   map[string]string
	}{
		{0, false, map[string]string{
			"+.5": "0.5", "5.": "5", "007": "7", "−３.５": "-3.5", "$-1": "-1", "-US$ 1": "-1", "1,5 €": "1.5", "1.234": "1.234",
			"0,123": "0.123", "1234,567": "1234.567", "1.234.567": "1234567", "1\u00a0234,5": "1234.5", "1’234.5": "1234.5",
			"12,34,567.8": "1234567.8", "1,5e3": "1.5e3", "1,234": ambiguous, "€1.234": ambiguous,
			"": invalid, ".": invalid, "- 5": invalid, "--5": invalid, "$5€": invalid, "50¢": invalid, "M$5": invalid, "1e": invalid,
			"1,2,3": invalid, "1,234,56": invalid, "1.2.3": invalid, "1 23": invalid, "0,123,456": invalid, "1234,567.8": invalid, "0x10": invalid,
		}},
		{0, true, map[string]string{"1,234": "1234", "1.000": ambiguous, "1.500": "1.500"}},
		{',', false, map[string]string{"1,234": "1.234", "1.234": "1234", "1.5": "1.5"}},
		{'.', false, map[string]string{"1,234": "1234", "€1.234": "1.234"}},
	} {
		for text, want := range group.cases {
			got, err := spelling.Number(text, group.mark, group.integer)
			if err != nil {
				got = err.Error()
			}
			if got != want {
				t.Errorf("Number(%q, %q, %t) = %s, want %s", text, group.mark, group.integer, got, want)
			}
		}
	}
}

func TestDate(t *testing.T) {
	const day = "2026-03-04T00:00:00Z"
	for order, cases := range map[spelling.Order]map[string]string{
		0: {
			"2026/3/4": day, "20260304": day, "Wed, the 4th of March 2026": day, "Mar. 4, 2026 12:00 AM": day, "2026年3月4日": day,
			"13/03/2026": "2026-03-13T00:00:00Z", "03/13/2026": "2026-03-13T00:00:00Z", "3.3.2026": "2026-03-03T00:00:00Z",
			"20260304T050607Z": "2026-03-04T05:06:07Z", "2026-03-04 05:06:07.25 +0530": "2026-03-04T05:06:07.25+05:30",
			"3 p.m. on 4 March 2026": "2026-03-04T15:00:00Z", "Wed Mar 4 05:06:07 EST 2026": "2026-03-04T05:06:07-05:00",
			"2026-03-04 5:06 GMT+2": "2026-03-04T05:06:00+02:00", "2026-03-04 05:06:07 -0600 CST": "2026-03-04T05:06:07-06:00",
			"03/04/2026": ambiguous, "13/03/26": ambiguous, "2026-03-04 05:06 CST": ambiguous, "2026-03-04 10:00-11:00": ambiguous,
			"March 2026": invalid, "March 4": invalid, "30 February 2026": invalid, "Monday, 4 March 2026": invalid, "tomorrow": invalid,
			"2026-03-04 25:00": invalid, "2026-03-04 13:00 pm": invalid, "2026-03-04 05:06 +0100 EST": invalid, "2026-03-04 05:06 Paris": invalid,
			"2026-03-04 05:06 or": invalid, "before 2026-03-04": invalid, "2026-003-04": invalid, "1/2/3": invalid,
		},
		spelling.DayFirst:   {"04/03/2026": day, "2026-03-04": day},
		spelling.MonthFirst: {"03/04/2026": day},
	} {
		for text, want := range cases {
			date, err := spelling.Date(text, order)
			got := date.Format(time.RFC3339Nano)
			if err != nil {
				got = err.Error()
			}
			if got != want {
				t.Errorf("Date(%q, %d) = %s, want %s", text, order, got, want)
			}
		}
	}
}

func TestLongFloatsRoundAsStrconvDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 10_000 {
		digits := strconv.FormatUint(r.Uint64N(1e19), 10)
		text := digits[:i%len(digits)] + "." + digits[i%len(digits):]
		if text[0] == '.' {
			text = "0" + text
		}
		// Halfway between two floats, and on either side of that.
		half := uint64(1<<53) + 2*r.Uint64N(1<<52)
		for _, text := range []string{text, fmt.Sprint(half + 1), fmt.Sprint(half+1, ".01"), fmt.Sprint(half, ".99"), fmt.Sprint(half/2, ".5")} {
			d, _ := spelling.ScanDecimal(text, 0)
			want, _ := strconv.ParseFloat(text, 64)
			if got, _ := d.Float(text, 64); got != want {
				t.Fatalf("%s gives %v, want %v", text, got, want)
			}
		}
	}
}

// FuzzText holds numbers against strconv and math/big, and dates against their own output.
func FuzzText(f *testing.F) {
	for _, text := range []string{"0", "-0.0", "12.5", "1e3", "1.50E+1", "1e-1", "1e99999999999", "18446744073709551615", "18446744073709551616",
		"9007199254740993", "0.1234567890123456789", "01", "1.", "$1,234.5", "4 March 2026 5pm EST"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if date, err := spelling.Date(text, 0); err == nil {
			if again, err := spelling.Date(date.Format(time.RFC3339Nano), 0); err != nil || !again.Equal(date) {
				t.Fatalf("%q gives %v, which gives %v, %v", text, date, again, err)
			}
		}
		if number, err := spelling.Number(text, 0, false); err == nil && !json.Valid([]byte(number)) {
			t.Fatalf("%q gives %q", text, number)
		}
		d, end := spelling.ScanDecimal(text, 0)
		if text = text[:end]; end == 0 {
			return
		}
		want, err := strconv.ParseFloat(text, 64)
		if got, ok := d.Float(text, 64); !json.Valid([]byte(text)) || ok != (err == nil) || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%q gives %v, want %v", text, got, want)
		}
		got, plain, ok := spelling.Magnitude(text)
		if digits, short := d.Digits(); short && (!plain || digits != got) {
			t.Fatalf("%q has the digits %d and the magnitude %d", text, digits, got)
		}
		if err != nil || want == 0 {
			return // the exponent may be too large to work out
		}
		exact, _ := new(big.Rat).SetString(text)
		if fits := exact.Abs(exact).IsInt() && exact.Num().IsUint64(); ok != fits || ok && got != exact.Num().Uint64() {
			t.Fatalf("%q gives %d, %t", text, got, ok)
		}
	})
}
