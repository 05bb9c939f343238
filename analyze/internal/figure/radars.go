package figure

import (
	"fmt"
	"math"
)

// Radars draws each row as a panel with a spoke for each value. All panels share one scale.
type Radars struct {
	Spokes []string
	Rows   []Row
	Axis   string
}

func (r Radars) draw(d *drawing) float64 {
	const across, panelWidth, panelHeight, radius = 2, (width - 2*margin) / 2, 222.0, 62.0
	_, high, _ := extent(r.Rows)
	scale := axisFor(0, high)
	for p, row := range r.Rows {
		top := margin + float64(p/across)*panelHeight
		centre := point{margin + (float64(p%across)+0.5)*panelWidth, top + 124}
		if len(r.Rows) == 1 {
			centre.x = width / 2
		}
		along := func(spoke int, distance float64) point {
			sin, cos := math.Sincos(2 * math.Pi * float64(spoke) / float64(len(r.Spokes)))
			return point{centre.x + distance*sin, centre.y - distance*cos}
		}
		d.name(row.Name, point{centre.x, top + lineHeight}, middle, panelWidth-2*margin)
		for _, share := range []float64{0.5, 1} {
			var ring []point
			for spoke := range len(r.Spokes) + 1 {
				ring = append(ring, along(spoke, share*radius))
			}
			d.line(faint, 1, ring...)
		}
		var profile []point
		for spoke, v := range row.Values {
			d.line(faint, 1, centre, along(spoke, radius))
			r.labelSpoke(d, r.Spokes[spoke], v.Text, centre, along(spoke, radius+margin))
			if v.Number == nil {
				continue
			}
			at := along(spoke, scale.share(*v.Number)*radius)
			profile = append(profile, at)
			d.box(heat.faded(1), at.x-2.5, at.y-2.5, 5, 5)
			// A line across a spoke that has no value would give it one.
			if next := row.Values[(spoke+1)%len(row.Values)].Number; next != nil {
				d.line(heat.faded(1), 2, at, along(spoke+1, scale.share(*next)*radius))
			}
		}
		if len(profile) == len(r.Spokes) {
			d.fill(heat.faded(0.35), profile...)
		}
	}
	bottom := margin + float64((len(r.Rows)+across-1)/across)*panelHeight
	return d.paragraph(fmt.Sprintf("%s Every panel runs from 0 at its centre to %.0f%% at its rim.", r.Axis, 100*scale.high), bottom)
}

func (Radars) labelSpoke(d *drawing, spoke, value string, centre, at point) {
	if math.Abs(at.x-centre.x) < 1 {
		d.write(spoke+" "+value, at, noteSize, middle)
		return
	}
	a := start
	if at.x < centre.x {
		a = end
	}
	d.write(spoke, point{at.x, at.y - textSize/2}, noteSize, a)
	d.write(value, point{at.x, at.y + textSize/2}, noteSize, a)
}
