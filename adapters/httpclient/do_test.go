package httpclient_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/adapters/httpclient"
	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/report"
)

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func newRequest(t *testing.T, method, address string, body io.Reader) *http.Request {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, address, body)
	if err != nil {
		t.Fatal(err)
	}
	return req
}

// readBody reads and closes the body.
func readBody(t *testing.T, resp *http.Response) string {
	t.Helper()
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Errorf("reading the body: %v", err)
	}
	return string(body)
}

func TestClassifyLeavesASuccessAlone(t *testing.T) {
	body := strings.NewReader(`{"error":"x"}`)
	if err := httpclient.Classify(&http.Response{StatusCode: http.StatusPartialContent, Body: io.NopCloser(body)}); err != nil || body.Len() != int(body.Size()) {
		t.Errorf("error %v, %d bytes left", err, body.Len())
	}
	if err := httpclient.Classify(&http.Response{StatusCode: http.StatusInternalServerError}); report.ClassOf(err) != report.Provider {
		t.Errorf("without a body: %v", err)
	}
}

func TestClassifyReadsLittleAndPutsItBack(t *testing.T) {
	text := strings.Repeat("0123456789", 1<<17)
	body := strings.NewReader(text)
	resp := &http.Response{StatusCode: http.StatusInternalServerError, Body: io.NopCloser(body)}
	e, _ := errors.AsType[*httpclient.StatusError](httpclient.Classify(resp))
	if read := len(text) - body.Len(); read != 256<<10 || len(e.Body) != read {
		t.Errorf("read %d bytes and kept %d", read, len(e.Body))
	}
	if readBody(t, resp) != text {
		t.Error("the body changed")
	}
}

func TestClassifyKeepsAReadError(t *testing.T) {
	body := io.MultiReader(strings.NewReader(coded("insufficient_quota")), iotest.ErrReader(io.ErrUnexpectedEOF))
	resp := &http.Response{StatusCode: http.StatusTooManyRequests, Body: io.NopCloser(body)}
	class := report.ClassOf(httpclient.Classify(resp))
	if _, err := io.ReadAll(resp.Body); class != report.Request || err != io.ErrUnexpectedEOF {
		t.Errorf("class %q, read error %v", class, err)
	}
}

func TestClassifyDoesNotWaitForAStalledBody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := io.Pipe()
		go func() {
			fmt.Fprint(w, "early ")
			time.Sleep(time.Hour)
			fmt.Fprint(w, "late")
			w.Close()
		}()
		resp, start := &http.Response{StatusCode: http.StatusServiceUnavailable, Body: r}, time.Now()
		if err := httpclient.Classify(resp); err == nil || time.Since(start) != 2*time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
		if got := readBody(t, resp); got != "early late" {
			t.Errorf("body %q", got)
		}
	})
}

func TestDo(t *testing.T) {
	raw := func(w http.ResponseWriter, reply string) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprint(conn, reply)
		conn.Close()
	}
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/busy":
			http.Error(w, secret, http.StatusTooManyRequests)
		case "/drop":
			raw(w, "")
		case "/echo":
			raw(w, secret+"\r\n\r\n")
		case "/lost":
			raw(w, "HTTP/1.1 302 Found\r\nLocation: /%zz?key="+secret+"\r\n\r\n")
		case "/loop":
			http.Redirect(w, r, "/loop?key="+secret, http.StatusFound)
		default:
			fmt.Fprint(w, "fine")
		}
	})
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()

	resp, err := httpclient.Do(nil, newRequest(t, "GET", server.URL, nil))
	if err != nil || readBody(t, resp) != "fine" {
		t.Fatalf("success: %v", err)
	}
	withUser := strings.Replace(server.URL, "//", "//"+secret+"@", 1)
	for address, want := range map[string]report.Class{
		server.URL + "/busy": report.RateLimited,
		withUser + "/drop":   report.Provider,
		server.URL + "/echo": report.Provider,
		server.URL + "/lost": report.Provider,
		server.URL + "/loop": report.Request,
		untrusted.URL:        report.Request,
		"nothing:///":        report.Request,
	} {
		_, err := httpclient.Do(server.Client(), newRequest(t, "GET", address+"?key="+secret, nil)) //nolint:bodyclose // there is no response
		if report.ClassOf(err) != want || strings.Contains(err.Error(), secret) {
			t.Errorf("%s: %q of class %q, want class %q and no key", address, err, report.ClassOf(err), want)
		}
		if _, ok := errors.AsType[*url.Error](err); ok == (want == report.RateLimited) {
			t.Errorf("%s: error is a %T", address, err)
		}
	}
}

func TestAFailureAfterARedirectIsAnUnknownOutcome(t *testing.T) {
	gone := httptest.NewServer(nil)
	server := httptest.NewServer(http.RedirectHandler(gone.URL, http.StatusSeeOther))
	defer server.Close()
	gone.Close()
	for address, unknown := range map[string]bool{server.URL: true, gone.URL: false} {
		req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, address+"/pay?id=1", nil)
		_, err := httpclient.Do(server.Client(), req) //nolint:bodyclose // there is no response
		if _, ok := errors.AsType[*url.Error](err); !ok || idempotency.IsUnknown(t.Context(), err) != unknown {
			t.Errorf("got %v; want unknown = %v", err, unknown)
		}
	}
}
