package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/eval"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestTheCommandWritesItsResults(t *testing.T) {
	out := t.TempDir()
	if err := run("cases", out); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"junit.xml", "report.html"} {
		if _, err := os.Stat(filepath.Join(out, name)); err != nil {
			t.Error(err)
		}
	}
	result, err := eval.ReadResult(filepath.Join(out, "results.json"))
	if err != nil {
		t.Fatal(err)
	}
	careful, hasty := result.Models[0], result.Models[1]
	if careful.Statuses[eval.Passed] < 25 || hasty.WrongValues == 0 {
		t.Errorf("got\n%s", result)
	}
	for _, class := range []report.Class{report.Provider, report.Parse, report.Validation, report.Review, report.Semantic, report.Refusal} {
		if hasty.Classes[class] == 0 {
			t.Errorf("no case ends in %s", class)
		}
	}
}

func TestReceiptsReplayWithTheProvidersGone(t *testing.T) {
	suite := receiptSuite("cases")
	models, stop, err := startProviders(suite)
	if err != nil {
		t.Fatal(err)
	}
	suite.Models, suite.Recordings, suite.Record = models, t.TempDir(), eval.RecordAll
	live, err := suite.Evaluate(t.Context())
	if stop(); err != nil {
		t.Fatal(err)
	}
	suite.Record = eval.RecordNone
	for i, replayed := range suite.Run(t).Models {
		if diff := cmp.Diff(live.Models[i].Classes, replayed.Classes); diff != "" {
			t.Error(diff)
		}
	}
}
