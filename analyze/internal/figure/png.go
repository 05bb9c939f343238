package figure

import (
	"bytes"
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

// pngDPI makes three pixels of each unit of length, which gonum takes for a point.
const pngDPI = 3 * 72

// PNG is the chart as an image, black on white.
func PNG(c Chart) ([]byte, error) {
	d := layOut(c)
	canvas := vgimg.NewWith(vgimg.UseWH(width, vg.Length(d.height)), vgimg.UseDPI(pngDPI), vgimg.UseBackgroundColor(color.White))
	flipped := func(p point) vg.Point { return vg.Point{X: vg.Length(p.x), Y: vg.Length(d.height - p.y)} }
	for _, s := range d.shapes {
		var colour color.NRGBA
		if s.paint.colour != nil {
			colour = *s.paint.colour
		}
		colour.A = uint8(255 * s.paint.opacity)
		canvas.SetColor(colour)
		var path vg.Path
		path.Move(flipped(s.points[0]))
		for _, p := range s.points[1:] {
			path.Line(flipped(p))
		}
		if s.stroke > 0 {
			canvas.SetLineWidth(vg.Length(s.stroke))
			canvas.Stroke(path)
		} else {
			path.Close()
			canvas.Fill(path)
		}
	}
	canvas.SetColor(color.Black)
	for _, l := range d.labels {
		canvas.FillString(face(l.size), flipped(point{l.at.x - float64(l.anchor)*textWidth(l.text, l.size), l.at.y}), l.text)
	}
	var out bytes.Buffer
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(&out)
	return out.Bytes(), err
}
