package figure

import (
	"fmt"
	"image/color"
)

// Heatmap shades a grid of rates, each with its text.
type Heatmap struct {
	Columns []string
	Rows    []Row
	Axis    string
}

// heat is laid over the page no more thickly than leaves the page's text a contrast of 4.5, in light and in dark.
var heat = paint{&color.NRGBA{R: 0x1f, G: 0x7f, B: 0xd8}, 0.75}

func (h Heatmap) draw(d *drawing) float64 {
	const pitch, gap, seam, palest = 36.0, 10.0, 2.0, 0.04
	_, high, names := extent(h.Rows)
	scale, left, top := axisFor(0, high), margin+names+gap, margin+lineHeight+seam
	columnWidth := (width - margin - left) / float64(len(h.Columns))
	for i, column := range h.Columns {
		d.write(column, point{left + (float64(i)+0.5)*columnWidth, margin + lineHeight/2}, noteSize, middle)
	}
	for r, row := range h.Rows {
		y := top + float64(r)*pitch
		d.name(row.Name, point{left - gap, y + pitch/2}, end, widestName)
		for i, v := range row.Values {
			x := left + float64(i)*columnWidth
			if v.Number != nil {
				d.box(heat.faded(palest+(heat.opacity-palest)*scale.share(*v.Number)), x+seam/2, y+seam/2, columnWidth-seam, pitch-seam)
			}
			d.write(v.Text, point{x + columnWidth/2, y + pitch/2}, textSize, middle)
		}
	}
	return d.paragraph(fmt.Sprintf("%s The shade runs from 0 to %.0f%%.", h.Axis, 100*scale.high), top+float64(len(h.Rows))*pitch+gap)
}
