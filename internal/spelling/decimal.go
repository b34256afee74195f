// Package spelling reads numbers and dates as people and models write them. It
// gives a value only where the text has one reading.
package spelling

import (
	"errors"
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
		point := end + 1
		d.mantissa, end = digits(text, point, d.mantissa)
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

func isDigit(c byte) bool { return c-'0' <= 9 }

var powersOfTen = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

// Float converts the number, whose text is given, as strconv.ParseFloat does.
func (d Decimal) Float(text string, bits int) (f float64, ok bool) {
	if !d.short || d.mantissa>>53 != 0 || bits != 64 {
		f, err := strconv.ParseFloat(text, bits)
		return f, err == nil
	}
	// Both operands are exact, so the one division rounds correctly.
	f = float64(int64(d.mantissa)) / powersOfTen[d.places]
	if text[0] == '-' {
		f = -f
	}
	return f, true
}

// Magnitude returns the absolute value of the number, whose text is given, if
// it is whole and fits. plain says that it has neither point nor exponent.
func (d Decimal) Magnitude(text string) (u uint64, plain, ok bool) {
	if d.short && d.places == 0 {
		return d.mantissa, true, true
	}
	return longMagnitude(text)
}

func longMagnitude(text string) (u uint64, plain, ok bool) {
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
