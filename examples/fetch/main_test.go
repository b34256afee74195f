package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func command(t *testing.T, args ...string) (code int, stdout, stderr string) {
	var out, log strings.Builder
	code = run(t.Context(), args, &out, &log)
	return code, out.String(), log.String()
}

func TestDemo(t *testing.T) {
	code, stdout, stderr := command(t)
	timeline := regexp.MustCompile(`(?s)scripted.*#1 failed.*\[rate_limited\].*#2 failed.*\[provider\].*unexpected EOF` +
		`.*#3 failed.*\[validation\].*rates\[1\]\.rate.*#4 fallback mirror succeeded`)
	if code != 0 || !timeline.MatchString(stderr) {
		t.Errorf("exit status %d with\n%s", code, stderr)
	}
	var got, want any
	if err := json.Unmarshal([]byte(stdout), &got); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(demoRates, &want); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("document (-want +got):\n%s", diff)
	}
}

func TestOwnURLAndSchema(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/good":
			fmt.Fprint(w, "\ufeff9007199254740993\r\n")
		case "/utf16":
			fmt.Fprint(w, "\xff\xfe7\x00")
		case "/wrong":
			fmt.Fprint(w, `"seven"`)
		case "/html":
			fmt.Fprint(w, "<html>")
		case "/empty":
		case "/long":
			fmt.Fprint(w, strings.Repeat(" ", maxBytes)+"7")
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	schema, bad := filepath.Join(t.TempDir(), "schema.json"), filepath.Join(t.TempDir(), "bad.json")
	for path, text := range map[string]string{schema: "\ufeff{\"type\": \"integer\"}\r\n", bad: `{"type": 5}`} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	expand := strings.NewReplacer("URL", server.URL, "SCHEMA", schema, "BAD", bad)

	for _, c := range []struct {
		args           string
		code           int
		stdout, stderr string
	}{
		{"-schema SCHEMA -url URL/good", 0, "9007199254740993\n", "1 attempt"},
		{"-schema SCHEMA -url URL/utf16", 0, "7\n", "1 attempt"},
		{"-schema SCHEMA -url URL/wrong -fallback URL/utf16", 0, "7\n", "#4 fallback mirror succeeded"},
		{"-schema SCHEMA -url URL/wrong", 1, "", "3 attempt(s) [validation]"},
		{"-schema SCHEMA -url URL/html -retries 0", 1, "", "1 attempt(s) [parse]"},
		{"-schema SCHEMA -url URL/empty -retries 0", 1, "", "[parse]"},
		{"-schema SCHEMA -url URL/long", 1, "", "longer than 16 MiB"},
		{"-schema SCHEMA -url URL/gone?key=hidden", 1, "", "1 attempt(s) [request]"},
		{"-schema BAD -url URL/good", 2, "", "type"},
		{"-schema SCHEMA.absent -url URL/good", 2, "", "schema.json.absent"},
		{"-schema SCHEMA -url URL/good -retries -1", 2, "", "negative"},
		{"-schema SCHEMA -url rates.json", 2, "", "http://"},
		{"-schema SCHEMA -url=", 2, "", "-url is empty"},
		{"-url URL/good", 2, "", "needs -schema"},
		{"-fallback URL/good", 2, "", "needs -url"},
		{"URL/good", 2, "", "with -url"},
		{"-nonsense", 2, "", "-schema file"},
		{"-h", 0, "", "-schema file"},
	} {
		args := strings.Fields(c.args)
		for i := range args {
			args[i] = expand.Replace(args[i])
		}
		code, stdout, stderr := command(t, args...)
		if code != c.code || stdout != c.stdout || !strings.Contains(stderr, c.stderr) || strings.Contains(stderr, "hidden") {
			t.Errorf("%s: exit status %d, output %q and\n%s", c.args, code, stdout, stderr)
		}
	}
}
