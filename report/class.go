package report

// Class is a kind of failure. It decides, by default, whether a failure is
// retried, counts against a circuit breaker and goes to a fallback.
type Class string

// The failure classes. A class of your own has the defaults of [Provider].
const (
	Provider    Class = "provider"     // the network, a 5xx status, any unclassified error
	RateLimited Class = "rate_limited" // the service said to slow down
	Timeout     Class = "timeout"      // one of this library's deadlines passed
	Request     Class = "request"      // refused as sent: bad key, too long, no credit
	Parse       Class = "parse"        // the reply maps to no value
	Validation  Class = "validation"   // a named validator failed
	Semantic    Class = "semantic"     // evidence contradicts the value
	Unverified  Class = "unverified"   // evidence could not be checked
	Review      Class = "review"       // a flagged value stopped a pipeline
	Refusal     Class = "refusal"      // the model declined
	CircuitOpen Class = "circuit_open" // a circuit breaker said no
	Rejected    Class = "rejected"     // a limit said no
	Canceled    Class = "canceled"     // the caller gave up
)

// Classes lists the classes that this package defines.
func Classes() []Class {
	return []Class{
		Provider, RateLimited, Timeout, Request, Parse, Validation, Semantic,
		Unverified, Review, Refusal, CircuitOpen, Rejected, Canceled,
	}
}

// Retryable reports whether, by default, the call is made again after a
// failure of this class.
func (c Class) Retryable() bool {
	switch c {
	case Request, Semantic, CircuitOpen, Rejected:
		return false
	default:
		return c.FallsBack()
	}
}

// CountsAgainstBreaker reports whether, by default, a circuit breaker takes a
// failure of this class as a sign that the service is unwell.
func (c Class) CountsAgainstBreaker() bool { return c.Retryable() }

// FallsBack reports whether, by default, a fallback is tried after a failure
// of this class.
func (c Class) FallsBack() bool {
	switch c {
	case "", Unverified, Review, Refusal, Canceled:
		return false
	default:
		return true
	}
}
