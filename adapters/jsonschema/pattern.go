package jsonschema

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	engine "github.com/santhosh-tekuri/jsonschema/v6"
)

// ECMA-262's white space and its complement, as the insides of a class. Each
// ends in a range, so that a hyphen after it stays a hyphen.
const (
	spaces    = `\t-\r \x{A0}\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}-\x{FEFF}`
	nonSpaces = `\x00-\x08\x0E-\x1F!-\x{9F}\x{A1}-\x{167F}\x{1681}-\x{1FFF}\x{200B}-\x{2027}\x{202A}-\x{202E}` +
		`\x{2030}-\x{205E}\x{2060}-\x{2FFF}\x{3001}-\x{FEFE}\x{FF00}-\x{10FFFF}`
)

// patternToken matches an escape, a POSIX class, or a bracket.
var patternToken = regexp.MustCompile(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|` +
	`\\u[[:xdigit:]]{4}|\\u\{[[:xdigit:]]+\}|\\c[[:alpha:]]|\\.|\[:\^?[a-z]+:\]|[\[\]]`)

// compilePattern compiles a schema's ECMA-262 pattern for Go's linear-time
// matcher, respelling the escapes that Go lacks or reads more narrowly.
func compilePattern(pattern string) (engine.Regexp, error) {
	inClass := false
	return regexp.Compile(patternToken.ReplaceAllStringFunc(pattern, func(token string) string {
		switch {
		case token == "[" || token == "]":
			inClass = token == "["
		case token == `\s` || token == `\S`:
			class := spaces
			if token == `\S` {
				class = nonSpaces
			}
			if inClass {
				return class
			}
			return "[" + class + "]"
		case len(token) > 2 && token[1] == 'c':
			return fmt.Sprintf(`\x{%X}`, token[2]%32)
		case len(token) > 2 && token[1] == 'u':
			return `\x{` + codePoint(token[2:]) + `}`
		}
		return token
	}))
}

// codePoint gives, in hexadecimal, the character that follows \u.
func codePoint(digits string) string {
	high, low, isPair := strings.Cut(digits, `\u`)
	if !isPair {
		return strings.Trim(digits, "{}")
	}
	h, _ := strconv.ParseUint(high, 16, 16)
	l, _ := strconv.ParseUint(low, 16, 16)
	return fmt.Sprintf("%X", utf16.DecodeRune(rune(h), rune(l)))
}
