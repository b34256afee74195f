package openai

import (
	"bytes"
	"regexp"
	"slices"
)

var (
	endsInHighHalf  = regexp.MustCompile(`"content":\s*"(?:[^"\\]|\\.)*(\\u[dD][89abAB]\w\w)"`)
	startsInLowHalf = regexp.MustCompile(`"content":\s*"(\\u[dD][c-fC-F])`)
)

// A pairJoiner mends a character, such as an emoji, whose two UTF-16 halves a
// proxy has put in different events. Decoded alone, each would be U+FFFD.
type pairJoiner struct{ high []byte }

// mend moves a high half from the end of one event's content to the next's start.
func (j *pairJoiner) mend(event []byte) []byte {
	if !bytes.Contains(event, []byte(`\ud`)) && !bytes.Contains(event, []byte(`\uD`)) {
		return event
	}
	if at := startsInLowHalf.FindSubmatchIndex(event); at != nil {
		event, j.high = slices.Concat(event[:at[2]], j.high, event[at[2]:]), nil
	}
	if at := endsInHighHalf.FindSubmatchIndex(event); at != nil {
		event, j.high = slices.Concat(event[:at[2]], event[at[3]:]), bytes.Clone(event[at[2]:at[3]])
	}
	return event
}
