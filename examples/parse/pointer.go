package main

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// context is how many characters are shown on each side of the place.
const context = 36

// pointAt returns the line of text around offset, with a caret under the place.
func pointAt(text string, offset int) string {
	before := []rune(text[strings.LastIndexByte(text[:offset], '\n')+1 : offset])
	rest, _, _ := strings.Cut(text[offset:], "\n")
	after := []rune(strings.TrimSuffix(rest, "\r"))
	if len(before) > context {
		before = append([]rune("..."), before[len(before)-context:]...)
	}
	if len(after) > context {
		after = append(after[:context], []rune("...")...)
	}
	left := printable(before)
	return "  " + left + printable(after) + "\n  " + strings.Repeat(" ", columns(left)) + "^\n"
}

// printable keeps a reply from sending commands to the terminal.
func printable(text []rune) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, string(text))
}

// columns returns the width of text on a terminal.
func columns(text string) int {
	n := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		case !unicode.Is(unicode.Mn, r):
			n++
		}
	}
	return n
}
