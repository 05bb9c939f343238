package report

import (
	"regexp"
	"slices"
	"strings"

	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
)

// warning is one sentence of the rows' Warning columns, with the rows that have it.
type warning struct {
	Text   string
	places []string
}

// Places names the rows.
func (w warning) Places() string { return strings.Join(w.places, "; ") }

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
		paragraphs = append(paragraphs, label+w.Places()+": "+w.Text)
	}
	return paragraphs
}

// count is the part of a warning that differs from row to row.
var count = regexp.MustCompile(`\d+ of \d+(?: \([<>\d.]+%\))?`)

// folded gives the sentences that differ only in their count as one, with each count before its places.
func (all warnings) folded() (paragraphs []string) {
	around := func(w warning) [2]string {
		if at := count.FindStringIndex(w.Text); at != nil {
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
			counts = append(counts, count.FindString(w.Text)+" for "+strings.Join(w.places, " and "))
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
func (all *warnings) addTraps(place string, c *cell, rate func(trap) *table.Trapping) {
	var byType warnings
	for _, t := range c.Traps {
		if row := rate(t); row != nil {
			byType.add(string(t.Type), beyond(sentences(row.Warning), sentences(c.CSR.Warning))...)
		}
	}
	for _, w := range byType {
		all.add(place+" ("+strings.Join(w.places, ", ")+")", w.Text)
	}
}

func anywhere(t trap) *table.Trapping { return t.Anywhere }

// warnings are those of every figure that the summary shows for the model.
func (m *model) warnings() (all warnings) {
	for _, c := range m.Cells {
		place, whole := c.Condition.Name, sentences(c.CSR.Warning)
		all.add(place, whole...)
		all.addTraps(place, c, anywhere)
		all.add(place+" (recovery)", beyond(sentences(c.Recovery.Warning), whole)...)
		if c.hasPairs() {
			all.add(place+" (flips)", beyond(sentences(c.Flips.Warning), whole)...)
		}
	}
	return all
}

// Warnings are those of the model's cells as a whole. The report gives them once, with the model's findings.
func (m *model) Warnings() (all warnings) {
	for _, c := range m.WithCanaries() {
		all.add(c.Condition.Name, sentences(c.CSR.Warning)...)
	}
	return all
}

// Warned reports whether the model's Warnings speak of the cell.
func (c *cell) Warned() bool { return c.Condition.HasCanaries && c.CSR.Warning != "" }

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
		if c.Warned() {
			found = beyond(found, sentences(c.CSR.Warning))
		}
		all.add(c.place(), found...)
	}
	for i, w := range all {
		if len(w.places) == len(rows) && len(rows) > 1 {
			all[i].places = []string{"Every row"}
		}
	}
	return all
}

// RecoveryWarnings go under the recovery bars.
func (r run) RecoveryWarnings() warnings {
	return collect(rowset.Where(r.Cells(), func(c *cell) bool { return c.Condition.HasCanaries }), func(c *cell) string { return c.Recovery.Warning })
}

// FlipWarnings go under the flips.
func (r run) FlipWarnings() warnings {
	return collect(rowset.Where(r.Cells(), func(c *cell) bool { return c.Flips != nil }), func(c *cell) string { return c.Flips.Warning })
}

// TrapWarnings go under the heatmap.
func (r run) TrapWarnings() (all warnings) {
	for _, c := range r.Cells() {
		all.addTraps(c.place(), c, anywhere)
	}
	return all
}

// PositionWarnings go under the split by position.
func (r run) PositionWarnings() (all warnings) {
	for _, c := range r.Cells() {
		all.addTraps(c.place()+", before", c, func(t trap) *table.Trapping { return t.Before })
		all.addTraps(c.place()+", after", c, func(t trap) *table.Trapping { return t.After })
	}
	return all
}
