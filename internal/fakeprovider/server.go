// Package fakeprovider is an OpenAI-compatible loopback server whose replies
// are scripted. No model is involved.
package fakeprovider

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Server answers chat completions. Close it after use.
type Server struct {
	// URL is the base URL for a client.
	URL string

	server   *httptest.Server
	mu       sync.Mutex
	requests []Request
}

// Request is one request as the server received it.
type Request struct {
	Model    string
	Stream   bool
	Messages []Message

	Body []byte        `json:"-"`
	HTTP *http.Request `json:"-"`
}

// Message is a message of a request.
type Message struct {
	Role    string
	Content any // a string or a list of parts
}

// Text returns the message's text, without its media.
func (m Message) Text() string {
	parts, _ := m.Content.([]any)
	var text strings.Builder
	if s, ok := m.Content.(string); ok {
		return s
	}
	for _, p := range parts {
		part, _ := p.(map[string]any)
		s, _ := part["text"].(string)
		text.WriteString(s)
	}
	return text.String()
}

// Step writes the response to one request.
type Step func(http.ResponseWriter, Request)

// Script starts a server that takes the steps in order, one for each request,
// and answers 400 once they are used up.
func Script(steps ...Step) *Server {
	script := make(chan Step, len(steps))
	for _, step := range steps {
		script <- step
	}
	return Serve(func(Request) Step {
		select {
		case step := <-script:
			return step
		default:
			return Fail(http.StatusBadRequest, "script_ended")
		}
	})
}

// Serve starts a server that lets choose, which may be called concurrently,
// pick the step for each request.
func Serve(choose func(Request) Step) *Server {
	s := &Server{}
	s.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		req := Request{HTTP: r}
		req.Body, _ = io.ReadAll(r.Body) // a short body fails to decode below
		if r.Method != http.MethodPost || r.URL.Path != "/v1/chat/completions" || json.Unmarshal(req.Body, &req) != nil {
			Fail(http.StatusBadRequest, "not_a_chat_completion")(w, req)
			return
		}
		s.mu.Lock()
		s.requests = append(s.requests, req)
		s.mu.Unlock()
		choose(req)(w, req)
	}))
	s.URL = s.server.URL + "/v1"
	return s
}

// Requests returns the requests so far, in order.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Close drops every connection and stops the server.
func (s *Server) Close() {
	s.server.CloseClientConnections()
	s.server.Close()
}
