package httpclient

import (
	"cmp"
	"crypto/tls"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/surecall/surecall/report"
)

// Do sends req and returns a 2xx response, whose body the caller must close,
// or a classified error. A nil client means [http.DefaultClient].
//
// Any other status is a [*StatusError], with the response closed. A failure to
// get a response is the client's [*url.Error], less the URL's query and user.
// A request that can never be sent, such as one with an invalid header or to a
// server whose certificate is not trusted, has the class request.
func Do(client *http.Client, req *http.Request) (*http.Response, error) {
	resp, err := cmp.Or(client, http.DefaultClient).Do(req)
	if err != nil {
		if failed, ok := errors.AsType[*url.Error](err); ok {
			failed.URL = withoutSecrets(failed.URL)
			failed.Err = sendError(failed.Err)
			if req.URL != nil && failed.URL != withoutSecrets(req.URL.String()) {
				err = &redirectedError{err}
			}
		}
		return nil, err
	}
	if err := Classify(resp); err != nil {
		resp.Body.Close()
		return nil, err
	}
	return resp, nil
}

func withoutSecrets(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// sendError classifies a failure to get a response, and hides what it quotes.
func sendError(err error) error {
	said := err.Error()
	// net/http quotes the bytes of a reply or redirect that it cannot read.
	if strings.Contains(said, "transport connection broken") || strings.Contains(said, "Location header") {
		said, _, _ = strings.Cut(said, `"`)
		err = &redactedError{text: strings.TrimRight(said, ": "), err: err}
	}
	if isUnsendable(err, said) {
		return report.WithClass(err, report.Request)
	}
	return err
}

// isUnsendable reports whether err is the request's fault. net/http gives most
// of these errors no type, so only their text tells them apart.
func isUnsendable(err error, said string) bool {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok || errors.Is(err, http.ErrSchemeMismatch) {
		return true
	}
	for _, mark := range []string{"unsupported protocol scheme", "net/http: invalid ", "http: no Host in request", "http: ContentLength=", "stopped after 10 redirects"} {
		if strings.Contains(said, mark) {
			return true
		}
	}
	return false
}

// A redirectedError came after a redirect, so the first request did arrive,
// even if the next could not be sent.
type redirectedError struct{ error }

func (e *redirectedError) Unwrap() error        { return e.error }
func (e *redirectedError) OutcomeUnknown() bool { return true }

type redactedError struct {
	text string
	err  error
}

func (e *redactedError) Error() string { return e.text }
func (e *redactedError) Unwrap() error { return e.err }
