package idempotency

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/surecall/surecall/report"
)

// IsUnknown reports whether a call that was given ctx and failed with err may
// have taken effect without saying so. That is the case if ctx ended before an
// answer came, if err is a timeout or cancellation of any kind, or if a
// connection broke once it was made.
//
// It is not the case if the call never connected, if err has a class that shows
// an answer (such as request, rate_limited or parse), or for an error that shows
// none of this. An error settles the matter with a method OutcomeUnknown() bool,
// or by wrapping [ErrUnknownOutcome].
func IsUnknown(ctx context.Context, err error) bool {
	if err == nil {
		return false
	}
	// A client that reads the deadline for itself can fail before the timer fires.
	until, bounded := ctx.Deadline()
	ended := ctx.Err() != nil || bounded && !time.Now().Before(until)
	v := judge(err)
	return v == unheard || v != answered && ended
}

// A verdict is what an error shows of the call, from the most reassuring up.
type verdict int

const (
	answered verdict = iota
	unsent
	silent
	unheard
)

var broken = []error{
	context.Canceled, io.EOF, io.ErrUnexpectedEOF, io.ErrClosedPipe, net.ErrClosed,
	syscall.ECONNRESET, syscall.ECONNABORTED, syscall.EPIPE,
}

// judge walks the tree itself, because an outer error overrules the ones that
// it wraps (a dial's timeout, a parser's EOF) but not the ones joined to it.
func judge(err error) verdict {
	switch e := err.(type) {
	case nil:
		return silent
	case interface{ OutcomeUnknown() bool }:
		if e.OutcomeUnknown() {
			return unheard
		}
		return answered
	case interface{ FailureClass() report.Class }:
		switch e.FailureClass() {
		case report.Timeout, report.Canceled:
			return unheard
		case report.Provider, "":
		default:
			// The class of a chain of calls is that of the last alone.
			if _, several := err.(interface{ Unwrap() []error }); !several && !errors.Is(err, ErrUnknownOutcome) {
				return answered
			}
		}
	case *net.DNSError, *tls.CertificateVerificationError, tls.RecordHeaderError:
		return unsent
	case *net.OpError:
		if e.Op == "dial" || e.Op == "proxyconnect" {
			return unsent
		}
		return unheard
	case *url.Error:
		// net/http has many unexported errors for a connection lost mid-request.
		if v := judge(e.Err); v != silent || e.Op == "parse" {
			return v
		}
		return unheard
	}
	return judgeCauses(err)
}

func judgeCauses(err error) verdict {
	if t, ok := err.(interface{ Timeout() bool }); ok && t.Timeout() || slices.Contains(broken, err) {
		return unheard
	}
	switch e := err.(type) {
	case interface{ Unwrap() error }:
		return judge(e.Unwrap())
	case interface{ Unwrap() []error }:
		worst := answered
		for _, cause := range e.Unwrap() {
			worst = max(worst, judge(cause))
		}
		return worst
	}
	// An HTTP/2 body that breaks off can be told only by its text.
	if text := err.Error(); strings.HasPrefix(text, "http2: ") || strings.HasPrefix(text, "stream error: ") {
		return unheard
	}
	return silent
}
