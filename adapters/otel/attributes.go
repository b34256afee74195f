package otel

import "go.opentelemetry.io/otel/attribute"

const (
	keyOperation    = attribute.Key("surecall.operation.name")
	keyStatus       = attribute.Key("surecall.status")
	keyAttempt      = attribute.Key("surecall.attempt.number")
	keyAttemptCount = attribute.Key("surecall.attempt.count")
	keyHedge        = attribute.Key("surecall.attempt.hedge")
	keyFallback     = attribute.Key("surecall.fallback.name")
	keyStopReason   = attribute.Key("surecall.retry.stop_reason")
	keyEvent        = attribute.Key("surecall.event.name")
	keyPolicy       = attribute.Key("surecall.policy.name")
	keyDelay        = attribute.Key("surecall.delay")
	keyBreakerFrom  = attribute.Key("surecall.breaker.from")
	keyBreakerTo    = attribute.Key("surecall.breaker.to")
	keyRepairKind   = attribute.Key("surecall.repair.kind")
	keyRepairCount  = attribute.Key("surecall.repair.count")
)

// From OpenTelemetry's semantic conventions, v1.41. They are spelled out here
// because the gen_ai ones have left the semconv packages since.
const (
	keyErrorType       = attribute.Key("error.type")
	keyGenAIOperation  = attribute.Key("gen_ai.operation.name")
	keyProvider        = attribute.Key("gen_ai.provider.name")
	keyModel           = attribute.Key("gen_ai.request.model")
	keyFinishReasons   = attribute.Key("gen_ai.response.finish_reasons")
	keyInputTokens     = attribute.Key("gen_ai.usage.input_tokens")
	keyOutputTokens    = attribute.Key("gen_ai.usage.output_tokens")
	keyReasoningTokens = attribute.Key("gen_ai.usage.reasoning.output_tokens")
	keyTokenType       = attribute.Key("gen_ai.token.type")

	genAIChat = "chat"
)

// attributes collects attributes and leaves out the empty ones.
type attributes []attribute.KeyValue

func (a attributes) text(key attribute.Key, value string) attributes {
	if value == "" {
		return a
	}
	return append(a, key.String(value))
}

func (a attributes) count(key attribute.Key, value int) attributes {
	if value <= 0 {
		return a
	}
	return append(a, key.Int(value))
}
