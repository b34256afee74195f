// Command policies shows one package publishing policies and two using them with
// different types. The services behind them are stand-ins.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/surecall/surecall/examples/policies/billing"
	"github.com/surecall/surecall/examples/policies/platform"
	"github.com/surecall/surecall/examples/policies/search"
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	suggestions, searchErr := search.Suggestions(func(_ context.Context, query string) ([]string, error) {
		return []string{query + " beans", query + " grinder"}, nil
	})
	prices, billingErr := billing.Prices(func(context.Context, int) (platform.Money, error) {
		return platform.Money{Cents: 4_500_000, Currency: "EUR"}, nil
	})
	if err := errors.Join(searchErr, billingErr); err != nil {
		return err
	}
	found, searchErr := suggestions.Run(ctx, "coffee")
	price, billingErr := prices.Run(ctx, 7)
	fmt.Fprintf(out, "%v\n%q\n%v\n\n%v\n%v\n%v\n", suggestions, found.Value, found.Report, prices, price.Value, price.Report)
	return errors.Join(searchErr, billingErr)
}
