package parse

import (
	"encoding/json"
	"strings"
)

// minRemembered is the size from which it pays to remember where a value ends.
const minRemembered = 64

// skipper passes over values that have no type.
type skipper struct {
	*scanner
	// ends, if not nil, maps where members of objects start to where they end,
	// so that looking ahead in nested unions reads each byte once.
	ends map[int]int
	// out, if not nil, receives the value as valid JSON.
	out *strings.Builder
}

func (k skipper) skip() bool {
	c := k.peek()
	if c != '{' && c != '[' {
		if !k.scalar(c) {
			return false
		}
		k.writeToken()
		return true
	}
	start, isMember := k.pos, k.ends != nil && k.top.closer == '}'
	if isMember {
		if end, ok := k.ends[start]; ok {
			k.pos = end
			return true
		}
	}
	if !k.open(c) {
		return false
	}
	k.write(c)
	for {
		switch k.next() {
		case broken:
			return false
		case closed:
			k.write(c + 2)
			if isMember && k.pos-start >= minRemembered {
				k.ends[start] = k.pos
			}
			return true
		}
		if k.top.count > 1 {
			k.write(',')
		}
		if c == '{' {
			if !k.key() {
				return false
			}
			k.writeToken()
			k.write(':')
		}
		if !k.skip() {
			return false
		}
	}
}

func (k skipper) write(c byte) {
	if k.out != nil {
		k.out.WriteByte(c)
	}
}

func (k skipper) writeToken() {
	if k.out != nil {
		k.out.WriteString(k.tok.json())
	}
}

// json returns the token as JSON.
func (t *token) json() string {
	switch t.kind {
	case tokNumber:
		return t.text
	case tokTrue:
		return "true"
	case tokFalse:
		return "false"
	case tokNull:
		return "null"
	}
	quoted, _ := json.Marshal(t.text) // a string always marshals
	return string(quoted)
}

// rawJSON reads a value and returns it as JSON: as written, if it needed no repair.
func (s *scanner) rawJSON() (raw string, ok bool) {
	s.peek()
	start := s.mark()
	// Repairs of a scalar's quotes are listed once for its container; count them anyway.
	listed := start.repaired
	if !(skipper{scanner: s}).skip() {
		return "", false
	}
	if raw = s.text[start.pos:s.pos]; s.log.all == start.tally.all && (listed == 0 || json.Valid([]byte(raw))) {
		return raw, true
	}
	s.rewind(start)
	var out strings.Builder
	ok = skipper{scanner: s, out: &out}.skip()
	return out.String(), ok
}
