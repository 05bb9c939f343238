package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/util/display"
)

// warning is one sentence of the rows' Warning columns, with the rows that have it.
type warning struct {
	Text   string
	places []string
}

// warnings holds each sentence once.
type warnings []warning

func (all *warnings) add(place string, texts ...string) {
	for _, text := range texts {
		i := slices.IndexFunc(*all, func(w warning) bool { return w.Text == text })
		if i < 0 {
			i, *all = len(*all), append(*all, warning{Text: text})
		}
		if w := &(*all)[i]; !slices.Contains(w.places, place) {
			w.places = append(w.places, place)
		}
	}
}

// under gives each sentence after its places.
func (all warnings) under(label string) (paragraphs []string) {
	for _, w := range all {
		paragraphs = append(paragraphs, label+strings.Join(w.places, "; ")+": "+w.Text)
	}
	return paragraphs
}

// blocks lists the warnings, in a fold if they are many.
func (all warnings) blocks() []page.Block {
	const mostUnfolded = 3
	if len(all) == 0 {
		return nil
	}
	list := []page.Block{page.Notes(all.under("Warning for "))}
	if len(all) <= mostUnfolded {
		return list
	}
	return []page.Block{page.Fold{Summary: fmt.Sprint(len(all), " warnings"), Blocks: list}}
}

// tally is the part of a warning that differs from row to row.
var tally = regexp.MustCompile(`\d+ of \d+(?: \([<>\d.]+%\))?`)

// folded gives the sentences that differ only in their count as one, with each count before its places.
func (all warnings) folded() (paragraphs []string) {
	around := func(w warning) [2]string {
		if at := tally.FindStringIndex(w.Text); at != nil {
			return [2]string{w.Text[:at[0]], w.Text[at[1]:]}
		}
		return [2]string{w.Text}
	}
	for _, alike := range rowset.GroupBy(all, around) {
		if len(alike) == 1 {
			paragraphs = append(paragraphs, warnings(alike).under("Warning for ")...)
			continue
		}
		var counts []string
		for _, w := range alike {
			counts = append(counts, tally.FindString(w.Text)+" for "+strings.Join(w.places, " and "))
		}
		words := around(alike[0])
		paragraphs = append(paragraphs, "Warning: "+words[0]+strings.Join(counts, "; ")+words[1])
	}
	return paragraphs
}

// sentences splits a Warning column, so that a sentence which many rows share can be given once.
func sentences(column string) (found []string) {
	for sentence := range strings.SplitAfterSeq(display.Line(column), ". ") {
		if sentence = strings.TrimSpace(sentence); sentence != "" {
			found = append(found, sentence)
		}
	}
	return found
}

// wording is a sentence without its figures.
func wording(sentence string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, sentence)
}

// beyond drops the sentences that say again, with a part's own figures, what whole says of the cell.
func beyond(part, whole []string) []string {
	return rowset.Where(part, func(sentence string) bool {
		return !slices.ContainsFunc(whole, func(said string) bool { return wording(said) == wording(sentence) })
	})
}

// addTraps adds the warnings of some of a cell's trap rates, beyond those of the cell as a whole.
func (all *warnings) addTraps(place string, c *cell, side string) {
	var byType warnings
	for _, t := range c.Traps {
		if row := t.on(side); row != nil {
			byType.add(string(t.Type), beyond(sentences(row.Warning), sentences(c.CSR.Warning))...)
		}
	}
	for _, w := range byType {
		all.add(place+" ("+strings.Join(w.places, ", ")+")", w.Text)
	}
}

// warnings are those of every figure that the summary shows for the model.
func (m *model) warnings() (all warnings) {
	for _, c := range m.Cells {
		place, whole := c.Condition.Name, sentences(c.CSR.Warning)
		all.add(place, whole...)
		all.addTraps(place, c, "")
		all.add(place+" (recovery)", beyond(sentences(c.Recovery.Warning), whole)...)
		if c.hasPairs() {
			all.add(place+" (flips)", beyond(sentences(c.Flips.Warning), whole)...)
		}
	}
	return all
}

// cellWarnings are those of the model's cells as a whole. The report gives them once, with the model's findings.
func (m *model) cellWarnings() (all warnings) {
	for _, c := range m.withCanaries() {
		all.add(c.Condition.Name, sentences(c.CSR.Warning)...)
	}
	return all
}

// warningAt is the anchor of the model's card if its cellWarnings speak of the cell, and otherwise "".
func (c *cell) warningAt() string {
	if c.Condition.HasCanaries && c.CSR.Warning != "" {
		return c.Model.Anchor
	}
	return ""
}

// place names a cell, with the labels of its model.
func (c *cell) place() string {
	if tags := c.Model.tags(); tags != nil {
		return c.Model.Name + " (" + strings.Join(tags, ", ") + "), " + c.Condition.Name
	}
	return c.Model.Name + ", " + c.Condition.Name
}

// collect gathers a column's warnings, beyond those that the findings give.
func collect(rows []*cell, column func(*cell) string) (all warnings) {
	for _, c := range rows {
		found := sentences(column(c))
		if c.warningAt() != "" {
			found = beyond(found, sentences(c.CSR.Warning))
		}
		all.add(c.place(), found...)
	}
	for i, w := range all {
		if len(w.places) == len(rows) && len(rows) > 1 {
			all[i].places = []string{"every row"}
		}
	}
	return all
}

// recoveryWarnings go under the recovery bars.
func (r run) recoveryWarnings() warnings {
	return collect(rowset.Where(r.cells(), func(c *cell) bool { return c.Condition.HasCanaries }), func(c *cell) string { return c.Recovery.Warning })
}

// flipWarnings go under the flips.
func (r run) flipWarnings() warnings {
	return collect(rowset.Where(r.cells(), func(c *cell) bool { return c.Flips != nil }), func(c *cell) string { return c.Flips.Warning })
}

// trapWarnings go under the heatmap of these sides.
func (r run) trapWarnings(sides ...string) (all warnings) {
	for _, c := range r.cells() {
		for _, side := range sides {
			all.addTraps(strings.TrimSuffix(c.place()+", "+side, ", "), c, side)
		}
	}
	return all
}
