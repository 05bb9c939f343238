package figure

import (
	"math"
	"strconv"
)

// Timeline is one figure over a row of occasions, with its interval as a band.
type Timeline struct {
	Title string
	// Moments are evenly spaced. One without a Number leaves a gap.
	Moments []Moment
	// Rate shows the axis in percent.
	Rate bool
}

// Moment is one occasion. Text names it, under the ends of the axis.
type Moment struct {
	Value
	// Marked draws an upright line, and Flagged a triangle.
	Marked, Flagged bool
}

func (t Timeline) draw(d *drawing) float64 {
	const left, right, top, bottom, flag = 56.0, width - 2*margin, 44.0, 160.0, 6.0
	scale, unit := t.axis()
	y := func(value *float64) float64 { return bottom - scale.share(*value/unit)*(bottom-top) }
	d.write(fit(t.Title, textSize, width-2*margin), point{margin, margin + lineHeight/2}, textSize, start)
	for i := 0.0; i <= math.Round(scale.high/scale.step); i++ {
		mark := i * scale.step * unit
		text := strconv.FormatFloat(mark, 'g', 6, 64)
		if t.Rate {
			text = strconv.Itoa(int(math.Round(100*mark))) + "%"
		}
		d.line(faint, 1, point{left, y(&mark)}, point{right, y(&mark)})
		d.write(text, point{left - margin, y(&mark)}, noteSize, end)
	}
	pitch := (right - left) / float64(len(t.Moments))
	var path []point
	for i, m := range t.Moments {
		x := left + (float64(i)+0.5)*pitch
		if m.Marked {
			d.line(ink.faded(0.6), 1, point{x, top - flag}, point{x, bottom + flag})
		}
		if m.Flagged {
			d.fill(palette[1], point{x - flag, top - 2.5*flag}, point{x + flag, top - 2.5*flag}, point{x, top - flag/2})
		}
		if m.Number != nil {
			dot := min(2.5, pitch/2)
			d.box(palette[0].faded(0.25), x-pitch/2, y(m.Upper), pitch, y(m.Lower)-y(m.Upper))
			d.box(palette[0], x-dot, y(m.Number)-dot, 2*dot, 2*dot)
			path = append(path, point{x, y(m.Number)})
		}
		if path != nil && (m.Number == nil || i == len(t.Moments)-1) {
			d.line(palette[0], 1.5, path...)
			path = nil
		}
	}
	d.write(t.Moments[0].Text, point{left, bottom + lineHeight}, noteSize, start)
	if last := len(t.Moments) - 1; last > 0 {
		d.write(t.Moments[last].Text, point{right, bottom + lineHeight}, noteSize, end)
	}
	return bottom + 1.5*lineHeight
}

// axis covers the intervals, in a unit that is 1 for a rate and else a power of ten.
func (t Timeline) axis() (scale axis, unit float64) {
	high, unit := 0.0, 1.0
	for _, m := range t.Moments {
		if m.Number != nil {
			high = max(high, *m.Upper)
		}
	}
	if !t.Rate && high > 0 {
		unit = math.Pow(10, math.Ceil(math.Log10(high)))
	}
	return axisFor(0, high/unit), unit
}
