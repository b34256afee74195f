package report_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/report"
)

var errBoom = errors.New("boom")

func same[V any](t *testing.T, what string, got, want V) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestClassDefaults(t *testing.T) {
	got := map[report.Class]string{}
	for _, c := range append(report.Classes(), "own") {
		got[c] = fmt.Sprint(c.Retryable(), c.CountsAgainstBreaker(), c.FallsBack())
	}
	const all, fallbackOnly, none = "true true true", "false false true", "false false false"
	same(t, "retried, counts, falls back", got, map[report.Class]string{
		"provider": all, "rate_limited": all, "timeout": all, "parse": all, "validation": all, "own": all,
		"request": fallbackOnly, "semantic": fallbackOnly, "circuit_open": fallbackOnly, "rejected": fallbackOnly,
		"unverified": none, "review": none, "refusal": none, "canceled": none,
	})
}

type declaringError struct {
	Class report.Class
	Delay time.Duration
	Final bool
	Raw   string
	inner error
}

func (e declaringError) Error() string              { return "declared" }
func (e declaringError) Unwrap() error              { return e.inner }
func (e declaringError) FailureClass() report.Class { return e.Class }
func (e declaringError) RetryAfter() time.Duration  { return e.Delay }
func (e declaringError) Permanent() bool            { return e.Final }
func (e declaringError) RawReply() string           { return e.Raw }

func TestErrorsDeclareFacts(t *testing.T) {
	declared := declaringError{report.Parse, time.Second, true, "raw", nil}
	for _, tc := range []struct {
		err  error
		want string
	}{
		{nil, " 0s false "},
		{report.WithClass(nil, report.Parse), " 0s false "},
		{context.Canceled, "provider 0s false "},
		{fmt.Errorf("x: %w", errors.Join(errBoom, declared)), "parse 1s true raw"},
		{report.WithClass(declared, report.Request), "request 1s true raw"},
		{declaringError{Delay: -1, inner: declared}, "parse 0s false raw"},
	} {
		got := fmt.Sprintf("%s %v %t %s", report.ClassOf(tc.err), report.DelayOf(tc.err), report.IsPermanent(tc.err), report.RawReplyOf(tc.err))
		same(t, fmt.Sprint(tc.err), got, tc.want)
	}
}

func TestErrorTextDropsSecretsFromURLs(t *testing.T) {
	for want, err := range map[string]error{
		`Get "https://api.test/v1": boom`:     &url.Error{Op: "Get", URL: `https://me:secret@api.test/v1?key=secret&q=a "b" c`, Err: errBoom},
		`fetch http://a.test/x failed, why?`:  errors.New("fetch http://a.test/x?key=secret failed, why?"),
		`see redis://a.test and ws://b.test/`: errors.New("see redis://:secret@a.test and ws://b.test/#token=secret"),
		`Get "/v1": boom`:                     &url.Error{Op: "Get", URL: "/v1?key=secret", Err: errBoom},
		``:                                    nil,
	} {
		same(t, "text", report.ErrorText(err), want)
	}
}
