package spelling

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Number rewrites a number as a JSON number. It reads a sign, a whole-unit
// currency sign, digit grouping and either decimal mark. mark, if not zero,
// settles what a lone separator before three digits means; integer says that
// only a whole number will do.
func Number(text string, mark byte, integer bool) (string, error) {
	body, negative, money := undress(strings.Map(narrow, text))
	if body == "" || strings.HasSuffix(body, ",") {
		return "", ErrInvalid
	}
	exponent := ""
	if i := strings.IndexAny(body, "eE"); i >= 0 {
		body, exponent = body[:i], body[i:]
	}
	point, err := decimalPoint(body, mark, integer, money)
	if err != nil {
		return "", err
	}
	whole, fraction := body[:point], body[min(point+1, len(body)):]
	whole, ok := ungroup(whole)
	if !ok || !allDigits(fraction) || whole == "" && fraction == "" {
		return "", ErrInvalid
	}
	number := strings.TrimLeft(whole, "0")
	if number == "" {
		number = "0"
	}
	if fraction != "" {
		number += "." + fraction
	}
	if negative {
		number = "-" + number
	}
	number += exponent
	if _, end := ScanDecimal(number, 0); end < len(number) {
		return "", ErrInvalid
	}
	return number, nil
}

// narrow maps the typographic and full-width forms of a character to ASCII.
func narrow(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case r == '−' || r == '–':
		return '-'
	case r == '’':
		return '\''
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case unicode.IsSpace(r):
		return ' '
	}
	return r
}

// undress removes one sign and one currency sign, in either order.
func undress(text string) (body string, negative, money bool) {
	signed := false
	for range 2 {
		text = strings.TrimSpace(text)
		if !signed && (strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+")) {
			signed, negative, text = true, text[0] == '-', text[1:]
			if strings.HasPrefix(text, " ") {
				return "", false, false // as likely a bullet as a sign
			}
		} else if size := currencyPrefix(text); size > 0 && !money {
			money, text = true, text[size:]
		}
	}
	if r, size := utf8.DecodeLastRuneInString(text); !money && isCurrency(r) {
		money, text = true, text[:len(text)-size]
	}
	return strings.TrimSpace(text), negative, money
}

// currencyPrefix measures a currency sign and its country, as in US$ or R$.
func currencyPrefix(text string) int {
	country := 0
	for country < min(2, len(text)) && text[country] >= 'A' && text[country] <= 'Z' {
		country++
	}
	r, size := utf8.DecodeRuneInString(text[country:])
	// K$ and M$ are thousands and millions.
	if !isCurrency(r) || country == 1 && !strings.Contains("ACRS", text[:1]) || text[:country] == "MM" {
		return 0
	}
	return country + size
}

// isCurrency leaves out the signs for a part of a unit: 50¢ is not 50.
func isCurrency(r rune) bool {
	return r == '$' || r >= utf8.RuneSelf && unicode.Is(unicode.Sc, r) && !strings.ContainsRune("¢￠₥₰", r)
}

// decimalPoint returns the index of the decimal mark, or len(body) if it has none.
func decimalPoint(body string, mark byte, integer, money bool) (int, error) {
	i := strings.LastIndexAny(body, ".,")
	if i < 0 || strings.IndexByte(body, body[i]) < i {
		return len(body), nil
	}
	mayGroup := len(body)-i == 4 && i >= 1 && i <= 3 && body[0] != '0' && allDigits(body[:i]) && allDigits(body[i+1:])
	switch {
	case !mayGroup || body[i] == mark:
		return i, nil
	case mark != 0 || integer && body[i] == ',':
		return len(body), nil
	case body[i] == '.' && !money && (!integer || body[i+1:] != "000"):
		return i, nil // a plain number
	}
	return 0, ErrAmbiguous
}

// ungroup removes the separators from digits grouped in threes, or in the
// Indian way, in twos before a last three.
func ungroup(whole string) (string, bool) {
	i := strings.IndexAny(whole, ".,' _")
	if i < 0 {
		return whole, allDigits(whole)
	}
	separator := whole[i : i+1]
	size := strings.Index(whole[i+1:], separator)
	if size != 2 || separator != "," {
		size = 3
	}
	if i == 0 || i > size || whole[0] == '0' {
		return "", false
	}
	for rest := whole[i+1:]; len(rest) != 3 || !allDigits(rest); rest = rest[size+1:] {
		if strings.Index(rest, separator) != size {
			return "", false
		}
	}
	whole = strings.ReplaceAll(whole, separator, "")
	return whole, allDigits(whole)
}

func allDigits(text string) bool {
	_, end := digits(text, 0, 0)
	return end == len(text)
}
