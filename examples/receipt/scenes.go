package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/surecall/surecall/adapters/openai"
	"github.com/surecall/surecall/examples/receipt/receipt"
	"github.com/surecall/surecall/internal/fakeprovider"
)

const (
	cafe = `CORNER CAFE
2027-01-02
2 X LATTE   $4.25
1 X BAGEL   $3.00
TAX         $1.00
TOTAL      $12.50`

	right = `{"merchant": "Corner Cafe", "date": "2027-01-02", "currency": "USD", "items": [` +
		`{"name": "Latte", "quantity": 2, "price": 4.25}, {"name": "Bagel", "quantity": 1, "price": 3}], "tax": 1, "total": 12.5}`

	sloppy = "Here is the receipt:\n```json\n" + `{
  merchant: 'Corner Cafe', "date": "2027-01-02", "Currency": "USD",
  "items": [{"name": "Latte", "quantity": "2", "price": "$4.25"}, {"name": "Bagel", "quantity": 1, "price": 3},],
  "tax": 1, // printed above the total
  "total": "$12.50"
}` + "\n```"
)

// A scene is a receipt, and what two providers will reply about it.
type scene struct {
	title           string
	printed         string
	primary, backup script
}

type script []fakeprovider.Step

func scenes() []scene {
	say := fakeprovider.Say
	with := func(old, new string) fakeprovider.Step { return say(strings.Replace(right, old, new, 1)) }
	down := fakeprovider.Fail(http.StatusServiceUnavailable, "overloaded")
	return []scene{
		{"A sloppy reply is repaired, with no second call", cafe, script{say(sloppy)}, nil},
		{"An unreadable reply is shown to the model, which writes it again", cafe, script{with("12.5", `"about 12"`), say(right)}, nil},
		{"A rate limit is waited out", cafe, script{fakeprovider.RateLimit(150 * time.Millisecond), say(right)}, nil},
		{"An assertion fails, so the model is asked afresh", cafe, script{with(`"quantity": 2`, `"quantity": 0`), say(right)}, nil},
		{"The provider is down, so the fallback answers", cafe, script{down, down, down}, script{say(right)}},
		{
			"A tip keeps the items from adding up, so the value is flagged for review",
			strings.Replace(cafe, "TOTAL      $12.50", "TIP         $2.00\nTOTAL      $14.50", 1), script{with("12.5", "14.5")}, nil,
		},
		{
			"A wrong total is well typed and adds up, but evidence catches it",
			cafe, script{with(`"tax": 1, "total": 12.5`, `"tax": 7, "total": 18.5`)}, script{say(right)},
		},
		{
			"The image is no receipt, so the model declines and nothing is retried",
			"LOST CAT\nGREY, VERY SHY", script{say(`{"cannot_answer": "This is a poster about a lost cat."}`)}, script{say(right)},
		},
	}
}

func scanOf(text string) receipt.Scan { return receipt.Scan{Photo: receipt.Draw(text), Text: text} }

func playScenes(ctx context.Context, out io.Writer) error {
	fmt.Fprintln(out, "Each receipt goes as a PNG, over HTTP, to an embedded provider.")
	fmt.Fprintln(out, "Its replies and token counts are SCRIPTED: no model runs. Use -h to see how to call a real one.")
	for i, s := range scenes() {
		fmt.Fprintf(out, "\n%d. %s\n", i+1, s.title)
		if err := s.play(ctx, out); err != nil {
			return err
		}
	}
	return nil
}

func (s scene) play(ctx context.Context, out io.Writer) error {
	var clients [2]*openai.Client
	for i, steps := range []script{s.primary, s.backup} {
		server := fakeprovider.Script(steps...)
		defer server.Close()
		client, err := openai.New(openai.Config{BaseURL: server.URL, Model: "scripted"})
		if err != nil {
			return err
		}
		clients[i] = client
	}
	exec := receipt.Pipeline(clients[0]).WithFallback("backup", receipt.Extract().On(clients[1])).MustBuild()
	res, err := exec.Run(ctx, scanOf(s.printed))
	show(out, res, err)
	return ctx.Err()
}
