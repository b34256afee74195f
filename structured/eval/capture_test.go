package eval_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/adapters/openai"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/internal/fakeprovider"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/eval"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/structured/parse"
)

func keep[In any](in In, reply string) (In, string) { return in, reply }

// newHook fills in what config lacks, with a test that fails on any error.
func newHook[In any](t *testing.T, config *eval.CaptureConfig[In]) func(context.Context, report.Failure[In, Bill]) {
	t.Helper()
	if config.Dir == "" {
		config.Dir = filepath.Join(t.TempDir(), "captured")
	}
	if config.Redact == nil {
		config.Redact = keep
	}
	if config.OnError == nil {
		config.OnError = func(err error) { t.Error(err) }
	}
	hook, err := eval.Capture[Bill](*config)
	must(t, err)
	return hook
}

// capture makes one live call, and returns a suite of what was captured.
func capture(t *testing.T, client llm.Client) suite {
	t.Helper()
	var config eval.CaptureConfig[Scan]
	_, _ = pipeline(client).WithFailureHook(newHook(t, &config)).MustBuild().Run(t.Context(), Scan{Text: "tea"})
	return suite{Function: extract, Pipeline: pipeline, Dir: config.Dir}
}

func contents(t *testing.T, dir string) (files []string, all string) {
	t.Helper()
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // nothing was captured
		}
		if info, _ := entry.Info(); info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		if !entry.IsDir() {
			files, all = append(files, path), all+read(t, path)
		}
		return nil
	})
	return files, all
}

func TestTheWholeLoop(t *testing.T) {
	server := fakeprovider.Serve(func(req fakeprovider.Request) fakeprovider.Step {
		if strings.Contains(req.Messages[0].Text(), "plain digits") {
			return fakeprovider.Say(good)
		}
		return fakeprovider.Say(`{"shop": "Cafe", "total": "1,234"}`)
	})
	defer server.Close()
	client, err := openai.New(openai.Config{BaseURL: server.URL, Model: "m"})
	must(t, err)

	s := capture(t, client)
	s.Pipeline = nil
	first(t, s, eval.Failed, "want outcome clean, got parse: ambiguous at total")

	t.Run("fixed in the parser", func(t *testing.T) {
		fixed := s
		fixed.Function = newExtract(extract.Prompt(), parse.DecimalMark(','))
		first(t, fixed, eval.Passed, "")
	})
	t.Run("fixed in the prompt", func(t *testing.T) {
		s.Models, s.Recordings, s.Record = []eval.Model{{Name: "m", Client: client}}, t.TempDir(), eval.RecordStale
		first(t, s, eval.Failed, "got parse")
		s.Function, s.Record = newExtract("Use plain digits. {{.Text}}"), eval.RecordNone
		first(t, s, eval.Stale, "a different prompt")
		s.Record = eval.RecordStale
		first(t, s, eval.Passed, "")
		server.Close()
		s.Record = eval.RecordNone
		s.Run(t)
	})
}

func TestACapturedCaseFailsAsTheCallDid(t *testing.T) {
	for name, test := range map[string]struct {
		reply llm.Reply
		class report.Class
		file  string
	}{
		"prose":          {llm.Reply{Text: prose}, report.Parse, "class: parse"},
		"empty":          {llm.Reply{}, report.Parse, `reply: ""`},
		"token limit":    {llm.Reply{Text: good, Stop: llm.StopTokenLimit}, report.Parse, "stop: token_limit"},
		"perhaps cut":    {llm.Reply{Text: `{"total": 2, "shop": "Cafe"`}, report.Parse, "stop: unknown"},
		"known as whole": {llm.Reply{Text: `{"total": -2, "shop": "Cafe"`, Stop: llm.StopComplete}, report.Validation, "- not_negative"},
		"semantic":       {llm.Reply{Text: invented}, report.Semantic, "- shop_exists"},
		"review":         {llm.Reply{Text: large}, report.Review, "- small"},
	} {
		t.Run(name, func(t *testing.T) {
			s := capture(t, clientFunc(func(context.Context, llm.Request) (llm.Reply, error) { return test.reply, nil }))
			if trial := first(t, s, eval.Failed, "got "+string(test.class)); trial.Replies[0] != test.reply.Text {
				t.Errorf("replayed %q", trial.Replies)
			}
			_, text := contents(t, s.Dir)
			wantText(t, text, test.file)
		})
	}
}

func TestDroppingTheRuleDoesNotMakeTheReplyRight(t *testing.T) {
	s := capture(t, says(invented))
	s.Pipeline = nil
	first(t, s, eval.NeedsReview, "the reply that was turned down is now accepted")
	s.Models = []eval.Model{{Name: "m", Client: says(good)}}
	first(t, s, eval.Passed, "")
}

func TestOtherOutcomesAreNotCaptured(t *testing.T) {
	for _, step := range []any{good, declined, errors.New("down")} {
		if files, _ := contents(t, capture(t, says(step)).Dir); len(files) > 0 {
			t.Errorf("%v gave %v", step, files)
		}
	}
}

func TestRedactionComesFirstAndLeavesTheCallAlone(t *testing.T) {
	config := eval.CaptureConfig[Scan]{Redact: func(in Scan, reply string) (Scan, string) {
		in.Text, in.Photo.Name = "a card", "photo"
		copy(in.Photo.Data, "XXXX")
		return in, strings.ReplaceAll(reply, "4111", "XXXX")
	}}
	scan := func() Scan { return Scan{"card 4111", &llm.Media{Data: []byte("4111 pixels"), Name: "4111.png"}} }
	in := scan()
	_, err := pipeline(says("card 4111")).WithFailureHook(newHook(t, &config)).MustBuild().Run(t.Context(), in)
	if diff := cmp.Diff(scan(), in); diff != "" || report.RawReplyOf(err) != "card 4111" {
		t.Errorf("the call changed: %v\n%s", err, diff)
	}
	if files, text := contents(t, config.Dir); len(files) != 2 || strings.Contains(text, "4111") {
		t.Errorf("%v hold:\n%s", files, text)
	}
	loaded, err := load(config.Dir)
	must(t, err)
	if diff := cmp.Diff(Scan{"a card", &llm.Media{Data: []byte("XXXX pixels"), Name: "photo"}}, loaded[0].Input); diff != "" {
		t.Error(diff)
	}
}

func failure[In any](in In) report.Failure[In, Bill] {
	return report.Failure[In, Bill]{Operation: "op", Input: in, RawReply: prose, Class: report.Parse}
}

func TestDuplicatesAreWrittenOnceAcrossRestarts(t *testing.T) {
	var config eval.CaptureConfig[Scan]
	for restart := range 2 {
		hook := newHook(t, &config)
		var group sync.WaitGroup
		for i := range 40 {
			group.Go(func() {
				hook(t.Context(), failure(Scan{fmt.Sprint(i % 4), &llm.Media{Data: []byte("same")}}))
			})
		}
		group.Wait()
		files, text := contents(t, config.Dir)
		if len(files) != 4+1 || strings.Count(text, "# edited") != restart {
			t.Fatalf("%v hold:\n%s", files, text)
		}
		must(t, os.WriteFile(files[1], []byte(read(t, files[1])+"# edited\n"), 0o600))
	}
}

func TestTheCapHoldsAcrossRestartsAndEmptyingMakesRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var refusals []error
		config := eval.CaptureConfig[Scan]{MaxBytes: 3000, OnError: func(err error) { refusals = append(refusals, err) }}
		var hook func(context.Context, report.Failure[Scan, Bill])
		for i := range 20 {
			if i%5 == 0 {
				hook = newHook(t, &config)
			}
			hook(t.Context(), failure(Scan{Photo: &llm.Media{Data: bytes.Repeat([]byte{byte(i)}, 700)}}))
		}
		if files, text := contents(t, config.Dir); len(text) > 3000 || len(files) != 2*3 || len(refusals) != 17 {
			t.Fatalf("%d bytes in %d files, %d refusals", len(text), len(files), len(refusals))
		}
		wantError(t, refusals[0], "cap of 3000 bytes")
		must(t, os.RemoveAll(config.Dir))
		time.Sleep(2 * time.Second)
		hook(t.Context(), failure(Scan{}))
		if files, _ := contents(t, config.Dir); len(files) != 1 {
			t.Errorf("got %v", files)
		}
	})
}

type ticket struct {
	Token  string `json:"-"`
	Extra  map[string]any
	Limit  json.Number
	Next   *ticket
	hidden int
}

func TestWhatAFileWouldLoseIsRefusedWithoutQuotingIt(t *testing.T) {
	loop := &ticket{}
	loop.Next = loop
	for want, in := range map[string]ticket{
		"lose input.Token":       {Token: "SECRET"},
		"lose input.Next.hidden": {Next: &ticket{hidden: 1}},
		"lose input.Extra[*];":   {Extra: map[string]any{"SECRET": Line{Name: "SECRET"}}},
		"cannot be written":      {Extra: map[string]any{"f": func() {}}},
		"lose input.Extra[*][*]": {Extra: map[string]any{"lines": []Line{{Name: "SECRET"}}}},
		"cannot be read back":    {Limit: "SECRET"},
		"holds itself":           *loop,
	} {
		var got error
		config := eval.CaptureConfig[ticket]{OnError: func(err error) { got = err }}
		newHook(t, &config)(t.Context(), failure(in))
		wantError(t, got, want)
		if files, _ := contents(t, config.Dir); len(files) > 0 || strings.Contains(got.Error(), "SECRET") {
			t.Errorf("%v, files %v", got, files)
		}
	}
}

func TestListsAndMapsInsideAnyAreCaptured(t *testing.T) {
	var config eval.CaptureConfig[map[string]any]
	newHook(t, &config)(t.Context(), failure(map[string]any{
		"tags": []string{"a"}, "none": []int(nil), "rows": []map[string][]int64{{"n": {1}}},
	}))
	loaded, err := eval.Suite[map[string]any, Bill]{
		Function: llm.Must(llm.New[Bill, map[string]any]("extract", "{{.tags}}")), Dir: config.Dir,
	}.Load()
	must(t, err)
	want := map[string]any{"tags": []any{"a"}, "none": []any{}, "rows": []any{map[string]any{"n": []any{1}}}}
	if diff := cmp.Diff(want, loaded[0].Input); diff != "" {
		t.Error(diff)
	}
}

func TestCaptureNeverFailsTheCall(t *testing.T) {
	var logged strings.Builder
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	panics := func(Scan, string) (Scan, string) { panic("SECRET") }
	for _, config := range []eval.CaptureConfig[Scan]{
		{Dir: filepath.Join(folder(t, "file", ""), "file"), Redact: keep[Scan]},
		{Dir: t.TempDir(), Redact: panics},
		{Dir: t.TempDir(), Redact: panics, OnError: func(err error) { panic(err) }},
	} {
		hook, err := eval.Capture[Bill](config)
		must(t, err)
		hook(t.Context(), failure(Scan{})) // no executor shields this call
		exec := builder.New[Bill](extract.On(says(prose))).WithFallback("other", extract.On(says(good))).WithFailureHook(hook).MustBuild()
		_, err = exec.Do(t.Context(), Scan{})
		must(t, err)
	}
	if text := logged.String(); strings.Count(text, "was not captured") != 2 || strings.Contains(text, "SECRET") {
		t.Errorf("logged:\n%s", text)
	}
}

func TestMistakesInACaptureConfig(t *testing.T) {
	for want, config := range map[string]eval.CaptureConfig[Scan]{
		"Dir is empty":         {Redact: keep[Scan]},
		"Redact is nil":        {Dir: "x"},
		"MaxBytes is negative": {Dir: "x", Redact: keep[Scan], MaxBytes: -1},
	} {
		_, err := eval.Capture[Bill](config)
		wantError(t, err, want)
	}
	_, err := eval.Capture[Bill](eval.CaptureConfig[chan int]{})
	wantError(t, err, "a file cannot hold the input")
}
