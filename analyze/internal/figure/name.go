package figure

import (
	"strings"

	"toolcanary/internal/util/display"
)

// Name heads a row or a panel. A long Text is shortened. Tag, which says what kind of thing it is, never is.
type Name struct{ Text, Tag string }

const widestName = 170.0

func textWidth(text string, size float64) float64 {
	f := face(size)
	return float64(f.Width(text))
}

// fit cuts the middle out of text, since the names of models tend to differ at their ends.
func fit(text string, size, room float64) string {
	const mostLetters = 80
	text = display.Line(text)
	letters := []rune(text)
	for keep := min(len(letters), mostLetters) - 1; keep > 0 && textWidth(text, size) > room; keep-- {
		text = string(letters[:keep/2]) + "…" + string(letters[len(letters)-(keep+1)/2:])
	}
	return text
}

// wrap breaks lines between sentences, each of which must fit on one.
func wrap(text string, size, room float64) (lines []string) {
	for sentence := range strings.SplitAfterSeq(text, ". ") {
		sentence = strings.TrimSpace(sentence)
		if last := len(lines) - 1; last >= 0 && textWidth(lines[last]+" "+sentence, size) <= room {
			lines[last] += " " + sentence
		} else {
			lines = append(lines, sentence)
		}
	}
	return lines
}

// aside is the tag in brackets, without which it would seem to name the bar next to it.
func (n Name) aside() string { return "(" + n.Tag + ")" }

func (n Name) width() float64 {
	return max(textWidth(fit(n.Text, textSize, widestName), textSize), textWidth(n.aside(), noteSize))
}

// name writes n with its middle at the height of at.
func (d *drawing) name(n Name, at point, a anchor, room float64) {
	if n.Tag != "" {
		at.y -= noteSize / 2
		d.write(n.aside(), point{at.x, at.y + textSize}, noteSize, a)
	}
	d.write(fit(n.Text, textSize, room), at, textSize, a)
}

// Row is a name with one value for each series, column or spoke.
type Row struct {
	Name   Name
	Values []Value
}

// Value is a rate, or a difference of rates. Without a Number it shows only its Text.
type Value struct {
	Number, Lower, Upper *float64
	Text                 string
}

// extent is the range of the rows' values and intervals, and the width of their widest name.
func extent(rows []Row) (low, high, names float64) {
	for _, row := range rows {
		names = max(names, row.Name.width())
		for _, v := range row.Values {
			for _, x := range []*float64{v.Number, v.Lower, v.Upper} {
				if x != nil {
					low, high = min(low, *x), max(high, *x)
				}
			}
		}
	}
	return low, high, names
}

// Tag shortens a user's own text to serve as a tag.
func Tag(text string) string { return fit(text, noteSize, widestName) }
