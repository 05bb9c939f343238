package figure

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"
)

const hostile = "</text><script>\x00&"

func charts() []Chart {
	rows := []Row{
		{Name{hostile, "a tag"}, []Value{{new(0.4), new(0.3), new(0.5), "40%"}, {Number: new(0.1), Text: "10%"}, {Text: "none"}}},
		{Name{Text: strings.Repeat("long ", 100)}, []Value{{Number: new(0.0)}, {Number: new(1.0)}, {Number: new(0.2)}}},
	}
	names := []string{"a", "b", "c"}
	return []Chart{Bars{Series: names, Rows: rows}, Heatmap{Columns: names, Rows: rows}, Radars{Spokes: names, Rows: rows}}
}

func TestSVGKeepsToTheReportsContract(t *testing.T) {
	for _, chart := range charts() {
		svg := InlineSVG(chart, hostile)
		var parsed struct {
			Fill  string   `xml:"fill,attr"`
			Texts []string `xml:"text"`
		}
		if err := xml.Unmarshal([]byte(svg), &parsed); err != nil || parsed.Fill != "currentColor" || !slices.Contains(parsed.Texts, `</text><script>\x00&`) {
			t.Errorf("%T: %v in %+v", chart, err, parsed)
		}
		for _, banned := range []string{"<script", "style", "http", "NaN", "#000", "#fff"} {
			if strings.Contains(svg, banned) {
				t.Errorf("%T has %s", chart, banned)
			}
		}
	}
}

func TestLabelsStayInside(t *testing.T) {
	for _, chart := range charts() {
		d := layOut(chart)
		for _, l := range d.labels {
			w := textWidth(l.text, l.size)
			if left := l.at.x - float64(l.anchor)*w; left < 0 || left+w > width || l.at.y > d.height {
				t.Errorf("%T: %+v sticks out", chart, l)
			}
		}
	}
}

func TestABarEndsAtItsMark(t *testing.T) {
	d := layOut(Bars{Rows: []Row{{Values: []Value{{Number: new(-0.2), Lower: new(-0.3), Upper: new(0.1)}}}}})
	bar := d.shapes[slices.IndexFunc(d.shapes, func(s shape) bool { return s.stroke == 0 })]
	for i, mark := range []string{"0", "−20"} {
		if at := d.labels[slices.IndexFunc(d.labels, func(l label) bool { return l.text == mark })].at; math.Abs(bar.points[i].x-at.x) > 1e-9 {
			t.Errorf("the bar is at %v, and the mark %s at %v", bar.points, mark, at)
		}
	}
}

func TestPNGIsReproducible(t *testing.T) {
	a, errA := PNG(charts()[1])
	b, errB := PNG(charts()[1])
	size, err := png.DecodeConfig(bytes.NewReader(a))
	if errA != nil || errB != nil || err != nil || !bytes.Equal(a, b) || size.Width != 3*width {
		t.Errorf("%v, %v, %v; equal: %v; width %d", errA, errB, err, bytes.Equal(a, b), size.Width)
	}
}

// The ratios are those of WCAG 2.
func TestTextOnTheHottestCellCanBeRead(t *testing.T) {
	luminance := func(rgb [3]float64) (sum float64) {
		for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
			sum += weight * math.Pow((rgb[i]/255+0.055)/1.055, 2.4)
		}
		return sum + 0.05
	}
	for name, theme := range map[string]struct{ page, text [3]float64 }{"light": {[3]float64{255, 255, 255}, [3]float64{27, 31, 36}}, "dark": {[3]float64{20, 23, 28}, [3]float64{232, 235, 239}}} {
		cell := theme.page
		for i, channel := range []uint8{heat.colour.R, heat.colour.G, heat.colour.B} {
			cell[i] += heat.opacity * (float64(channel) - cell[i])
		}
		if ratio := luminance(cell) / luminance(theme.text); max(ratio, 1/ratio) < 4.5 {
			t.Errorf("%s: the contrast is %v", name, max(ratio, 1/ratio))
		}
	}
}
