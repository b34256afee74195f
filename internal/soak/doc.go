// Package soak holds the endurance test: many goroutines call through every
// policy and the HTTP transport to loopback servers that misbehave.
//
// A short run is part of the ordinary tests. The full one makes a million calls
// from 1,000 goroutines:
//
//	go test ./internal/soak -full -v -count 1 -timeout 30m
package soak
