package openai

import "strings"

// secrets are the keys to take out of replies that echo them.
type secrets []string

func (s secrets) hide(text string) string {
	for _, key := range s {
		text = strings.ReplaceAll(text, key, "[API key]")
	}
	return text
}

// filter hides keys in a stream. It holds back text that may be the start of
// one, until more comes or flush is called.
func (s secrets) filter(emit func(string)) (write func(string), flush func()) {
	if len(s) == 0 || emit == nil {
		return emit, func() {}
	}
	var held string
	pass := func(n int) {
		if n > 0 {
			emit(held[:n])
		}
		held = held[n:]
	}
	write = func(text string) {
		held = s.hide(held + text)
		pass(s.firstDoubt(held))
	}
	return write, func() { pass(len(held)) }
}

// firstDoubt returns where the longest end of text that starts a key begins.
func (s secrets) firstDoubt(text string) int {
	for i := range len(text) {
		for _, key := range s {
			if strings.HasPrefix(key, text[i:]) {
				return i
			}
		}
	}
	return len(text)
}
