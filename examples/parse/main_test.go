package main

import (
	"strings"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestCommand(t *testing.T) {
	const dated = `{"merchant":"M","date":"03/04/2026","total":1,"currency":"EUR","items":[]}`
	long := strings.Repeat("x", 100)
	for _, tc := range []struct {
		name, args, stdin string
		status            int
		stdout, stderr    string // parts of them
	}{
		{"file", "testdata/receipt.txt", "", 0, `"total": 12.5,`, "repaired number_format      total\n"},
		{"standard input", "-type person -", "{name: Ana}", 0, `"name": "Ana"`, "repaired bare_key"},
		{"UTF-16", "-type number", "\xff\xfe4\x002\x00", 0, "42\n", ""},
		{"union", "-type action", `{"text":"<b>","type":"reply"}`, 0, `"text": "<b>"`, ""},
		{"format", "-type people -format", "", 0, `"age": integer or null`, ""},
		{"cut off", "-type person", `{"name": "Ana"`, 1, "", "truncated"},
		{"whole", "-type person -whole", `{"name": "Ana"`, 0, "Ana", "missing_bracket"},
		{"two readings", "", dated, 1, "", "ambiguous at date"},
		{"date order", "-dates day-first", dated, 0, "2026-04-03", "date_format"},
		{"decimal mark", "-type number -decimal comma", `"1,234"`, 0, "1.234", "number_format"},
		{
			"pointer under wide text", "-type person", "Sure:\r\n{\"name\": \"小林\",\t\"age\": \"old\"}\r\n", 1, "",
			"  {\"name\": \"小林\", \"age\": \"old\"}\n" + strings.Repeat(" ", 26) + "^\n",
		},
		{
			"pointer in a long line", "-type person", `{"name":"` + long + `","age":"` + "\x1b" + long + `"}`, 1, "",
			"  ..." + long[:28] + `","age":" ` + long[:34] + "...\n" + strings.Repeat(" ", 41) + "^\n",
		},
		{"too long", "", strings.Repeat(" ", maxReply+9), 1, "", "limit"},
		{"help", "-h", "", 0, "", "usage:"},
		{"unknown type", "-type cat", "", 2, "", "person | receipt"},
		{"unknown choice", "-decimal dash", "", 2, "", "want comma | point"},
		{"two files", "a b", "", 2, "", "usage:"},
		{"no such file", "testdata/absent", "", 2, "", "absent"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var stdout, stderr strings.Builder
			status := run(strings.Fields(tc.args), strings.NewReader(tc.stdin), &stdout, &stderr)
			if status != tc.status || !strings.Contains(stdout.String(), tc.stdout) || !strings.Contains(stderr.String(), tc.stderr) {
				t.Errorf("status %d, stdout %q, stderr %q\nwant %d, %q, %q", status, &stdout, &stderr, tc.status, tc.stdout, tc.stderr)
			}
			if status != 0 && stdout.Len() > 0 {
				t.Errorf("a failure printed the value %q", &stdout)
			}
		})
	}
}
