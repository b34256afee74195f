package spelling

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Order says which comes first in a date such as 03/04/2026.
type Order uint8

// The orders. The zero Order knows neither.
const (
	DayFirst Order = iota + 1
	MonthFirst
)

// maxDateLength is more than any date needs, and bounds the work on other text.
const maxDateLength = 80

var (
	clockPattern = regexp.MustCompile(
		`(?:^|[\st,])(\d{1,2})(?::(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?\s*([ap]\.?m\.?)?|\s*([ap]\.?m\.?))`)
	zonePattern    = regexp.MustCompile(`^\s*(?:(?:utc|gmt)?\s*([+-])(\d\d?)(?::?(\d\d))?)?\s*(?:\(?([a-z]{1,4})\b\)?)?`)
	compactPattern = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)(?:t(\d\d)(\d\d)(\d\d))?(z|[+-]\d+)?$`)
	partPattern    = regexp.MustCompile(`(\d+)(?:st|nd|rd|th)?|[^\d\s,./-]+`)
)

// zones holds the abbreviations that name one offset, in hours. CST, IST, BST
// and the like name several.
var zones = map[string]int{
	"z": 0, "ut": 0, "utc": 0, "gmt": 0, "est": -5, "edt": -4, "mdt": -6, "pst": -8, "pdt": -7,
	"cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9, "kst": 9, "sgt": 8, "hkt": 8, "aest": 10, "aedt": 11,
}

// Date reads a date that gives day, month and four-digit year, with or without
// weekday, time and zone. Without a time it is midnight; without a zone, UTC.
func Date(text string, order Order) (time.Time, error) {
	if len(text) > maxDateLength {
		return time.Time{}, ErrInvalid
	}
	text = strings.ToLower(strings.TrimSpace(strings.Map(narrow, text)))
	if m := compactPattern.FindStringSubmatch(text); m != nil {
		text = m[1] + "-" + m[2] + "-" + m[3]
		if m[4] != "" {
			text += " " + m[4] + ":" + m[5] + ":" + m[6]
		}
		text += m[7]
	}
	text, clock, zone, err := cutClock(text)
	if err != nil {
		return time.Time{}, err
	}
	day, err := calendarDay(text, order, zone)
	if err != nil {
		return time.Time{}, err
	}
	return day.Add(clock), nil
}

// cutClock takes the time of day and its zone out of text.
func cutClock(text string) (rest string, clock time.Duration, zone *time.Location, err error) {
	m := clockPattern.FindStringSubmatch(text)
	if m == nil {
		return text, 0, time.UTC, nil
	}
	at := clockPattern.FindStringIndex(text)
	hour, minute, second := atoi(m[1]), atoi(m[2]), atoi(m[3])
	if half := m[5] + m[6]; half != "" {
		if hour < 1 || hour > 12 {
			return "", 0, nil, ErrInvalid
		}
		hour %= 12
		if half[0] == 'p' {
			hour += 12
		}
	}
	if hour > 23 || minute > 59 || second > 59 {
		return "", 0, nil, ErrInvalid
	}
	clock = time.Duration((hour*60+minute)*60+second)*time.Second + time.Duration(atoi((m[4] + "000000000")[:9]))
	if m[3] == "" && m[0][0] != 't' && strings.HasPrefix(text[at[1]:], "-") {
		return "", 0, nil, ErrAmbiguous // 10:00-11:00 is a zone or a range
	}
	after, zone, err := cutZone(text[at[1]:])
	return text[:at[0]] + " " + after, clock, zone, err
}

// cutZone reads the zone that text starts with, if any.
func cutZone(text string) (rest string, zone *time.Location, err error) {
	m := zonePattern.FindStringSubmatch(text)
	sign, name := m[1], m[4]
	rest = text[len(m[0]):]
	if isDateWord(name) {
		name, rest = "", name+" "+rest
	}
	hours, known := zones[name]
	offset := hours * 3600
	switch {
	case sign != "":
		offset = atoi(sign+"1") * (atoi(m[2])*3600 + atoi(m[3])*60)
		if atoi(m[2]) > 14 || atoi(m[3]) > 59 || known && offset != hours*3600 {
			return "", nil, ErrInvalid
		}
		if name != "" && !known && !strings.HasSuffix(name, "t") {
			return "", nil, ErrInvalid
		}
	case name != "" && !known && strings.HasSuffix(name, "t"):
		return "", nil, ErrAmbiguous
	case name != "" && !known:
		return "", nil, ErrInvalid
	}
	if offset == 0 {
		return rest, time.UTC, nil
	}
	return rest, time.FixedZone("", offset), nil
}

// calendarDay reads a date without a time.
func calendarDay(text string, order Order, zone *time.Location) (time.Time, error) {
	var numbers []string
	month, monthAt, weekday := 0, 0, -1
	for _, part := range partPattern.FindAllStringSubmatch(text, -1) {
		switch word := part[0]; {
		case part[1] != "":
			numbers = append(numbers, part[1])
		case month == 0 && monthOf(word) > 0:
			month, monthAt = monthOf(word), len(numbers)
		case weekday < 0 && weekdayOf(word) >= 0 && len(numbers) != 1: // not "the 3rd Tuesday"
			weekday = weekdayOf(word)
		case !isFiller(word):
			return time.Time{}, ErrInvalid
		}
	}
	// The 10 of "March 2026 at 10" is no day.
	if month > 0 && len(numbers) > 0 && len(numbers[0]) == 4 && monthAt != 1 {
		return time.Time{}, ErrInvalid
	}
	year, month, day, err := arrange(numbers, month, order)
	if err != nil {
		return time.Time{}, err
	}
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, zone)
	if t.Day() != day || int(t.Month()) != month || weekday >= 0 && int(t.Weekday()) != weekday {
		return time.Time{}, ErrInvalid
	}
	return t, nil
}

// arrange says which number is which. named is the month, if it had a name.
func arrange(numbers []string, named int, order Order) (year, month, day int, err error) {
	if named == 0 && len(numbers) != 3 || named > 0 && len(numbers) != 2 {
		return 0, 0, 0, ErrInvalid
	}
	last := len(numbers) - 1
	yearFirst := len(numbers[0]) == 4
	switch {
	case yearFirst:
		year, numbers = atoi(numbers[0]), numbers[1:]
	case len(numbers[last]) == 4:
		year, numbers = atoi(numbers[last]), numbers[:last]
	case len(numbers[last]) == 2:
		return 0, 0, 0, ErrAmbiguous // the century is not given
	default:
		return 0, 0, 0, ErrInvalid
	}
	if len(numbers[0]) > 2 || len(numbers[last-1]) > 2 {
		return 0, 0, 0, ErrInvalid
	}
	if named > 0 {
		return year, named, atoi(numbers[0]), nil
	}
	a, b := atoi(numbers[0]), atoi(numbers[1])
	switch {
	case yearFirst || a == b || b > 12 || a <= 12 && order == MonthFirst:
		return year, a, b, nil
	case a > 12 || order == DayFirst:
		return year, b, a, nil
	}
	return 0, 0, 0, ErrAmbiguous
}

func monthOf(word string) int {
	for m := time.January; m <= time.December; m++ {
		if abbreviates(word, m.String()) {
			return int(m)
		}
	}
	return 0
}

func weekdayOf(word string) int {
	for d := time.Sunday; d <= time.Saturday; d++ {
		if abbreviates(word, d.String()) {
			return int(d)
		}
	}
	return -1
}

func abbreviates(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}

func isFiller(word string) bool {
	switch word {
	case "the", "of", "at", "on", "年", "月", "日":
		return true
	}
	return false
}

func isDateWord(word string) bool { return isFiller(word) || monthOf(word) > 0 || weekdayOf(word) >= 0 }

// atoi reads digits that a pattern matched; no digits give 0.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
