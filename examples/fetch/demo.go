package main

import (
	"bytes"
	_ "embed"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
)

var (
	//go:embed schema.json
	demoSchema []byte
	//go:embed rates.json
	demoRates []byte
)

// startDemo starts a loopback server. /rates fails in a new way each time, and
// /mirror works.
func startDemo() *httptest.Server {
	var calls atomic.Int32
	mux := http.NewServeMux()
	mux.HandleFunc("/rates", func(w http.ResponseWriter, _ *http.Request) {
		switch calls.Add(1) {
		case 1:
			w.Header().Set("Retry-After", "1")
			http.Error(w, "slow down", http.StatusTooManyRequests)
		case 2:
			w.Header().Set("Content-Length", strconv.Itoa(len(demoRates)))
			_, _ = w.Write(demoRates[:len(demoRates)/2])
		default:
			_, _ = w.Write(bytes.Replace(demoRates, []byte("0.85"), []byte("-0.85"), 1))
		}
	})
	mux.HandleFunc("/mirror", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(demoRates) })
	return httptest.NewServer(mux)
}
