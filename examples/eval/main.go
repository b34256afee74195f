// Command eval tries the receipt pipeline on saved cases against two scripted
// providers, and writes the results to the folder that EVAL_OUT names.
//
// Run it from the repository's root. No model is involved: a model wrote the
// cases, their labels and the replies in script.yaml, and receipt.Draw printed
// the receipts.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/surecall/surecall/examples/receipt/receipt"
	"github.com/surecall/surecall/structured/eval"
	"github.com/surecall/surecall/validate"
)

// validators are those that the case files name under assert and check.
var validators = []validate.Validator[receipt.Receipt]{
	validate.New("iso_date", func(r receipt.Receipt) bool {
		_, err := time.Parse(time.DateOnly, r.Date)
		return err == nil
	}, "the date is not YYYY-MM-DD"),
	validate.Named("iso_currency",
		validate.Field("currency", func(r receipt.Receipt) string { return r.Currency }, validate.Pattern(`^[A-Z]{3}$`))),
}

func receiptSuite(dir string) eval.Suite[receipt.Scan, receipt.Receipt] {
	return eval.Suite[receipt.Scan, receipt.Receipt]{
		Function:   receipt.Extract(),
		Pipeline:   receipt.Pipeline,
		Dir:        dir,
		Validators: validators,
	}
}

func main() {
	dir := flag.String("cases", filepath.Join("examples", "eval", "cases"), "the folder of case files")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*dir, cmp.Or(os.Getenv("EVAL_OUT"), "eval-out")); err != nil {
		log.Fatal(err)
	}
}

func run(dir, out string) error {
	suite := receiptSuite(dir)
	models, stop, err := startProviders(suite)
	if err != nil {
		return err
	}
	defer stop()
	suite.Models, suite.Progress, suite.Out = models, os.Stdout, out

	fmt.Print("Both providers are scripted: these figures measure no real model.\n\n")
	result, err := suite.Evaluate(context.Background())
	if err != nil {
		return err
	}
	fmt.Printf("\n%s\nWrote report.html, junit.xml and results.json to %s\n", result, out)
	if !result.Passed() {
		return fmt.Errorf("%s failed a case", models[0].Name)
	}
	return nil
}
