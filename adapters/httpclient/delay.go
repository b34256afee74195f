package httpclient

import (
	"math"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// maxResetWait is the longest refill time that we take as a delay. A bucket has
// room again long before it is full, so a longer one is left to the backoff.
const maxResetWait = 10 * time.Second

var decimal = regexp.MustCompile(`^\+?(\d+\.?\d*|\.\d+)$`)

// toldDelay returns the wait that the server asked for, and whether it asked.
func toldDelay(header http.Header, retryInfo string) (time.Duration, bool) {
	if d, ok := longestWait(header, "Retry-After-Ms", time.Millisecond); ok {
		return d, true
	}
	if d, ok := longestWait(header, "Retry-After", time.Second); ok {
		return d, true
	}
	return parseSpan(retryInfo, time.Second)
}

// resets is what the rate limit headers say.
type resets struct {
	full time.Duration // until every bucket is full
	wait time.Duration // until the empty buckets that refill soon are full
}

func readResets(header http.Header) resets {
	var r resets
	for name := range header {
		isReset := strings.HasPrefix(name, "X-Ratelimit-Reset-") ||
			strings.HasPrefix(name, "Anthropic-Ratelimit-") && strings.HasSuffix(name, "-Reset")
		if !isReset {
			continue
		}
		d, _ := longestWait(header, name, time.Second)
		r.full = max(r.full, d)
		if d <= maxResetWait && header.Get(strings.Replace(name, "Reset", "Remaining", 1)) == "0" {
			r.wait = max(r.wait, d)
		}
	}
	return r
}

// longestWait reads a header that holds a span or a date. Proxies repeat
// headers and join them with commas; the longest wait satisfies them all.
func longestWait(header http.Header, name string, unit time.Duration) (longest time.Duration, found bool) {
	for _, value := range header[name] {
		if at, ok := parseDate(value); ok {
			longest, found = max(longest, at.Sub(serverNow(header))), true
			continue
		}
		for part := range strings.SplitSeq(value, ",") {
			if d, ok := parseSpan(part, unit); ok {
				longest, found = max(longest, d), true
			}
		}
	}
	return longest, found
}

// parseSpan reads a number of units, saturating, or a duration such as "6m0s".
func parseSpan(s string, unit time.Duration) (time.Duration, bool) {
	s = strings.TrimSpace(s)
	if s == "" {
		return 0, false
	}
	if !decimal.MatchString(s) {
		d, err := time.ParseDuration(s)
		return max(d, 0), err == nil && d >= 0
	}
	n, _ := strconv.ParseFloat(s, 64) // +Inf when out of range
	if n = math.Round(n * float64(unit)); n < math.MaxInt64 {
		return time.Duration(n), true
	}
	return math.MaxInt64, true
}

func parseDate(s string) (time.Time, bool) {
	s = strings.TrimSpace(s)
	for _, layout := range []string{http.TimeFormat, time.RFC850, time.ANSIC, time.RFC1123, time.RFC1123Z, time.RFC3339} {
		if at, err := time.Parse(layout, s); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}

// serverNow prefers the server's clock, since its dates were written by it.
func serverNow(header http.Header) time.Time {
	if now, ok := parseDate(header.Get("Date")); ok {
		return now
	}
	return time.Now()
}
