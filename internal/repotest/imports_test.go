package repotest_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	module = "github.com/surecall/surecall/"
	root   = "../.."
)

type pkg struct {
	ImportPath, Name, Dir     string
	Deps                      []string
	TestGoFiles, XTestGoFiles []string
}

func (p pkg) under(folders ...string) bool {
	return slices.ContainsFunc(folders, func(f string) bool { return strings.HasPrefix(p.ImportPath+"/", module+f+"/") })
}

var listing = sync.OnceValues(exec.Command("go", "list", "-json", module+"...").Output)

func packages(t *testing.T) (all []pkg) {
	t.Helper()
	out, err := listing()
	if err != nil {
		t.Fatal(err)
	}
	for d := json.NewDecoder(bytes.NewReader(out)); d.More(); {
		var p pkg
		if err := d.Decode(&p); err != nil {
			t.Fatal(err)
		}
		all = append(all, p)
	}
	if len(all) < 10 {
		t.Fatalf("found only %d packages", len(all))
	}
	return all
}

func TestCoreLinksOnlyTheStandardLibraryAndX(t *testing.T) {
	for _, p := range packages(t) {
		if p.under("adapters", "structured/eval", "examples") {
			continue
		}
		for _, dep := range p.Deps {
			host, _, _ := strings.Cut(dep, "/")
			if strings.Contains(host, ".") && !strings.HasPrefix(dep, module) && !strings.HasPrefix(dep, "golang.org/x/") {
				t.Errorf("%s links %s", p.ImportPath, dep)
			}
		}
	}
}

func TestConcernsDoNotKnowTheBuilder(t *testing.T) {
	for _, p := range packages(t) {
		if !p.under("adapters", "structured/eval", "examples") && slices.Contains(p.Deps, module+"builder") {
			t.Errorf("%s imports builder", p.ImportPath)
		}
		if p.under("report") && slices.ContainsFunc(p.Deps, func(dep string) bool { return strings.HasPrefix(dep, module) }) {
			t.Errorf("report imports a package of ours")
		}
	}
}

func TestPackagesHaveLeakChecksAndExamples(t *testing.T) {
	for _, p := range packages(t) {
		var tests string
		for _, name := range slices.Concat(p.TestGoFiles, p.XTestGoFiles) {
			tests += read(t, filepath.Join(p.Dir, name))
		}
		if tests != "" && !strings.Contains(tests, "goleak.") {
			t.Errorf("%s has no goroutine leak check", p.ImportPath)
		}
		public := !p.under("examples") && !strings.Contains(p.ImportPath, "/internal/")
		if public && !strings.Contains(tests, "\nfunc Example") {
			t.Errorf("%s has no Example", p.ImportPath)
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
