// Package figure draws charts as SVG and PNG. The same chart always gives the same bytes.
//
// Text and lines take the colour of the page, and the fills are Okabe and Ito's, which
// the colour-blind can tell apart. No value is told by colour alone: each has its label or its place.
package figure

import (
	"image/color"
	"math"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"toolcanary/internal/util/display"
)

// Lengths are in CSS pixels, from the top left.
const (
	width    = 600.0
	margin   = 8.0
	textSize = 14.0
	noteSize = 12.0
	// lineHeight is that of text of either size.
	lineHeight = 17.0
)

// Chart is Bars, a Heatmap, Radars or a Timeline.
type Chart interface {
	// draw returns the height that it took.
	draw(d *drawing) (height float64)
}

// paint is a colour, or the page's own if that is nil.
type paint struct {
	colour  *color.NRGBA
	opacity float64
}

var (
	ink     = paint{opacity: 1}
	faint   = paint{opacity: 0.2}
	palette = []paint{
		{&color.NRGBA{R: 0x00, G: 0x72, B: 0xb2}, 1}, {&color.NRGBA{R: 0xe6, G: 0x9f, B: 0x00}, 1},
		{&color.NRGBA{R: 0x00, G: 0x9e, B: 0x73}, 1}, {&color.NRGBA{R: 0xcc, G: 0x79, B: 0xa7}, 1},
	}
)

func (p paint) faded(opacity float64) paint { return paint{p.colour, opacity} }

type point struct{ x, y float64 }

// anchor is the share of a text's width that lies left of its point.
type anchor float64

const (
	start  anchor = 0
	middle anchor = 0.5
	end    anchor = 1
)

// shape is a filled polygon, or with a stroke a line through its points.
type shape struct {
	points []point
	paint  paint
	stroke float64
}

type label struct {
	text   string
	at     point // on the baseline
	size   float64
	anchor anchor
}

// drawing is what both formats are written from. Labels lie over the shapes.
type drawing struct {
	shapes []shape
	labels []label
	height float64
}

func layOut(c Chart) *drawing {
	d := &drawing{}
	d.height = math.Ceil(c.draw(d) + margin)
	return d
}

func (d *drawing) fill(p paint, points ...point) { d.shapes = append(d.shapes, shape{points, p, 0}) }

func (d *drawing) line(p paint, stroke float64, points ...point) {
	d.shapes = append(d.shapes, shape{points, p, stroke})
}

func (d *drawing) box(p paint, x, y, w, h float64) {
	d.fill(p, point{x, y}, point{x + w, y}, point{x + w, y + h}, point{x, y + h})
}

// write puts one line of text with its middle at the height of at.
func (d *drawing) write(text string, at point, size float64, a anchor) {
	const baselineDrop = 0.35
	if text != "" {
		d.labels = append(d.labels, label{display.Line(text), point{at.x, at.y + baselineDrop*size}, size, a})
	}
}

// paragraph wraps text to the figure's width, and returns the height below it.
func (d *drawing) paragraph(text string, y float64) float64 {
	for _, line := range wrap(text, noteSize, width-2*margin) {
		d.write(line, point{width / 2, y + lineHeight/2}, noteSize, middle)
		y += lineHeight
	}
	return y
}

// typeface has the widths of Arial and Helvetica, which the SVG asks for.
var typeface = sync.OnceValue(func() *opentype.Font {
	parsed, err := opentype.Parse(liberationsansregular.TTF)
	if err != nil {
		panic(err) // the font is compiled in
	}
	return parsed
})

func face(size float64) font.Face {
	return font.Face{Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: vg.Length(size)}, Face: typeface()}
}

// axis is a range with round ends.
type axis struct{ low, high, step float64 }

// axisFor covers low to high, and 0, in at most about five steps.
func axisFor(low, high float64) axis {
	low, high = min(low, 0), max(high, 0)
	if high == low {
		high = 1
	}
	step := 0.5
	for _, finer := range []float64{0.25, 0.2, 0.1, 0.05, 0.02, 0.01} {
		if (high-low)/finer <= 5 {
			step = finer
		}
	}
	const rounding = 1e-9
	return axis{math.Floor(low/step+rounding) * step, math.Ceil(high/step-rounding) * step, step}
}

// share is how far along the axis a value lies.
func (a axis) share(value float64) float64 { return (value - a.low) / (a.high - a.low) }
