package fakeprovider

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// chunkSize is the number of characters in each event of a stream.
const chunkSize = 16

type object = map[string]any

// Say replies with text, as a stream if the request asks for one.
func Say(text string) Step { return Finish(text, "stop") }

// Finish is [Say] with any finish reason. Its token counts are made up: one
// token for every four bytes of text.
func Finish(text, reason string) Step {
	return func(w http.ResponseWriter, req Request) {
		prompt := 0
		for _, m := range req.Messages {
			prompt += len(m.Text())
		}
		usage := object{"prompt_tokens": prompt / 4, "completion_tokens": len(text) / 4}
		if !req.Stream {
			choice := object{"index": 0, "message": object{"role": "assistant", "content": text}, "finish_reason": reason}
			Raw(http.StatusOK, encode(object{"model": "scripted", "choices": []object{choice}, "usage": usage}))(w, req)
			return
		}
		Begin(text)(w, req)
		send(w, encode(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": reason}}}))
		send(w, encode(object{"choices": []object{}, "usage": usage}))
		send(w, "[DONE]")
	}
}

// Begin streams text and then just stops.
func Begin(text string) Step {
	return func(w http.ResponseWriter, _ Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for piece := range slices.Chunk([]rune(text), chunkSize) {
			send(w, encode(object{"choices": []object{{"index": 0, "delta": object{"content": string(piece)}}}}))
		}
	}
}

// Stall takes step and then holds the response open until the client leaves.
func Stall(step Step) Step {
	return func(w http.ResponseWriter, req Request) {
		step(w, req)
		_ = http.NewResponseController(w).Flush()
		<-req.HTTP.Context().Done()
	}
}

// Fail replies with an error in OpenAI's shape.
func Fail(status int, code string) Step {
	return Raw(status, encode(object{"error": object{"message": "scripted failure", "code": code}}))
}

// RateLimit replies 429 and asks for a wait.
func RateLimit(wait time.Duration) Step {
	return func(w http.ResponseWriter, req Request) {
		w.Header().Set("Retry-After-Ms", strconv.FormatInt(wait.Milliseconds(), 10))
		Fail(http.StatusTooManyRequests, "rate_limit_exceeded")(w, req)
	}
}

// Raw replies with exactly this body, and with headers given as name, value,
// name, value.
func Raw(status int, body string, headers ...string) Step {
	return func(w http.ResponseWriter, _ Request) {
		w.Header().Set("Content-Type", "application/json")
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body) // the client may have left
	}
}

func send(w http.ResponseWriter, data string) {
	fmt.Fprintf(w, "data: %s\n\n", data)
	_ = http.NewResponseController(w).Flush()
}

func encode(o object) string {
	data, _ := json.Marshal(o) // only strings and numbers
	return string(data)
}
