// Package parse compares structured/parse with JSON decoders, and measures how
// its time grows on hostile and streamed replies.
package parse
