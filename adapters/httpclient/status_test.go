package httpclient_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/adapters/httpclient"
	"github.com/surecall/surecall/report"
)

const secret = "sk-SECRET"

// header builds a header from "Name: value" lines.
func header(lines ...string) http.Header {
	h := http.Header{}
	for _, line := range lines {
		name, value, _ := strings.Cut(line, ":")
		h.Add(name, strings.TrimPrefix(value, " "))
	}
	return h
}

func coded(code string) string {
	return fmt.Sprintf(`{"error":{"message":"m","type":"t","param":null,"code":%q}}`, code)
}

func TestClassOfStatus(t *testing.T) {
	for want, statuses := range map[report.Class][]int{
		report.RateLimited: {429},
		report.Provider:    {0, 200, 408, 409, 425, 498, 500, 501, 502, 503, 504, 529},
		report.Request:     {301, 304, 307, 400, 401, 402, 403, 404, 413, 422},
	} {
		for _, status := range statuses {
			for _, err := range []error{httpclient.NewStatusError(status, nil, nil), &httpclient.StatusError{StatusCode: status}} {
				if got := report.ClassOf(err); got != want {
					t.Errorf("status %d: class %q, want %q", status, got, want)
				}
			}
		}
	}
}

var classCases = []struct {
	reason    string
	status    int
	header    http.Header
	body      string
	want      report.Class
	permanent bool
}{
	{reason: "a passing limit", status: 429, body: coded("rate_limit_exceeded"), want: report.RateLimited},
	{reason: "slow down", status: 429, body: coded("slow_down"), want: report.RateLimited},
	{reason: "quota as code", status: 429, body: coded("insufficient_quota"), want: report.Request},
	{reason: "quota as type", status: 429, body: `{"error":{"type":"insufficient_quota","code":null}}`, want: report.Request},
	{reason: "no credit", status: 429, body: coded("credit_balance_exhausted"), want: report.Request},
	{reason: "organization cap", status: 429, body: coded("organization_spend_limit_exceeded"), want: report.Request},
	{reason: "project cap", status: 429, body: coded("project_spend_limit_exceeded"), want: report.Request},
	{reason: "usage cap", status: 429, body: coded("organization_usage_limit_exceeded"), want: report.Request},
	{reason: "a delay does not refill an account", status: 429, header: header("Retry-After: 1"), body: coded("insufficient_quota"), want: report.Request},
	{reason: "Anthropic enforced cap", status: 429, body: `{"type":"error","error":{"type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}}}`, want: report.Request},
	{reason: "Anthropic contract cap", status: 429, body: `{"error":{"details":{"error_code":"contract_spend_limit_reached"}}}`, want: report.Request},
	{reason: "Gemini's minute limit reads like a bill", status: 429, body: `[{"error":{"code":429,"message":"You exceeded your current quota, please check your plan and billing details.","status":"RESOURCE_EXHAUSTED"}}]`, want: report.RateLimited},
	{reason: "larger than the minute's tokens", status: 429, body: `{"error":{"message":"Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 30601.","type":"tokens","code":"rate_limit_exceeded"}}`, want: report.Request},
	{reason: "the same on Groq", status: 413, header: header("Retry-After: 9"), body: coded("rate_limit_exceeded"), want: report.Request},
	{reason: "a passing 402", status: 402, header: header("Retry-After: 0"), want: report.RateLimited},
	{reason: "overloaded", status: 529, body: `{"error":{"type":"overloaded_error"}}`, want: report.Provider},
	{reason: "told to retry", status: 400, header: header("x-should-retry: True"), want: report.Provider},
	{reason: "told not to retry", status: 503, header: header("x-should-retry: false"), want: report.Provider, permanent: true},
	{reason: "Azure's filter", status: 400, body: coded("content_filter"), want: report.Refusal},
	{reason: "Azure's inner code", status: 400, body: `{"error":{"innererror":{"code":"ResponsibleAIPolicyViolation"}}}`, want: report.Refusal},
	{reason: "OpenRouter's filter", status: 400, body: `{"error":{"code":400,"metadata":{"error_type":"content_policy_violation"}}}`, want: report.Refusal},
	{reason: "OpenRouter's moderation", status: 403, body: `{"error":{"code":403,"metadata":{"reasons":["x"],"flagged_input":"y"}}}`, want: report.Refusal},
	{reason: "Groq's bad JSON", status: 400, body: coded("json_validate_failed"), want: report.Parse},
	{reason: "Groq's cut JSON", status: 400, body: `{"error":{"code":"json_validate_failed","failed_generation":"max completion tokens reached before generating a valid document"}}`, want: report.Parse, permanent: true},
	{reason: "no projector", status: 500, body: `{"error":{"code":500,"message":"image input is not supported - hint: you may need to provide the mmproj"}}`, want: report.Request},
	{reason: "a code in a message is only text", status: 429, body: `{"error":{"message":"insufficient_quota"}}`, want: report.RateLimited},
	{reason: "the status outranks a numeric code", status: 503, body: `{"error":{"code":400}}`, want: report.Provider},
	{reason: "BOM and keep-alive lines", status: 429, body: "\ufeff\r\n\r\n" + coded("insufficient_quota"), want: report.Request},
	{reason: "cut by the read limit", status: 400, body: `{"error":{"code":"json_validate_failed","failed_generation":"` + strings.Repeat("x", 1<<20) + `"}}`, want: report.Parse},
	{reason: "nested without end", status: 429, body: strings.Repeat(`[{"a":`, 1<<16), want: report.RateLimited},

	{reason: "numeric code under 200", status: 200, body: `{"error":{"code":429}}`, want: report.RateLimited},
	{reason: "quoted code under 200", status: 200, body: `{"error":{"code":"401"}}`, want: report.Request},
	{reason: "the error object alone", body: `{"type":"rate_limit_error"}`, want: report.RateLimited},
	{reason: "bad request under 200", status: 200, body: `{"error":{"type":"invalid_request_error"}}`, want: report.Request},
	{reason: "no credit under 200", status: 200, body: `{"error":{"metadata":{"error_type":"payment_required"}}}`, want: report.Request},
	{reason: "too long under 200", status: 200, body: `{"error":{"type":"exceed_context_size_error"}}`, want: report.Request},
	{reason: "token limit under 200", status: 200, body: `{"error":{"code":400,"metadata":{"error_type":"max_tokens_exceeded"}}}`, want: report.Parse, permanent: true},
	{reason: "error in a choice", status: 200, body: `{"error":null,"choices":[{"message":{"content":"x"},"error":{"code":429}}]}`, want: report.RateLimited},
	{reason: "unknown under 200", status: 200, body: coded("server_error"), want: report.Provider},
}

func TestClassOfBody(t *testing.T) {
	for _, c := range classCases {
		err := fmt.Errorf("wrapped: %w", httpclient.NewStatusError(c.status, c.header, []byte(c.body)))
		if class, permanent := report.ClassOf(err), report.IsPermanent(err); class != c.want || permanent != c.permanent {
			t.Errorf("%s: class %q, permanent %t; want %q, %t", c.reason, class, permanent, c.want, c.permanent)
		}
	}
}

func TestFieldsHoldWhatTheTextDoesNot(t *testing.T) {
	type fields struct{ Code, Type, Message, Reply string }
	const s = secret
	for body, want := range map[string]fields{
		`{"error":{"message":"$","type":"$","code":"$"}}`:                   {Code: s, Type: s, Message: s},
		`[{"error":{"code":400,"message":"$","status":"INVALID"}}]`:         {Code: "400", Type: "INVALID", Message: s},
		`{"object":"error","message":{"a":["$"]},"type":"t","code":null}`:   {Type: "t", Message: `{"a":["` + s + `"]}`},
		`{"detail":[{"input":"$"}]}`:                                        {Message: `[{"input":"` + s + `"}]`},
		`{"error":{"code":502,"metadata":{"error_type":"$"}}}`:              {Code: "502", Type: s},
		`{"error":{"code":"json_validate_failed","failed_generation":"$"}}`: {Code: "json_validate_failed", Reply: s},
		`{"error":"$"}`:            {Message: s},
		`{"x_groq":{"error":"$"}}`: {Message: s},
		`{"message":"$","cut`:      {Message: s},
		"404 no such key $\n":      {Message: "404 no such key " + s},
		`<html>$</html>`:           {Message: "<html>" + s + "</html>"},
	} {
		body = strings.ReplaceAll(body, "$", s)
		e := httpclient.NewStatusError(400, header("X-Key: "+s), []byte(body))
		if diff := cmp.Diff(want, fields{e.Code, e.Type, e.Message, report.RawReplyOf(e)}); diff != "" {
			t.Errorf("%s (-want +got):\n%s", body, diff)
		}
		if text := fmt.Sprintf("%v %+v", e, e); strings.Contains(text, s) || string(e.Body) != body {
			t.Errorf("%s: text %q, body %q", body, text, e.Body)
		}
	}
}

func TestOutcomeUnknown(t *testing.T) {
	for status, want := range map[int]bool{429: false, 503: false, 504: true, 524: true} {
		if got := httpclient.NewStatusError(status, nil, nil).OutcomeUnknown(); got != want {
			t.Errorf("status %d: got %t", status, got)
		}
	}
}

func TestErrorText(t *testing.T) {
	for want, err := range map[string]error{
		"HTTP 429 Too Many Requests (retry after 2s)":                        httpclient.NewStatusError(429, header("Retry-After: 2"), nil),
		"HTTP 429 Too Many Requests: out of credit or over a spending limit": httpclient.NewStatusError(429, nil, []byte(coded("insufficient_quota"))),
		"HTTP 529":                           httpclient.NewStatusError(529, nil, nil),
		"HTTP 200 with an error in the body": httpclient.NewStatusError(200, nil, nil),
		"server reported an error":           httpclient.NewStatusError(0, nil, nil),
	} {
		if got := err.Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzNewStatusError(f *testing.F) {
	for _, c := range classCases {
		f.Add(c.status, "1.5", c.body[:min(len(c.body), 300)])
	}
	f.Fuzz(func(t *testing.T, status int, wait, body string) {
		h := http.Header{"Retry-After": {wait}, "X-Ratelimit-Reset-Tokens": {wait}}
		e := httpclient.NewStatusError(status, h, []byte(strings.ReplaceAll(body, "m", secret)))
		if e.RetryAfter() < 0 || e.Reset < 0 || e.FailureClass() == "" || strings.Contains(e.Error(), secret) {
			t.Errorf("delay %v, reset %v, class %q, text %q", e.RetryAfter(), e.Reset, e.FailureClass(), e)
		}
	})
}
