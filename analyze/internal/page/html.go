package page

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"toolcanary/internal/util/display"
)

//go:embed sections.html
var sectionsHTML string

// HTML is what a web page adds to its sections. The zero value adds no tag and no link to trials.
type HTML struct {
	// RunTags follow the title of every section, and ModelTags the name of a model.
	RunTags   []Tag
	ModelTags map[string][]Tag
	// Address gives the address of some trials, or "" if there are none.
	Address func(Trials) string
}

// Tag is a few words that go wherever the figures go.
type Tag struct {
	Text  string
	Grave bool
}

// Template defines "section", which writes a Section. The caller adds the frame and the style sheet.
func (h HTML) Template() *template.Template {
	return template.Must(template.New("sections").Funcs(template.FuncMap{
		"line":          display.Line,
		"svg":           func(f Figure) template.HTML { return template.HTML(f.SVG) },
		"runTags":       func() []Tag { return h.RunTags },
		"tags":          func(model string) []Tag { return h.ModelTags[model] },
		"shades":        func() []shade { return shades },
		"textLinks":     h.textLinks,
		"cellLinks":     h.cellLinks,
		"rows":          Table.fullRows,
		"columnClasses": Table.columnClasses,
		"cellClass":     cellClass,
		"along":         along,
	}).Parse(sectionsHTML))
}

// link is text, with its address if it has one.
type link struct {
	Text string
	To   template.URL
}

func (h HTML) linkTo(trials Trials, text string) link {
	if h.Address == nil || text == "" || text == Dash {
		return link{Text: text}
	}
	return link{text, template.URL(h.Address(trials))}
}

var trialID = regexp.MustCompile(`\b[0-9a-f]{16}\b`)

// textLinks links the trial ids in text. Other hashes match no trial, and stay as they are.
func (h HTML) textLinks(text string) (pieces []link) {
	text, from := display.Block(text), 0
	for _, at := range trialID.FindAllStringIndex(text, -1) {
		id := text[at[0]:at[1]]
		pieces, from = append(pieces, link{Text: text[from:at[0]]}, h.linkTo(Trials{TrialID: id}, id)), at[1]
	}
	return append(pieces, link{Text: text[from:]})
}

func (h HTML) cellLinks(c Cell) []link {
	text := cmp.Or(display.Line(c.Model), c.Text)
	switch {
	case c.Anchor != "":
		return []link{{display.Line(text), template.URL("#" + c.Anchor)}}
	case c.Trials != nil:
		return []link{h.linkTo(*c.Trials, display.Block(text))}
	}
	return h.textLinks(text)
}

// fullRows fills a row that stops short with empty cells.
func (t Table) fullRows() (rows [][]Cell) {
	for _, row := range t.Rows {
		rows = append(rows, slices.Concat(row, make([]Cell, len(t.Head)-len(row))))
	}
	return rows
}

// columnClasses sets figures to the right, and gives bars and sentences room.
func (t Table) columnClasses() []string {
	classes := make([]string, len(t.Head))
	for i := range classes {
		switch cells := t.column(i); {
		case slices.ContainsFunc(cells, func(c Cell) bool { return c.Bar != nil }):
			classes[i] = "chart"
		case slices.ContainsFunc(cells, Cell.hasSentence):
			classes[i] = "long"
		case i > 0 && !slices.ContainsFunc(cells, Cell.isWords):
			classes[i] = "figure"
		}
	}
	return classes
}

func (c Cell) hasSentence() bool {
	const longestLabel = 40
	return slices.ContainsFunc(append(strings.Split(c.Note, "\n"), c.Text), func(line string) bool { return utf8.RuneCountInString(line) > longestLabel })
}

func (c Cell) isWords() bool {
	first, _ := utf8.DecodeRuneInString(c.Text)
	looksLikeFigure := strings.ContainsRune("0123456789+-−<>"+Dash, first) && !trialID.MatchString(c.Text)
	return c.Value == nil && c.Lower == nil && c.Text != "" && !looksLikeFigure
}

// shade is one colour of a heatmap, for the rates up to and including its own.
type shade struct {
	Class, Label string
	upTo         float64
}

// The shades are the same in every report, and finer at the low rates where good models differ.
var shades = []shade{
	{"heat0", "0%", 0}, {"heat1", "to 2%", 0.02}, {"heat2", "to 5%", 0.05}, {"heat3", "to 10%", 0.1},
	{"heat4", "to 20%", 0.2}, {"heat5", "to 35%", 0.35}, {"heat6", "to 50%", 0.5}, {"heat7", "over 50%", 1},
}

func cellClass(c Cell, column string) string {
	const rounding = 1 + 1e-9 // so that two cells which both read 10.0% get one colour
	for _, s := range shades {
		if c.Heat != nil && *c.Heat <= s.upTo*rounding {
			return strings.TrimSpace(column + " heat " + s.Class)
		}
	}
	return column
}

// along places a rate on an axis from 0 to end, as an SVG length. It is "" for NULL.
func along(end float64, rate *float64) string {
	if rate == nil {
		return ""
	}
	return fmt.Sprintf("%.2f%%", 100**rate/end)
}
