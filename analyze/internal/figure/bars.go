package figure

import (
	"math"
	"strconv"
	"strings"
)

// Bars is a horizontal bar chart, with a whisker for each interval.
type Bars struct {
	// Series names the bars of a row from the top, for the key. There are at most four, and one needs no name.
	Series []string
	Rows   []Row
	Axis   string
	// Unit follows each mark of the axis, which is in hundredths.
	Unit string
}

func (b Bars) draw(d *drawing) float64 {
	const (
		barHeight, barPitch = 13.0, 16.0
		rowGap, leastRow    = 12.0, 36.0
		gap, whiskerEnd     = 10.0, 3.0
	)
	low, high, names := extent(b.Rows)
	values, bars := 0.0, max(len(b.Series), 1)
	for _, row := range b.Rows {
		for _, v := range row.Values {
			values = max(values, textWidth(v.Text, noteSize))
		}
	}
	scale, left, right := axisFor(low, high), margin+names+gap, width-margin-values-gap
	x := func(value float64) float64 { return left + scale.share(value)*(right-left) }
	top, pitch := b.drawKey(d, left), max(float64(bars)*barPitch+rowGap, leastRow)
	bottom := top + float64(len(b.Rows))*pitch

	for i := math.Round(scale.low / scale.step); i <= math.Round(scale.high/scale.step); i++ {
		mark := i * scale.step
		d.line(faint, 1, point{x(mark), top}, point{x(mark), bottom})
		d.write(strings.Replace(strconv.Itoa(int(math.Round(100*mark))), "-", "−", 1)+b.Unit, point{x(mark), bottom + lineHeight*0.7}, noteSize, middle)
	}
	for r, row := range b.Rows {
		centre := top + (float64(r)+0.5)*pitch
		d.name(row.Name, point{left - gap, centre}, end, widestName)
		for i, v := range row.Values {
			y := centre + (float64(i)-float64(bars-1)/2)*barPitch
			d.write(v.Text, point{width - margin, y}, noteSize, end)
			if v.Number != nil {
				d.box(palette[i], x(0), y-barHeight/2, x(*v.Number)-x(0), barHeight)
			}
			if v.Lower != nil && v.Upper != nil {
				d.line(ink, 1.2, point{x(*v.Lower), y}, point{x(*v.Upper), y})
				for _, bound := range []float64{*v.Lower, *v.Upper} {
					d.line(ink, 1.2, point{x(bound), y - whiskerEnd}, point{x(bound), y + whiskerEnd})
				}
			}
		}
	}
	d.line(ink, 1, point{x(0), top}, point{x(0), bottom})
	return d.paragraph(b.Axis, bottom+1.4*lineHeight)
}

// drawKey returns the height below it.
func (b Bars) drawKey(d *drawing, x float64) float64 {
	const swatch = 12.0
	if len(b.Series) == 0 {
		return margin
	}
	for i, series := range b.Series {
		d.box(palette[i], x, margin, swatch, swatch)
		d.write(series, point{x + 1.5*swatch, margin + swatch/2}, textSize, start)
		x += 3*swatch + textWidth(series, textSize)
	}
	return margin + 2*swatch
}
