package jsonschema

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// Both engines expand a number into a fraction, which for 1e1000000 takes
// seconds and for 1e1000001 panics.
var errHugeNumber = fmt.Errorf("a number has more than %d characters or an exponent beyond ±%d (limit)",
	maxNumberLength, maxExponent)

// float64 tells apart all decimals of this many digits within this exponent.
const (
	exactDigits   = 15
	exactExponent = 290
)

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (d *decoder) skipDigits() int {
	start := d.pos
	for isDigit(d.peek()) {
		d.pos++
	}
	return d.pos - start
}

// skipNumber moves past a number, and notes whether it is exact.
func (d *decoder) skipNumber() error {
	start := d.pos
	negative := d.skip("-")
	leadingZero := d.peek() == '0'
	digits := d.skipDigits()
	wellFormed := digits == 1 || digits > 1 && !leadingZero
	if d.skip(".") {
		fraction := d.skipDigits()
		wellFormed = wellFormed && fraction > 0
		digits += fraction
	}
	negativeZero := negative && strings.Trim(d.text[start+1:d.pos], "0.") == ""
	exponent := "0"
	if d.skip("e") || d.skip("E") {
		_ = d.skip("+") || d.skip("-")
		n := d.skipDigits()
		wellFormed = wellFormed && n > 0
		exponent = d.text[d.pos-n : d.pos]
	}
	if !wellFormed {
		return d.fail("a number is malformed")
	}
	magnitude, err := strconv.Atoi(exponent)
	if err != nil || magnitude > maxExponent || d.pos-start > maxNumberLength {
		return errHugeNumber
	}
	d.inexact = d.inexact || negativeZero || digits > exactDigits || magnitude > exactExponent
	return nil
}

// decimal spells, exactly, a number that was read from decimal text.
func decimal(r *big.Rat) json.Number {
	places, _ := r.FloatPrec()
	return json.Number(r.FloatString(places))
}
