package main

import (
	"fmt"
	"html"
	"strings"
)

var panels = []struct{ title, job string }{
	{"Retry, breaker, validation and fallback around a call that succeeds", "executor/Executor/success"},
	{"The same, around a call that fails twice", "executor/Executor/two-failures"},
	{"A GET through the transport, without the network", "transport/Transport/get"},
	{"Decoding a 20 KB receipt", "parse/Parse/receipt-20KB"},
}

// chart draws a panel of bars for each of a few jobs, each on its own scale.
func (all results) chart() string {
	const left, longest, step = 150, 440, 22
	var b strings.Builder
	y := 24
	for _, panel := range panels {
		r := all.find(panel.job)
		if r == nil {
			continue
		}
		fmt.Fprintf(&b, `<text x="12" y="%d" font-weight="bold">%s</text>`+"\n", y, panel.title)
		var slowest float64
		for _, c := range r.contenders {
			slowest = max(slowest, r.median(c, seconds))
		}
		for _, c := range r.contenders {
			y += step
			took, color := r.median(c, seconds), "#9aa5b1"
			if strings.HasPrefix(c, "surecall") {
				color = "#1f6feb"
			}
			width := longest * took / slowest
			fmt.Fprintf(&b, `<text x="%d" y="%d" text-anchor="end">%s</text>`, left-8, y, html.EscapeString(c))
			fmt.Fprintf(&b, `<rect x="%d" y="%d" width="%.1f" height="15" fill="%s"/>`, left, y-12, width, color)
			fmt.Fprintf(&b, `<text x="%.1f" y="%d">%s</text>`+"\n", left+width+6, y, duration(took))
		}
		y += 2 * step
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="680" height="%d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="white"/>
%s<text x="12" y="%d" fill="#57606a">Time for one call; shorter is better. Each panel has its own scale.</text>
</svg>
`, y, b.String(), y-14)
}
