package httpclient_test

import (
	"math"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/adapters/httpclient"
	"github.com/surecall/surecall/report"
)

func TestDelay(t *testing.T) {
	const (
		s, ms     = time.Second, time.Millisecond
		retryInfo = `[{"error":{"code":429,"details":[{"@type":"type.googleapis.com/google.rpc.QuotaFailure"},
			{"@type":"type.googleapis.com/google.rpc.RetryInfo","retryDelay":"26.5s"}]}}]`
	)
	cases := []struct {
		header      http.Header
		body        string
		want, reset time.Duration
	}{
		{header: nil},
		{header: header("Retry-After: 120"), want: 120 * s},
		{header: header("Retry-After:  0.3 "), want: 300 * ms},
		{header: header("Retry-After: 2s"), want: 2 * s},
		{header: header("Retry-After: 3, 5", "Retry-After: 4"), want: 5 * s},
		{header: header("Retry-After: 9223372037"), want: math.MaxInt64},
		{header: header("Retry-After: " + strings.Repeat("9", 400)), want: math.MaxInt64},
		{header: header("Retry-After: -1", "Retry-After: -1s", "Retry-After: NaN", "Retry-After: Inf", "Retry-After: 0x10", "Retry-After: soon", "Retry-After:")},
		// The test's clock stands at the start of 2000.
		{header: header("Retry-After: Sat, 01 Jan 2000 00:00:07 GMT"), want: 7 * s},
		{header: header("Retry-After: Saturday, 01-Jan-00 00:00:07 GMT"), want: 7 * s},
		{header: header("Retry-After: Sat Jan  1 00:00:07 2000"), want: 7 * s},
		{header: header("Retry-After: Sat, 01 Jan 2000 00:00:07 UTC"), want: 7 * s},
		{header: header("Retry-After: Sat, 01 Jan 2000 01:00:07 +0100"), want: 7 * s},
		{header: header("Retry-After: Fri, 31 Dec 1999 00:00:00 GMT")},
		{header: header("Retry-After: Fri, 31 Dec 9999 23:59:59 GMT"), want: math.MaxInt64},
		{header: header("Retry-After: Sat, 01 Jan 2000 05:00:07 GMT", "Date: Sat, 01 Jan 2000 05:00:00 GMT"), want: 7 * s},

		{header: header("retry-after-ms: 250.5", "Retry-After: 1"), want: 250500 * time.Microsecond},
		{header: header("retry-after-ms: x", "Retry-After: 1"), want: s},
		{body: retryInfo, want: 26500 * ms},
		{header: header("Retry-After: 1"), body: retryInfo, want: s},

		{header: header("x-ratelimit-reset-tokens: 12ms", "x-ratelimit-remaining-tokens: 0", "x-ratelimit-reset-requests: 8s", "x-ratelimit-remaining-requests: 3"), want: 12 * ms, reset: 8 * s},
		{header: header("x-ratelimit-reset-tokens: 2m59.56s", "x-ratelimit-remaining-tokens: 0"), reset: 179560 * ms},
		{header: header("x-ratelimit-reset-requests: 4", "x-ratelimit-remaining-requests: 0"), want: 4 * s, reset: 4 * s},
		{header: header("x-ratelimit-reset-requests: 4", "x-ratelimit-remaining-requests: 0", "Retry-After: 1"), want: s, reset: 4 * s},
		{header: header("x-ratelimit-reset-requests: 4"), reset: 4 * s},
		{header: header("anthropic-ratelimit-input-tokens-reset: 2000-01-01T00:00:03Z", "anthropic-ratelimit-input-tokens-remaining: 0"), want: 3 * s, reset: 3 * s},
	}
	synctest.Test(t, func(t *testing.T) {
		for _, c := range cases {
			e := httpclient.NewStatusError(429, c.header, []byte(c.body))
			if got := report.DelayOf(e); got != c.want || e.Reset != c.reset {
				t.Errorf("%v: delay %v, reset %v; want %v, %v", c.header, got, e.Reset, c.want, c.reset)
			}
		}
		if got := httpclient.NewStatusError(503, header("x-ratelimit-reset-requests: 4", "x-ratelimit-remaining-requests: 0"), nil).RetryAfter(); got != 0 {
			t.Errorf("a reset header delayed a failure that is no rate limit by %v", got)
		}
	})
}
