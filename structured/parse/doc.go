// Package parse reads a model's reply as a Go value.
package parse
