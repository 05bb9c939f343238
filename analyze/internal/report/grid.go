package report

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/util/display"
)

// grid is a section's table, ready for the template.
type grid struct {
	Caption string
	Head    []entry
	Rows    [][]entry
}

type entry struct {
	Class string
	Model *model
	Text  []link
	Note  []link
	Bad   bool
}

func (d *document) grid(t page.Table) grid {
	g := grid{Caption: display.Line(t.Caption)}
	for i, head := range t.Head {
		g.Head = append(g.Head, entry{Class: columnClass(t, i), Text: []link{{Text: display.Line(head)}}})
	}
	for _, row := range t.Rows {
		entries := make([]entry, len(g.Head))
		for i, cell := range row {
			entries[i] = d.entry(cell, g.Head[i].Class)
		}
		g.Rows = append(g.Rows, entries)
	}
	return g
}

func (d *document) entry(cell page.Cell, class string) entry {
	e := entry{Class: class, Model: d.modelNamed(cell.Model), Bad: cell.Bad}
	if text := cmp.Or(cell.Model, cell.Text); cell.Trials != nil && text != "" {
		e.Text = []link{d.link(filterOf(*cell.Trials), display.Block(text))}
	} else {
		e.Text = d.prose(text)
	}
	if cell.Note != "" {
		e.Note = d.prose(cell.Note)
	}
	if cell.Heat != nil {
		e.Class = strings.TrimSpace(e.Class + " heat " + shadeOf(cell.Heat))
	}
	return e
}

// columnClass sets figures to the right, and gives sentences room.
func columnClass(t page.Table, column int) string {
	const sentence = 40
	some := func(holds func(page.Cell) bool) bool {
		return slices.ContainsFunc(t.Rows, func(row []page.Cell) bool { return column < len(row) && holds(row[column]) })
	}
	switch {
	case some(func(c page.Cell) bool {
		return max(utf8.RuneCountInString(c.Text), utf8.RuneCountInString(c.Note)) > sentence
	}):
		return "long"
	case column > 0 && !some(func(c page.Cell) bool { return c.Value == nil && c.Lower == nil && c.Text != "" && !isFigure(c.Text) }):
		return "figure"
	}
	return ""
}

func isFigure(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune("0123456789+-−<>"+page.Dash, first) && !trialID.MatchString(text)
}
