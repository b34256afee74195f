package eval

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// visible spells out, as Go would, whatever could steer a terminal, reorder or
// hide text, or is not allowed in XML. It keeps line feeds and tabs.
func visible(s string) string {
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		invalid := r == utf8.RuneError && size == 1
		if joiner := r == '\u200c' || r == '\u200d'; !invalid && (r == '\n' || r == '\t' || joiner || unicode.IsGraphic(r)) {
			b.WriteString(s[:size])
		} else {
			b.WriteString(strings.Trim(strconv.QuoteToASCII(s[:size]), `"`))
		}
		s = s[size:]
	}
	return b.String()
}

func oneLine(s string) string { return visible(strings.Join(strings.Fields(s), " ")) }

// clipped cuts s after so many characters, and says so.
func clipped(s string, most int) string {
	for i := range s {
		if most--; most < 0 {
			return fmt.Sprintf("%s... (%d more bytes)", s[:i], len(s)-i)
		}
	}
	return s
}

// rounded keeps three digits.
func rounded(d time.Duration) time.Duration {
	unit := time.Microsecond
	for d >= 1000*unit && unit < time.Second {
		unit *= 10
	}
	return d.Round(unit)
}
