package receipt

import (
	"context"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/surecall/surecall/validate"
)

var (
	totalLine = regexp.MustCompile(`(?im)^.*\btotal\b(?:.*\d.*|[^\d\n]*\n\s*[^\pL\n]*\d.*)$`) // the amount may be on the next line
	notTotal  = regexp.MustCompile(`(?i)sub.?total|total\W+(?:items?|qty|quantity|savings|tax|vat)\b`)
	// An amount has optional groups of three digits, then optional decimals.
	amount     = regexp.MustCompile(`(\d{1,3}(?:[.,' ]\d{3})+\b|\d+)(?:[.,](\d{1,2})\b)?`)
	plainMarks = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'", "\r\n", "\n", "\r", "\n")
)

// totalIsPrinted looks for the total on the known text's total lines, or
// anywhere in it if no line is labelled so.
func totalIsPrinted(_ context.Context, scan Scan, r Receipt) error {
	if strings.TrimSpace(scan.Text) == "" {
		return nil
	}
	text := plainMarks.Replace(scan.Text)
	var where string
	for _, line := range totalLine.FindAllString(text, -1) {
		if !notTotal.MatchString(line) {
			where += line + "\n"
		}
	}
	if where == "" {
		where = text
	}
	ungroup := strings.NewReplacer(".", "", ",", "", "'", "", " ", "")
	for _, m := range amount.FindAllStringSubmatch(where, -1) {
		printed, err := strconv.ParseFloat(ungroup.Replace(m[1])+"."+m[2], 64)
		if err == nil && math.Abs(printed-r.Total) < 0.005 {
			return nil
		}
	}
	return validate.Contradicted("the receipt's text shows a different total")
}
