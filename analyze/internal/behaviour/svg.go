package behaviour

import (
	"fmt"
	"html"
	"strings"

	"github.com/rivo/uniseg"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/util/display"
)

// Sizes, in the drawing's own units.
const (
	boxWidth, boxHeight   = 160, 42
	columnStep, rowStep   = 170, 100
	width                 = (namedPerRow + 2) * columnStep
	margin                = 4
	widestLink            = 18
	heavy                 = 3
	lettersInBox, rounded = 21, boxHeight / 2
)

func (g graph) centre(b *box) (x, y int) {
	return width/2 + (2*b.column+1-len(g.rows[b.row]))*columnStep/2, margin + b.row*rowStep + boxHeight/2
}

func (g graph) svg(description string) string {
	var out strings.Builder
	fmt.Fprintf(&out, `<svg viewBox="0 0 %d %d" width="100%%" role="img" aria-label="%s" font-size="13" text-anchor="middle">`+"\n",
		width, (len(g.rows)-1)*rowStep+boxHeight+2*margin, escape(description))
	total := float64(g.rows[0][0].nTrials)
	for _, l := range g.links {
		fmt.Fprintf(&out, `<path d="%s" fill="none" stroke="currentColor" stroke-opacity=".22" stroke-width="%.1f"/>`+"\n", g.curve(l), 1+(widestLink-1)*float64(l.nTrials)/total)
	}
	for _, l := range g.links {
		if l.from.onPath && l.to.onPath {
			fmt.Fprintf(&out, `<path class="fails" d="%s" fill="none" stroke="currentColor" stroke-width="%d"/>`+"\n", g.curve(l), heavy)
		}
	}
	for _, row := range g.rows {
		for _, b := range row {
			g.drawBox(&out, b)
		}
	}
	return out.String() + "</svg>"
}

func (g graph) curve(l link) string {
	x1, y1 := g.centre(l.from)
	x2, y2 := g.centre(l.to)
	return fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x1, y1+boxHeight/2, x1, (y1+y2)/2, x2, (y1+y2)/2, x2, y2-boxHeight/2)
}

func (g graph) drawBox(out *strings.Builder, b *box) {
	x, y := g.centre(b)
	var group, outline string
	if b.onPath {
		group, outline = ` class="fails" font-weight="bold"`, fmt.Sprintf(` stroke-width="%d"`, heavy)
	}
	if b.probe {
		outline += ` stroke-dasharray="6 3"`
	}
	if b.ending {
		outline += fmt.Sprintf(` rx="%d"`, rounded)
	}
	note := page.Counted(b.nTrials, "trial")
	if b.mark != "" {
		note = b.mark + ", " + note
	}
	fmt.Fprintf(out, `<g%s fill="currentColor"><title>%s</title><rect x="%d" y="%d" width="%d" height="%d" fill="none" stroke="currentColor"%s/>`,
		group, escape(b.name), x-boxWidth/2, y-boxHeight/2, boxWidth, boxHeight, outline)
	fmt.Fprintf(out, `<text x="%d" y="%d">%s</text><text x="%d" y="%d" font-size="11">%s</text></g>`+"\n", x, y-3, escape(fit(b.name)), x, y+13, escape(note))
}

// fit shortens a name to its box.
func fit(name string) string {
	name = display.Line(name)
	for limit := lettersInBox; uniseg.StringWidth(name) > lettersInBox; limit-- {
		name = display.Shorten(name, limit)
	}
	return name
}

func escape(text string) string {
	// XML has no place for these two, even as references.
	return html.EscapeString(strings.NewReplacer("\ufffe", "\ufffd", "\uffff", "\ufffd").Replace(display.Line(text)))
}
