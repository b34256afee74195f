package httpclient

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/surecall/surecall/report"
)

// statusFlexTierFull is Groq's answer when it has no spare capacity.
const statusFlexTierFull = 498

// A verdict is what a failure means for retries, breakers and fallbacks.
type verdict struct {
	class     report.Class
	cause     string // our words, never the server's
	permanent bool
}

// judge weighs the body, the status and x-should-retry. told says whether the
// server named a time to come back.
func judge(status int, header http.Header, said errorBody, told bool) verdict {
	if status == 0 || isSuccess(status) {
		status = impliedStatus(said)
	}
	advice := shouldRetry(header)
	v, known := knownCause(status, said)
	if !known {
		v.class = classOfStatus(status)
		switch {
		case status == http.StatusPaymentRequired && told:
			v.class = report.RateLimited
		case v.class == report.Request && advice == "true":
			v.class = report.Provider
		}
	}
	v.permanent = v.permanent || advice == "false"
	return v
}

func shouldRetry(header http.Header) string {
	return strings.ToLower(strings.TrimSpace(header.Get("X-Should-Retry")))
}

func classOfStatus(status int) report.Class {
	switch status {
	case http.StatusTooManyRequests:
		return report.RateLimited
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooEarly, statusFlexTierFull:
		return report.Provider
	}
	if status >= 300 && status < 500 {
		return report.Request
	}
	return report.Provider
}

// knownCause recognises the failures whose status misleads or says too little.
func knownCause(status int, said errorBody) (verdict, bool) {
	filtered := verdict{class: report.Refusal, cause: "declined by the model or a content filter"}
	cut := verdict{class: report.Parse, cause: "the token limit cut the reply", permanent: true}
	for _, name := range said.names {
		switch name {
		case "insufficient_quota", "credit_balance_exhausted", "organization_spend_limit_exceeded",
			"project_spend_limit_exceeded", "organization_usage_limit_exceeded",
			"enforced_spend_limit_reached", "contract_spend_limit_reached":
			return verdict{class: report.Request, cause: "out of credit or over a spending limit"}, true
		case "content_filter", "content_policy_violation", "responsibleaipolicyviolation", "refusal":
			return filtered, true
		case "context_length_exceeded", "exceed_context_size_error":
			return verdict{class: report.Request, cause: "the prompt is too long for the model"}, true
		case "json_validate_failed":
			if strings.HasPrefix(said.generation, "max completion tokens reached") {
				return cut, true
			}
			return verdict{class: report.Parse, cause: "the model's reply is not the JSON asked for"}, true
		case "max_tokens_exceeded":
			return cut, true
		}
	}
	// These have no code of their own.
	switch {
	case said.flagged:
		return filtered, true
	case status == http.StatusTooManyRequests && strings.HasPrefix(said.message, "Request too large"):
		return verdict{class: report.Request, cause: "the request is larger than the rate limit allows"}, true
	case status >= 500 && strings.Contains(said.message, "input is not supported") && strings.Contains(said.message, "mmproj"):
		return verdict{class: report.Request, cause: "the model does not take this kind of media"}, true
	}
	return verdict{}, false
}

// impliedStatus is the status that an error sent under 200 would have had.
func impliedStatus(said errorBody) int {
	if n, err := strconv.Atoi(said.code); err == nil && n >= 400 && n < 600 {
		return n
	}
	for _, name := range said.names {
		switch name {
		case "rate_limit_exceeded", "rate_limit_error", "rate_limited", "slow_down", "resource_exhausted":
			return http.StatusTooManyRequests
		case "payment_required", "billing_error":
			return http.StatusPaymentRequired
		case "invalid_request_error", "invalid_request", "invalid_prompt", "invalid_argument", "badrequesterror",
			"authentication_error", "authentication", "unauthenticated", "invalid_api_key",
			"permission_error", "permission_denied", "not_found_error", "not_found", "model_not_found",
			"request_too_large", "payload_too_large", "unprocessable":
			return http.StatusBadRequest
		}
	}
	return http.StatusInternalServerError
}
