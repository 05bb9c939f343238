package figure

import (
	"encoding/xml"
	"fmt"
	"strings"
)

// InlineSVG is the chart as page.Figure wants it. title is for screen readers.
// gonum's own SVG is of no use here: it has style attributes, which the report's policy forbids, and fixed colours.
func InlineSVG(c Chart, title string) string { return layOut(c).svg(title, "", "") }

// SVG is the chart as a file, black on white.
func SVG(c Chart, title string) []byte {
	return []byte(layOut(c).svg(title, ` xmlns="http://www.w3.org/2000/svg" color="#000"`, `<rect width="100%" height="100%" fill="#fff"/>`) + "\n")
}

func (d *drawing) svg(title, attributes, background string) string {
	var out strings.Builder
	fmt.Fprintf(&out, `<svg%s width="%v" height="%v" viewBox="0 0 %[2]v %[3]v" role="img" font-family="Arial, Helvetica, 'Liberation Sans', sans-serif" fill="currentColor">`, attributes, width, d.height)
	fmt.Fprintf(&out, "<title>%s</title>%s\n", escape(title), background)
	for _, s := range d.shapes {
		var points []string
		for _, p := range s.points {
			points = append(points, fmt.Sprintf("%.1f,%.1f", p.x, p.y))
		}
		colour := "currentColor"
		if c := s.paint.colour; c != nil {
			colour = fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
		}
		element := fmt.Sprintf(`polygon fill="%s"`, colour)
		if s.stroke > 0 {
			element = fmt.Sprintf(`polyline fill="none" stroke="%s" stroke-width="%v" stroke-linejoin="round"`, colour, s.stroke)
		}
		if s.paint.opacity < 1 {
			element += fmt.Sprintf(` opacity="%.2f"`, s.paint.opacity)
		}
		fmt.Fprintf(&out, "<%s points=\"%s\"/>\n", element, strings.Join(points, " "))
	}
	anchors := map[anchor]string{start: "start", middle: "middle", end: "end"}
	for _, l := range d.labels {
		fmt.Fprintf(&out, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"%v\" text-anchor=\"%s\">%s</text>\n", l.at.x, l.at.y, l.size, anchors[l.anchor], escape(l.text))
	}
	return out.String() + "</svg>"
}

func escape(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder never fails
	return out.String()
}
