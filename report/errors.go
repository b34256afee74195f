package report

import (
	"errors"
	"regexp"
	"strings"
	"time"
)

type (
	classified interface {
		error
		FailureClass() Class
	}
	delayed interface {
		error
		RetryAfter() time.Duration
	}
	permanent interface {
		error
		Permanent() bool
	}
	replied interface {
		error
		RawReply() string
	}
)

// ClassOf returns the class that err declares, [Provider] if it declares none,
// and "" for nil. A bare [context.Canceled] is Provider too: only the caller's
// context can tell that the caller gave up.
func ClassOf(err error) Class {
	if err == nil {
		return ""
	}
	if e, ok := errors.AsType[classified](err); ok {
		if class := e.FailureClass(); class != "" {
			return class
		}
	}
	return Provider
}

// DelayOf returns how long the provider asked its caller to wait, or zero.
func DelayOf(err error) time.Duration {
	if e, ok := errors.AsType[delayed](err); ok {
		return max(e.RetryAfter(), 0)
	}
	return 0
}

// IsPermanent reports whether err declares that a retry cannot help.
func IsPermanent(err error) bool {
	e, ok := errors.AsType[permanent](err)
	return ok && e.Permanent()
}

// RawReplyOf returns the reply that err holds, or "".
func RawReplyOf(err error) string {
	if e, ok := errors.AsType[replied](err); ok {
		return e.RawReply()
	}
	return ""
}

// WithClass returns an error that wraps err and has the given class.
// It returns nil for nil.
func WithClass(err error, class Class) error {
	if err == nil {
		return nil
	}
	return &classError{err, class}
}

type classError struct {
	error
	class Class
}

func (e *classError) Unwrap() error       { return e.error }
func (e *classError) FailureClass() Class { return e.class }

var (
	// net/http quotes the URL in its errors, and a raw query may hold spaces.
	quotedQuery = regexp.MustCompile(`("[a-zA-Z][\w+.-]*://[^"?#]*)[?#](?:[^"\\]|\\.)*"`)
	bareQuery   = regexp.MustCompile(`(://[^\s"?#]*)[?#][^\s"]+`)
	credentials = regexp.MustCompile(`://[^\s"/]*@`)
)

// ErrorText returns err's message without the credentials, query and fragment
// of any URL in it, or "" for nil. Reports and events print errors this way.
func ErrorText(err error) string {
	if err == nil {
		return ""
	}
	text := err.Error()
	if !strings.Contains(text, "://") {
		return text
	}
	text = quotedQuery.ReplaceAllString(text, `$1"`)
	text = bareQuery.ReplaceAllString(text, "$1")
	return credentials.ReplaceAllString(text, "://")
}
