package main

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/surecall/surecall/internal/fakeprovider"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func runWith(t *testing.T, env map[string]string, args ...string) (string, error) {
	var out strings.Builder
	err := run(t.Context(), args, func(name string) string { return env[name] }, &out)
	return out.String(), err
}

func TestScenes(t *testing.T) {
	out, err := runWith(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	sections := strings.Split(out, "\n\n")
	if !strings.Contains(sections[0], "SCRIPTED") {
		t.Errorf("the replies are not labelled as scripted:\n%s", sections[0])
	}
	notable := regexp.MustCompile(`\[[a-z_]+\]|repair|fallback backup|"total":[\d.]+`)
	var got []string
	for _, section := range sections[1:] {
		_, body, _ := strings.Cut(section, "\n")
		got = append(got, strings.Join(notable.FindAllString(body, -1), " "))
	}
	want := []string{
		`repair "total":12.5`,
		`[parse] "total":12.5`,
		`[rate_limited] "total":12.5`,
		`[validation] "total":12.5`,
		`[provider] [provider] [provider] fallback backup "total":12.5`,
		`[review] "total":14.5`,
		`[semantic] fallback backup "total":12.5`,
		`[refusal] [refusal]`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s\n%s", diff, out)
	}
}

func TestOwnEndpointAndImage(t *testing.T) {
	photo := scanOf("MINE").Photo.Data
	dir := t.TempDir()
	for name, data := range map[string]string{"a.png": string(photo), "a.pdf": "%PDF-1.7", "other.txt": "TOTAL 9,99\r\n", "utf16.txt": "\xff\xfe1\x002\x00.\x005\x00"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	for _, tt := range []struct {
		args       string
		sent, said string
		fails      bool
	}{
		{"", "data:image/png", `"total":12.5`, false},
		{"-image a.png", base64.StdEncoding.EncodeToString(photo), "not checked against evidence", false},
		{"-image a.pdf -mode json_schema", `"filename":"a.pdf"`, `"total":12.5`, false},
		{"-image https://example.com/a.png", `"url":"https://example.com/a.png"`, `"total":12.5`, false},
		{"-image a.png -text utf16.txt", "data:image/png", `"total":12.5`, false},
		{"-image https://example.com/a.PDF?v=1", `"type":"file"`, `"total":12.5`, false},
		{"-image a.png -text other.txt -fallback-model second", `"model":"second"`, "no value [semantic]", true},
	} {
		server := fakeprovider.Script(fakeprovider.Say(right), fakeprovider.Say(right))
		defer server.Close()
		env := map[string]string{"SURECALL_BASE_URL": server.URL, "SURECALL_API_KEY": "key"}
		out, err := runWith(t, env, strings.Fields("-model m "+tt.args)...)
		if (err != nil) != tt.fails || !strings.Contains(out, tt.said) || strings.Contains(out, "SCRIPTED") {
			t.Fatalf("%s: got %v and:\n%s", tt.args, err, out)
		}
		last := server.Requests()[len(server.Requests())-1]
		if !strings.Contains(string(last.Body), tt.sent) || last.HTTP.Header.Get("Authorization") != "Bearer key" {
			t.Errorf("%s: sent %s", tt.args, last.Body)
		}
	}
}

func TestMisuse(t *testing.T) {
	server := fakeprovider.Script()
	defer server.Close()
	for args, want := range map[string]string{
		"-image a.png":            "-base-url",
		"a.png":                   "-image",
		"-base-url " + server.URL: "Model is required",
		"-model m -image absent.png -base-url " + server.URL: "absent.png",
	} {
		if _, err := runWith(t, nil, strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}
