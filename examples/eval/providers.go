package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"net/http"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/surecall/surecall/adapters/openai"
	"github.com/surecall/surecall/examples/receipt/receipt"
	"github.com/surecall/surecall/internal/fakeprovider"
	"github.com/surecall/surecall/structured/eval"
)

//go:embed script.yaml
var scriptText []byte

// A step is a reply, or a failure with an HTTP status.
type step struct {
	Say, Finish string
	Status      int
}

// A script answers by the case whose photo a request holds.
type script struct {
	photos map[string][]byte // in base64, by case

	mu    sync.Mutex
	steps map[string]map[string][]step // by case and model
}

// startProviders serves the script on loopback, under the names of two models.
func startProviders(suite eval.Suite[receipt.Scan, receipt.Receipt]) (models []eval.Model, stop func(), err error) {
	cases, err := suite.Load()
	if err != nil {
		return nil, nil, err
	}
	s := &script{photos: map[string][]byte{}}
	if err := yaml.Unmarshal(scriptText, &s.steps); err != nil {
		return nil, nil, err
	}
	for _, c := range cases {
		s.photos[c.Name] = base64.StdEncoding.AppendEncode(nil, c.Input.Photo.Data)
	}
	server := fakeprovider.Serve(s.answer)
	models = []eval.Model{{Name: "scripted-careful"}, {Name: "scripted-hasty", ReportOnly: true}}
	for i, m := range models {
		if models[i].Client, err = openai.New(openai.Config{BaseURL: server.URL, Model: m.Name, Provider: "scripted"}); err != nil {
			server.Close()
			return nil, nil, err
		}
	}
	return models, server.Close, nil
}

func (s *script) answer(req fakeprovider.Request) fakeprovider.Step {
	switch next := s.next(req); next.Status {
	case 0:
		return fakeprovider.Finish(next.Say, cmp.Or(next.Finish, "stop"))
	case http.StatusTooManyRequests:
		return fakeprovider.RateLimit(50 * time.Millisecond)
	default:
		return fakeprovider.Fail(next.Status, "scripted")
	}
}

func (s *script) next(req fakeprovider.Request) step {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, photo := range s.photos {
		if steps := s.steps[name][req.Model]; len(steps) > 0 && bytes.Contains(req.Body, photo) {
			if len(steps) > 1 {
				s.steps[name][req.Model] = steps[1:]
			}
			return steps[0]
		}
	}
	return step{Status: http.StatusBadRequest}
}
