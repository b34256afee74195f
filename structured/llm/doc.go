// Package llm makes a typed function of a prompt.
package llm
