package llm

import "github.com/surecall/surecall/report"

// RefusalError says that the model declined to answer, or that the provider's
// filter stopped the reply.
type RefusalError struct {
	// Reason is in the model's words, so Error does not print it. It may be empty.
	Reason string `json:"-"`
}

func (*RefusalError) Error() string { return "the model declined to answer" }

// FailureClass returns [report.Refusal].
func (*RefusalError) FailureClass() report.Class { return report.Refusal }

// callError is any failure after a request was sent. Its class, delay and
// permanence are those of its cause.
type callError struct {
	function string
	cause    error
	*exchange
}

// exchange is behind a pointer so that %#v does not print the reply.
type exchange struct {
	reply    string
	question uint64 // see Function.identify
	pressed  bool   // the model had been given feedback on facts
}

func (e *callError) Error() string    { return "llm: " + e.function + ": " + e.cause.Error() }
func (e *callError) Unwrap() error    { return e.cause }
func (e *callError) RawReply() string { return e.reply }
