package llm_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/surecall/surecall/adapters/openai"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/internal/fakeprovider"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/validate"
)

type Ticket struct {
	Summary  string `json:"summary" desc:"one line"`
	Category string `json:"category" enum:"billing,technical,other"`
	Priority int    `json:"priority"`
}

type Email struct {
	Body        string
	Screenshots []llm.Media
}

var triage = llm.Must(llm.New[Ticket, Email]("triage", "Triage this email.\n{{outputFormat}}\n{{.Body}}"))

// scripted returns a client of a loopback server that gives these replies.
func scripted(replies ...string) (client llm.Client, stop func()) {
	var steps []fakeprovider.Step
	for _, reply := range replies {
		steps = append(steps, fakeprovider.Say(reply))
	}
	server := fakeprovider.Script(steps...)
	client, err := openai.New(openai.Config{BaseURL: server.URL, Model: "scripted"})
	if err != nil {
		log.Fatal(err)
	}
	return client, server.Close
}

func ExampleNew() {
	ctx := context.Background()
	client, stop := scripted(`Sure! {summary: "Charged twice", category: "Billing", priority: "2"}`)
	defer stop()
	local := client

	triage, err := llm.New[Ticket, Email]("triage", `
{{role "system"}}
You triage support email.
{{outputFormat}}
{{role "user"}}
{{.Body}}{{range .Screenshots}}{{image .}}{{end}}`,
		parse.Assert(validate.Field("priority", func(t Ticket) int { return t.Priority }, validate.Range(1, 3))),
	)
	if err != nil {
		log.Fatal(err)
	}
	exec := builder.New[Ticket](triage.On(client)).
		WithRetries(2).
		WithFallback("local", triage.On(local)).
		MustBuild()

	res, err := exec.Run(ctx, Email{Body: "You charged me twice."})
	fmt.Println(res.Value, res.Report.Usage().OutputTokens, err)
	// Output: {Charged twice billing 2} 17 <nil>
}

func ExampleFunction_Render() {
	req, err := triage.Render(Email{Body: "You charged me twice."})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(req.Messages[0].Parts[0].Text)
	// Output:
	// Triage this email.
	// Answer with JSON in this format:
	// {
	//   // one line
	//   "summary": string,
	//   "category": "billing" or "technical" or "other",
	//   "priority": integer
	// }
	// If you cannot answer, do not guess. Reply only with this JSON: {"cannot_answer": "<reason>"}
	// You charged me twice.
}

func ExampleWithTemplates() {
	prompts := fstest.MapFS{"prompts/triage.tmpl": {Data: []byte("Triage: {{.Boddy}}")}} // or an embed.FS

	_, err := llm.New[Ticket, Email]("triage", `{{template "triage.tmpl" .}}`, llm.WithTemplates(prompts, "prompts/*.tmpl"))
	fmt.Println(err)
	// Output: llm: triage: triage.tmpl:1:10: llm_test.Email has no exported field or method Boddy
}

func ExampleRefusalError() {
	ctx := context.Background()
	client, stop := scripted(`{"cannot_answer": "The email is empty."}`)
	defer stop()

	_, err := triage.On(client)(ctx, Email{})
	if refusal, ok := errors.AsType[*llm.RefusalError](err); ok {
		fmt.Println(report.ClassOf(err), "-", refusal.Reason)
	}
	// Output: refusal - The email is empty.
}

func ExampleWithFixup() {
	client, stop := scripted(`{"summary": "Charged twice", "category": "billing", "priority": "two"}`)
	defer stop()
	cheap, stopCheap := scripted(`{"summary": "Charged twice", "category": "billing", "priority": 2}`)
	defer stopCheap()

	triage := llm.Must(llm.New[Ticket, Email]("triage", "Triage this email.\n{{.Body}}",
		llm.WithFixup(1, llm.ModelFixup(cheap)),
	))
	fmt.Println(triage.On(client)(context.Background(), Email{Body: "You charged me twice."}))
	// Output: {Charged twice billing 2} <nil>
}

func ExampleStream() {
	ctx, email := context.Background(), Email{Body: "You charged me twice."}
	client, stop := scripted(
		`{"summary": "Two charges"}`,
		`{"summary": "Charged twice", "category": "billing", "priority": 2}`,
	)
	defer stop()

	exec := builder.New[Ticket](triage.On(client)).WithRetries(1).MustBuild()
	for update, err := range llm.Stream(ctx, triage, exec.Run, email) {
		switch update.Kind {
		case llm.Partial:
			fmt.Println(update.Partial.SoFar, update.Partial.Complete("summary"))
		case llm.Restart:
			fmt.Println("start over")
		case llm.Done:
			fmt.Println("result:", update.Result.Value, err)
		}
	}
	// Output:
	// {Two  0} false
	// {Two charges  0} true
	// start over
	// {Cha  0} false
	// {Charged twice  0} true
	// {Charged twice billing 0} true
	// {Charged twice billing 2} true
	// result: {Charged twice billing 2} <nil>
}
