package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
)

// ClassOf returns the class that err declares, [Provider] if it declares none,
// and "" for nil. A bare [context.Canceled] is Provider too: only the caller's
// context can tell that the caller gave up.
func ClassOf(err error) Class {
	if err == nil {
		return ""
	}
	return classOf(err)
}

func classOf(err error) (class Class) {
	find(err, func(err error) bool {
		if e, ok := err.(interface{ FailureClass() Class }); ok {
			class = e.FailureClass()
		}
		return class != ""
	})
	return cmp.Or(class, Provider)
}

// DelayOf returns how long the provider asked its caller to wait, or zero.
func DelayOf(err error) (delay time.Duration) {
	find(err, func(err error) bool {
		e, ok := err.(interface{ RetryAfter() time.Duration })
		if ok {
			delay = max(e.RetryAfter(), 0)
		}
		return ok
	})
	return delay
}

// IsPermanent reports whether err declares that a retry cannot help.
func IsPermanent(err error) (permanent bool) {
	find(err, func(err error) bool {
		e, ok := err.(interface{ Permanent() bool })
		permanent = ok && e.Permanent()
		return ok
	})
	return permanent
}

// RawReplyOf returns the reply that err holds, or "".
func RawReplyOf(err error) (reply string) {
	find(err, func(err error) bool {
		if e, ok := err.(interface{ RawReply() string }); ok {
			reply = e.RawReply()
		}
		return reply != ""
	})
	return reply
}

// find walks err's tree as errors.As does, until found returns true. Unlike
// errors.AsType, it lets the compiler cache each type assertion.
func find(err error, found func(error) bool) bool {
	for err != nil && !found(err) {
		switch e := err.(type) {
		case interface{ Unwrap() error }:
			err = e.Unwrap()
		case interface{ Unwrap() []error }:
			return slices.ContainsFunc(e.Unwrap(), func(err error) bool { return find(err, found) })
		default:
			return false
		}
	}
	return err != nil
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
	// net/http quotes the URL in its errors, whole or not, and a raw query may hold spaces.
	quotedQuery = regexp.MustCompile(`((?:"[a-zA-Z][\w+.-]*://|\b(?:Get|Head|Post|Put|Patch|Delete|Options|parse) ")[^"?#]*)[?#](?:[^"\\]|\\.)*"`)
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
	if !strings.ContainsAny(text, "?#@") {
		return text
	}
	text = quotedQuery.ReplaceAllString(text, `$1"`)
	text = bareQuery.ReplaceAllString(text, "$1")
	return credentials.ReplaceAllString(text, "://")
}
