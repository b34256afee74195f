package openai_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/surecall/surecall/internal/fakeprovider"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
)

// exchange is a response in the shape that a provider documents, and what a
// function that returns a string makes of it. SECRET stands wherever a server
// could echo a key or a prompt.
type exchange struct {
	name string
	step fakeprovider.Step

	text      string
	stop      llm.Stop
	finish    string
	usage     report.Usage
	class     report.Class
	delay     time.Duration
	permanent bool
}

var raw = fakeprovider.Raw

func whole(message, finish, rest string) fakeprovider.Step {
	return raw(200, fmt.Sprintf(`{"model":"SECRET","choices":[{"index":0,"message":%s,"finish_reason":%s}]%s}`, message, finish, rest))
}

func wire(body string) fakeprovider.Step { return raw(200, body, "Content-Type", "text/event-stream") }

func events(data ...string) fakeprovider.Step {
	return wire("data: " + strings.Join(data, "\n\ndata: ") + "\n\n")
}

func delta(content string) string {
	return `{"choices":[{"index":0,"delta":{"content":` + content + `},"finish_reason":null}]}`
}

func finish(reason string) string {
	return `{"choices":[{"index":0,"delta":{},"finish_reason":"` + reason + `"}]}`
}

const (
	hi     = `{"role":"assistant","content":"hi","refusal":null}`
	counts = `"usage":{"prompt_tokens":7,"completion_tokens":5,"total_tokens":12}`
	done   = "[DONE]"
)

var (
	used   = report.Usage{InputTokens: 7, OutputTokens: 5}
	hiPart = delta(`"hi"`)
	stop   = finish("stop")
)

func saysHi(name string, step fakeprovider.Step, usage report.Usage) exchange {
	return exchange{name: name, step: step, text: "hi", stop: llm.StopComplete, finish: "stop", usage: usage}
}

func endsWith(reason string, stop llm.Stop, class report.Class) exchange {
	return exchange{
		name: "finish reason " + reason, step: whole(hi, `"`+reason+`"`, ","+counts),
		text: "hi", stop: stop, finish: reason, usage: used, class: class, permanent: stop == llm.StopTokenLimit,
	}
}

var replies = []exchange{
	saysHi("openai reasoning tokens", whole(hi, `"stop"`, `,"usage":{"prompt_tokens":7,"completion_tokens":5,"completion_tokens_details":{"reasoning_tokens":3}}`),
		report.Usage{InputTokens: 7, OutputTokens: 5, ReasoningTokens: 3}),
	saysHi("openai stream", events(delta(`""`), delta(`"h"`), delta(`"i"`), stop, `{"choices":[],`+counts+`}`, done), used),
	saysHi("openai stream cut before its usage", wire("data: "+hiPart+"\n\ndata: "+stop+"\n\ndata: {\"choi"), report.Usage{}),
	saysHi("null errors", events(`{"error":null,"choices":[{"delta":{"content":"hi"},"error":null}],"x_groq":{"error":null}}`, stop, done), report.Usage{}),
	saysHi("azure chunks without choices or delta", events(`{"choices":[],"prompt_filter_results":[]}`, hiPart, stop, `{"choices":[{"index":0,"finish_reason":null,"content_filter_results":{}}]}`, done), report.Usage{}),
	saysHi("openrouter comments", wire(": OPENROUTER PROCESSING\n\ndata: "+hiPart+"\n\n: keep-alive\n\ndata: "+stop+"\n\ndata: [DONE]\n\n"), report.Usage{}),
	saysHi("openrouter parts and reasoning", whole(`{"content":[{"type":"text","text":"h"},{"type":"text","text":"i"}],"reasoning":"no","reasoning_details":[{}]}`, `"stop","native_finish_reason":"end_turn"`, ""), report.Usage{}),
	saysHi("groq usage", events(hiPart, `{"choices":[{"delta":{},"finish_reason":"stop"}],"x_groq":{`+counts+`}}`, done), used),
	saysHi("deepseek blank lines", raw(200, "\n\n\r\n"+`{"choices":[{"message":{"content":"hi","reasoning_content":"no"},"finish_reason":"stop"}],"usage":{"prompt_tokens":7,"completion_tokens":5,"prompt_cache_hit_tokens":2}}`), used),
	saysHi("deepseek usage on the finish chunk", events(`{"choices":[{"delta":{"content":null,"reasoning_content":"no"}}]}`, hiPart, `{"choices":[{"delta":{},"finish_reason":"stop"}],`+counts+`}`, done), used),
	saysHi("gemini and vllm repeat usage", events(`{"choices":[{"delta":{"content":"hi"}}],"usage":{"prompt_tokens":7,"completion_tokens":1}}`, `{"choices":[{"delta":{},"finish_reason":"stop"}],`+counts+`}`), used),
	saysHi("anthropic empty refusal and details", whole(`{"content":"hi","refusal":""}`, `"stop"`, `,"usage":{"prompt_tokens":7,"completion_tokens":5.0,"completion_tokens_details":null}`), used),
	saysHi("mistral thinking parts", events(delta(`[{"type":"thinking","thinking":[{"type":"text","text":"no"}]}]`), delta(`[{"type":"text","text":"h"}]`), delta(`"i"`), stop, done), report.Usage{}),
	saysHi("llama.cpp timings", whole(hi, `"stop"`, ","+counts+`,"timings":{"prompt_n":7}`), used),
	saysHi("byte order mark, CRLF, no spaces, data on two lines", wire("\ufeffid:1\r\nevent:message\r\ndata:{\"choices\":\r\ndata:[{\"delta\":{\"content\":\"hi\"}}]}\r\n\r\ndata:"+stop), report.Usage{}),
	saysHi("other choices", events(`{"choices":[{"index":1,"delta":{"content":"no"},"finish_reason":"length"}]}`, hiPart, stop, done), report.Usage{}),
	saysHi("message repeated in the last chunk", events(hiPart, `{"choices":[{"message":{"content":"hi"},"finish_reason":"stop"}]}`, done), report.Usage{}),
	{name: "ollama and vllm null finish reason", step: whole(hi, "null", ""), text: "hi"},
	{name: "unknown finish reason", step: whole(hi, `"SECRET"`, ""), text: "hi", finish: "other"},

	endsWith("length", llm.StopTokenLimit, report.Parse),
	endsWith("model_length", llm.StopTokenLimit, report.Parse),
	endsWith("content_filter", llm.StopRefusal, report.Refusal),
	endsWith("error", "", report.Provider),
	endsWith("abort", "", report.Provider),
	endsWith("aborted", "", report.Provider),
	endsWith("repetition", "", report.Provider),
	endsWith("insufficient_system_resource", "", report.Provider),
	{name: "tool calls", step: whole(`{"content":null,"tool_calls":[{}]}`, `"tool_calls"`, ""), finish: "tool_calls", class: report.Parse},
	{name: "function call", step: whole(`{"content":null,"function_call":{}}`, `"function_call"`, ""), finish: "function_call", class: report.Parse},
	{name: "openrouter cold start", step: whole(`{"content":""}`, `"stop"`, ""), stop: llm.StopComplete, finish: "stop", class: report.Parse},
	{name: "deepseek spaces", step: whole(`{"content":"   "}`, `"stop"`, ""), text: "   ", stop: llm.StopComplete, finish: "stop", class: report.Parse},
	{name: "openai refusal", step: whole(`{"content":null,"refusal":"SECRET"}`, `"stop"`, ""), text: "SECRET", stop: llm.StopRefusal, finish: "stop", class: report.Refusal},
	{name: "refusal as a part", step: whole(`{"content":[{"type":"refusal","refusal":"SECRET"}]}`, `"stop"`, ""), text: "SECRET", stop: llm.StopRefusal, finish: "stop", class: report.Refusal},
	{name: "streamed refusal", step: events(`{"choices":[{"delta":{"refusal":"SEC"}}]}`, `{"choices":[{"delta":{"refusal":"RET"}}]}`, stop, done), text: "SECRET", stop: llm.StopRefusal, finish: "stop", class: report.Refusal},
	{name: "azure filter after stop", step: events(hiPart, stop, finish("content_filter"), done), text: "hi", stop: llm.StopRefusal, finish: "content_filter", class: report.Refusal},
	{name: "stop after length", step: events(hiPart, finish("length"), stop, done), text: "hi", stop: llm.StopTokenLimit, finish: "length", class: report.Parse, permanent: true},
	{name: "gemini suffixed filter without a message", step: raw(200, `{"choices":[{"finish_reason":"content_filter: SECRET"}]}`), stop: llm.StopRefusal, finish: "content_filter", class: report.Refusal},
	{name: "gemini bare SAFETY", step: whole("null", `"SAFETY"`, ""), stop: llm.StopRefusal, finish: "safety", class: report.Refusal},
}

var failuresUnder200 = []exchange{
	{name: "openai error event", step: events(hiPart, `{"error":{"message":"SECRET","type":"server_error"}}`), text: "hi", class: report.Provider},
	{name: "named error event", step: wire("event: error\ndata: {\"type\":\"rate_limit_error\",\"message\":\"SECRET\"}\n\n"), class: report.RateLimited},
	{name: "openrouter error at the top", step: raw(200, `{"error":{"code":429,"message":"SECRET"}}`, "Retry-After", "2"), class: report.RateLimited, delay: 2 * time.Second},
	{name: "openrouter error beside content", step: raw(200, `{"choices":[{"message":{"content":"hi"},"finish_reason":"error","error":{"code":402,"message":"SECRET"}}],`+counts+`}`), text: "hi", finish: "error", usage: used, class: report.Request},
	{name: "openrouter error chunk", step: events(hiPart, `{"error":{"code":"server_error","message":"SECRET"},"choices":[{"delta":{"content":""},"finish_reason":"error"}]}`), text: "hi", finish: "error", class: report.Provider},
	{name: "groq error string", step: events(hiPart, `{"choices":[{"delta":{},"finish_reason":"stop"}],"x_groq":{"error":"SECRET"}}`, done), text: "hi", stop: llm.StopComplete, finish: "stop", class: report.Provider},
	{name: "deepseek closes after keep-alives", step: raw(200, "\n\n\n"), class: report.Provider},
	{name: "deepseek stream closes after keep-alives", step: wire(": keep-alive\n\n"), class: report.Provider},
	{name: "gemini array", step: raw(200, `[{"error":{"code":400,"message":"SECRET"}}]`), class: report.Request},
	{name: "mistral flat error", step: raw(200, `{"object":"error","message":{"a":"SECRET"},"type":"invalid_request_error"}`), class: report.Request},
	{name: "detail", step: raw(200, `{"detail":[{"input":"SECRET"}]}`), class: report.Provider},
	{name: "ollama empty chunk then EOF", step: events(hiPart, delta(`""`)), text: "hi", class: report.Provider},
	{name: "DONE without a finish reason", step: events(hiPart, done), text: "hi", class: report.Provider},
	{name: "vllm error then DONE", step: events(hiPart, `{"error":{"message":"SECRET","code":400}}`, done), text: "hi", class: report.Request},
	{name: "error after the finish reason", step: events(hiPart, stop, `{"error":"SECRET"}`, done), text: "hi", stop: llm.StopComplete, finish: "stop", class: report.Provider},
	{name: "llama.cpp error line", step: wire("error: {\"code\":400,\"message\":\"SECRET\",\"type\":\"exceed_context_size_error\"}\n\ndata: [DONE]\n\n"), class: report.Request},
	{name: "bare JSON in a stream", step: wire("data: " + hiPart + "\n\n{\"error\":{\"code\":429}}\n"), text: "hi", class: report.RateLimited},
	{name: "broken chunk", step: events(hiPart, `{"choices":SECRET}`, stop, done), text: "hi", class: report.Provider},
	{name: "no choices", step: raw(200, `{"choices":[],`+counts+`}`), usage: used, class: report.Provider},
	{name: "content of another type", step: whole(`{"content":{"SECRET":1}}`, "null", ""), class: report.Provider},
	{name: "cut JSON", step: raw(200, `{"choices":[{"message":{"content":"SECRET`), class: report.Provider},
	{name: "body shorter than its length", step: raw(200, `{"choices":[`, "Content-Length", "99"), class: report.Provider},
	{name: "stream shorter than its length", step: raw(200, "data: "+hiPart+"\n\n", "Content-Length", "999"), text: "hi", class: report.Provider},
	{name: "a web page", step: raw(200, "<html>SECRET</html>", "Content-Type", "text/html"), class: report.Provider},
}

func fails(name string, status int, body string, class report.Class, delay time.Duration, headers ...string) exchange {
	return exchange{name: name, step: raw(status, body, headers...), class: class, delay: delay}
}

func coded(code string) string {
	return `{"error":{"message":"SECRET","type":"t","param":null,"code":"` + code + `"}}`
}

var failures = []exchange{
	fails("openai wrong key", 401, `{"error":{"message":"Incorrect API key provided: `+secretKey+`","code":"invalid_api_key"}}`, report.Request, 0),
	fails("a key echoed as the code", 401, coded(secretKey), report.Request, 0),
	fails("openai prompt too long", 400, coded("context_length_exceeded"), report.Request, 0),
	fails("azure filtered prompt", 400, `{"error":{"code":"content_filter","message":"SECRET","innererror":{"code":"ResponsibleAIPolicyViolation"}}}`, report.Refusal, 0),
	fails("openrouter moderation", 403, `{"error":{"code":403,"message":"m","metadata":{"flagged_input":"SECRET"}}}`, report.Refusal, 0),
	fails("groq bad model JSON", 400, `{"error":{"code":"json_validate_failed","failed_generation":"SECRET"}}`, report.Parse, 0),
	fails("groq flex tier full", 498, coded("capacity_exceeded"), report.Provider, 0),
	fails("groq request over the token limit", 413, coded("rate_limit_exceeded"), report.Request, 0),
	fails("openai request over the token limit", 429, `{"error":{"message":"Request too large for SECRET","code":"rate_limit_exceeded"}}`, report.Request, 0),
	fails("deepseek plain text", 503, "SECRET", report.Provider, 0),
	fails("gemini delay in the body", 429, `[{"error":{"code":429,"message":"You exceeded your current quota SECRET","status":"RESOURCE_EXHAUSTED","details":[{"@type":"type.googleapis.com/google.rpc.RetryInfo","retryDelay":"26s"}]}}]`, report.RateLimited, 26*time.Second),
	fails("anthropic overloaded", 529, `{"error":{"type":"overloaded_error","message":"SECRET"}}`, report.Provider, 0),
	fails("anthropic spend cap", 429, `{"error":{"type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}}}`, report.Request, 0),
	fails("anthropic contract cap", 429, `{"error":{"type":"rate_limit_error","details":{"error_code":"contract_spend_limit_reached"}}}`, report.Request, 0),
	fails("mistral flat", 422, `{"object":"error","message":{"detail":[{"input":"SECRET"}]},"type":"invalid_request_error","code":null}`, report.Request, 0),
	fails("mistral detail", 422, `{"detail":[{"input":"SECRET"}]}`, report.Request, 0),
	fails("ollama full queue", 503, `{"error":{"message":"SECRET","code":null}}`, report.Provider, 0),
	fails("vllm flat", 400, `{"object":"error","message":"SECRET","code":400}`, report.Request, 0),
	fails("llama.cpp overflow", 400, `{"error":{"code":400,"message":"SECRET","type":"exceed_context_size_error"}}`, report.Request, 0),
	fails("llama.cpp without a projector", 500, `{"error":{"code":500,"message":"image input is not supported - hint: you may need to provide the mmproj"}}`, report.Request, 0),
	fails("timeout", 408, "", report.Provider, 0),
	fails("conflict", 409, "", report.Provider, 0),
	fails("no credit", 402, coded("402"), report.Request, 0),
	fails("openrouter temporary 402", 402, coded("402"), report.RateLimited, 5*time.Second, "Retry-After", "5"),
	fails("out of money", 429, `{"error":{"type":"insufficient_quota","code":null}}`, report.Request, 0),
	fails("credit balance", 429, coded("credit_balance_exhausted"), report.Request, 0),
	fails("organization spend", 429, coded("organization_spend_limit_exceeded"), report.Request, 0),
	fails("project spend", 429, coded("project_spend_limit_exceeded"), report.Request, 0),
	fails("organization usage", 429, coded("organization_usage_limit_exceeded"), report.Request, 0),
	fails("slow down", 429, coded("slow_down"), report.RateLimited, 0),
	fails("Retry-After in seconds", 429, coded("rate_limit_exceeded"), report.RateLimited, 3*time.Second, "Retry-After", "3"),
	fails("Retry-After with a fraction", 429, "", report.RateLimited, 1500*time.Millisecond, "Retry-After", "1.5"),
	fails("Retry-After as a date", 503, "", report.Provider, 30*time.Second, "Date", "Fri, 01 Jan 2027 00:00:00 GMT", "Retry-After", "Fri, 01 Jan 2027 00:00:30 GMT"),
	fails("retry-after-ms first", 429, "", report.RateLimited, 250*time.Millisecond, "Retry-After", "1", "retry-after-ms", "250"),
	fails("a refill time is no delay", 429, "", report.RateLimited, 0, "x-ratelimit-reset-tokens", "6m0s", "anthropic-ratelimit-tokens-reset", "2099-01-01T00:00:00Z"),
	fails("x-should-retry true", 400, "", report.Provider, 0, "x-should-retry", "true"),
	{name: "x-should-retry false", step: raw(500, "", "x-should-retry", "false"), class: report.Provider, permanent: true},
	fails("redirect", 307, "", report.Request, 0, "Location", "/v1/chat/completions?SECRET"),
}
