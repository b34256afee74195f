package eval

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"strconv"
	"strings"
	"sync"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

// longestShown keeps one runaway reply from making the page too big to open.
const longestShown = 100_000

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"text":     func(s string) string { return visible(clipped(s, longestShown)) },
		"label":    (*Verdict).label,
		"reason":   func(v *Verdict) string { return oneLine(clipped(v.reason(), 200)) },
		"verdict":  (*CaseResult).verdictOf,
		"title":    (*Summary).title,
		"words":    Status.words,
		"percent":  percent,
		"counted":  counted,
		"rounded":  rounded,
		"plusOne":  func(i int) int { return i + 1 },
		"sections": (*Result).sections,
		"replies":  distinctReplies,
		"lines":    strings.Lines,
		"statuses": func() []Status { return []Status{Passed, NeedsReview, Failed, Stale} },
	}).Parse(pageSource))
})

type shownReply struct{ Attempts, Text string }

// distinctReplies shows once what several attempts in a row were told.
func distinctReplies(replies []string) (shown []shownReply) {
	for i, text := range replies {
		switch number := strconv.Itoa(i + 1); {
		case text == "":
		case i > 0 && text == replies[i-1]:
			shown[len(shown)-1].Attempts += ", " + number
		default:
			shown = append(shown, shownReply{number, text})
		}
	}
	return shown
}

// writeHTML writes a page that loads nothing and runs no script but its own.
func (r *Result) writeHTML(w io.Writer) error {
	script := strings.ReplaceAll(pageScript, "\r\n", "\n") // as a browser will hash it
	hash := sha256.Sum256([]byte(script))
	return pageTemplate().Execute(w, struct {
		*Result
		Style      template.CSS
		Script     template.JS
		ScriptHash string
	}{r, template.CSS(pageStyle), template.JS(script), base64.StdEncoding.EncodeToString(hash[:])})
}
