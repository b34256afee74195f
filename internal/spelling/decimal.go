// Package spelling reads numbers and dates as people and models write them. It
// gives a value only where the text has one reading.
package spelling

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// The ways in which a text gives no value.
var (
	ErrInvalid   = errors.New("no reading")
	ErrAmbiguous = errors.New("more than one reading")
)

// Decimal is what scanning a JSON number learns of it, so that most numbers
// are converted without a second look at their text.
type Decimal struct {
	mantissa uint64 // the digits, if short
	places   int    // digits after the point
	short    bool   // at most 19 digits and no exponent
}

// ScanDecimal reads the JSON number that starts at text[start]. If there is
// none, end is start.
func ScanDecimal(text string, start int) (d Decimal, end int) {
	first := start
	if first < len(text) && text[first] == '-' {
		first++
	}
	d.mantissa, end = digits(text, first, 0)
	count := end - first
	if count == 0 || count > 1 && text[first] == '0' {
		return d, start
	}
	if end+1 < len(text) && text[end] == '.' && isDigit(text[end+1]) {
		if text[first] == '0' {
			count = 0
		}
		point := end + 1
		d.mantissa, end = eights(text, point, d.mantissa)
		d.mantissa, end = digits(text, end, d.mantissa)
		d.places = end - point
	}
	d.short = count+d.places <= 19
	if end+1 < len(text) && text[end]|0x20 == 'e' {
		i := end + 1
		if text[i] == '+' || text[i] == '-' {
			i++
		}
		if _, j := digits(text, i, 0); j > i {
			end, d.short = j, false
		}
	}
	return d, end
}

func digits(text string, i int, value uint64) (uint64, int) {
	for ; uint(i) < uint(len(text)) && isDigit(text[i]); i++ {
		value = value*10 + uint64(text[i]-'0')
	}
	return value, i
}

// eights is digits, for as long as they come eight at a time.
func eights(text string, i int, value uint64) (uint64, int) {
	const ones = 0x0101010101010101
	for ; i+8 <= len(text); i += 8 {
		w := binary.LittleEndian.Uint64([]byte(text[i:i+8])) ^ ones*'0'
		if (w|(w+ones*(0x80-10)))&(ones*0x80) != 0 {
			break
		}
		// Neighbours are joined into numbers of two digits, then four, then eight.
		w = (w*10 + w>>8) & 0x00FF00FF00FF00FF
		w = (w*100 + w>>16) & 0x0000FFFF0000FFFF
		value = value*1e8 + (w*10000+w>>32)&0xFFFFFFFF
	}
	return value, i
}

func isDigit(c byte) bool { return c-'0' <= 9 }

var powersOfTen = [...]uint64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// Float converts the number, whose text is given, as strconv.ParseFloat does.
func (d Decimal) Float(text string, size int) (f float64, ok bool) {
	switch {
	case !d.short || size != 64:
		f, err := strconv.ParseFloat(text, size)
		return f, err == nil
	case d.mantissa>>53 == 0:
		// Both operands are exact, so the one division rounds correctly.
		f = float64(int64(d.mantissa)) / float64(powersOfTen[d.places])
	default:
		f = quotient(d.mantissa, powersOfTen[d.places])
	}
	if text[0] == '-' {
		f = -f
	}
	return f, true
}

// quotient returns a/b, rounded correctly. Neither may be zero.
func quotient(a, b uint64) float64 {
	shiftA, shiftB := bits.LeadingZeros64(a), bits.LeadingZeros64(b)
	a, b = a<<shiftA, b<<shiftB
	// q has 62 or 63 bits. Its last, far below the 53 that stay, tells a tie from more.
	q, rest := bits.Div64(a>>2, a<<62, b)
	q |= min(rest, 1)
	return float64(int64(q)) * math.Float64frombits(uint64(1023-62-shiftA+shiftB)<<52)
}

// Digits returns the absolute value of a number that is a few digits and no more.
// Any other needs [Magnitude].
func (d Decimal) Digits() (u uint64, ok bool) { return d.mantissa, d.short && d.places == 0 }

// Magnitude returns the absolute value of a JSON number, if it is whole and
// fits. plain says that it has neither point nor exponent.
func Magnitude(text string) (u uint64, plain, ok bool) {
	number, exponent, scaled := strings.Cut(strings.ToLower(strings.TrimPrefix(text, "-")), "e")
	whole, fraction, pointed := strings.Cut(number, ".")
	plain = !scaled && !pointed
	all := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(all, "0")
	if significant == "" {
		return 0, plain, true
	}
	zeros := int64(len(all) - len(significant) - len(fraction))
	if scaled {
		shift, err := strconv.ParseInt(exponent, 10, 32)
		if err != nil {
			return 0, plain, false
		}
		zeros += shift
	}
	if zeros < 0 || zeros+int64(len(significant)) > 20 {
		return 0, plain, false
	}
	u, err := strconv.ParseUint(significant+strings.Repeat("0", int(zeros)), 10, 64)
	return u, plain, err == nil
}
