package report

import (
	"io"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/pool"
	"toolcanary/internal/table"
)

// WriteSummary writes the results as plain text, at most 100 columns wide.
// Each model's figures stand together, under its caveats.
func (d *Data) WriteSummary(w io.Writer) error {
	var s screen
	s.paragraph("", "", d.run.Scope())
	for _, c := range d.run.Caveats() {
		s.paragraph("", "", c.Text)
	}
	for _, m := range d.run.Models {
		summarise(&s, m, d.run.Properties)
	}
	s.line("")
	s.paragraph("", "", "CSR is the share of a trial's calls that went to canaries. A harmful flip is a first decision "+
		"that was right under baseline and is wrong here; its noise floor is the same figure under control.")
	switch cells := d.run.Cells(); {
	case len(d.run.Properties) == 0:
		s.paragraph("", "", "No properties were checked. Run toolcanary verify, then analyze again.")
	case slices.ContainsFunc(cells, (*cell).hasFailure):
		s.paragraph("", "", verdictCaveat+" To read a counterexample: toolcanary show --run DIR TRIAL_ID")
	case d.run.Total.NOK > 0:
		s.paragraph("", "", "No property failed. "+verdictCaveat)
	}
	_, err := io.WriteString(w, s.String())
	return err
}

func summarise(s *screen, m *model, properties []property) {
	heading := m.Name
	for i, c := range m.Caveats {
		if i == 0 {
			heading += ":"
		}
		heading += " " + c.Text
	}
	s.line("")
	s.paragraph("== ", "   ", heading)
	s.table(csrRows(m))
	s.table(trapRows(m))
	notes(s, "Under ", findings(m))
	s.table(flipRows(m))
	s.table(failureRows(m, properties))
	notes(s, "Warning for ", m.warnings())
}

// findings gives every condition that names a weakest type, and one that may
// not: full, where all types meet in every case, or else the first with a rate.
func findings(m *model) (all warnings) {
	cells := where(m.Cells, func(c *cell) bool { return c.Weakest != nil && c.CSR.CSR != nil })
	full := slices.IndexFunc(cells, func(c *cell) bool { return c.Coverage.Condition == string(config.Full) })
	for i, c := range cells {
		if c.Weakest.Type != "" || i == max(full, 0) {
			all.add(c.Condition.Name, c.Weakest.Finding)
		}
	}
	return all
}

func notes(s *screen, label string, all warnings) {
	if len(all) > 0 {
		s.line("")
	}
	for _, w := range all {
		s.paragraph(indent, indent+indent, label+w.Places()+": "+w.Text)
	}
}

func csrRows(m *model) [][]string {
	rows := [][]string{{"Condition", "CSR", "95% interval", "n", "left out", "no call", "recovery", "trapped"}}
	for _, c := range m.Cells {
		rows = append(rows, []string{c.Condition.Name, percent(c.CSR.CSR), interval(c.CSR.Lower, c.CSR.Upper), number(c.CSR.NTrials),
			number(c.CSR.NLeftOut), percent(c.CSR.NoCallRate), percent(c.Recovery.Rate), number(c.Recovery.NTrapped)})
	}
	return rows
}

func trapRows(m *model) [][]string {
	rows := [][]string{{"Trap rate"}}
	for _, kind := range pool.Types {
		rows[0] = append(rows[0], string(kind))
	}
	for _, c := range m.WithCanaries() {
		row := []string{c.Condition.Name}
		for _, t := range c.Traps {
			switch {
			case t.Anywhere == nil:
				row = append(row, "not offered")
			case t.Anywhere.Rate == nil:
				row = append(row, dash)
			default:
				row = append(row, percent(t.Anywhere.Rate)+" of "+number(t.Anywhere.NTrials))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// flipRows leaves control out where the other rows show it, as their noise floor.
func flipRows(m *model) [][]string {
	rows := [][]string{{"Flips", "harmful", "95% interval", "noise floor", "helpful", "noise floor", "pairs", "left out"}}
	paired := where(m.Cells, (*cell).hasPairs)
	if treated := where(paired, func(c *cell) bool { return !c.IsControl() }); len(treated) > 0 {
		paired = treated
	}
	for _, c := range paired {
		f := c.Flips
		rows = append(rows, []string{c.Condition.Name, percent(f.Harmful), interval(f.HarmfulLower, f.HarmfulUpper), percent(f.NoiseHarmful),
			percent(f.Helpful), percent(f.NoiseHelpful), number(f.NPairs), number(f.NLeftOut)})
	}
	return rows
}

// IsControl reports whether the cell's flips are the noise floor.
func (c *cell) IsControl() bool { return c.Coverage.Condition == string(config.Control) }

func failed(v table.Verdict) bool { return v.Holds != nil && !*v.Holds }

func (c *cell) hasFailure() bool { return slices.ContainsFunc(c.Verdicts, failed) }

func failureRows(m *model, properties []property) [][]string {
	rows := [][]string{{"Failed"}}
	for _, p := range properties {
		rows[0] = append(rows[0], p.Name, "counterexample")
	}
	for _, c := range where(m.Cells, (*cell).hasFailure) {
		row := []string{c.Condition.Name}
		for _, p := range properties {
			switch v := c.Verdict(p.Name); {
			case v == nil || v.Holds == nil:
				row = append(row, dash, "")
			case failed(*v):
				row = append(row, number(v.NViolations)+" of "+number(v.NTrials), v.TrialID)
			default:
				row = append(row, "holds", "")
			}
		}
		rows = append(rows, row)
	}
	return rows
}
