package study

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/page"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
)

// title turns table-1 into Table 1.
func title(name string) string {
	return strings.Replace(strings.ToUpper(name[:1])+strings.ReplaceAll(name[1:], "-", " "), "Csr", "CSR", 1)
}

// Title is the exhibit's name in words.
func (e Exhibit) Title() string { return title(e.Name) }

func missing(name, needs string) Exhibit {
	subject := "The table " + name
	if unicode.IsDigit(rune(name[len(name)-1])) {
		subject = title(name)
	}
	return Exhibit{Name: name, Missing: subject + " needs " + needs + "."}
}

// grid gathers a table, whose last column holds its rows' doubts if any has one.
type grid struct {
	head   []string
	rows   [][]page.Cell
	doubts []string
}

func newGrid(head ...string) *grid { return &grid{head: head} }

func (g *grid) add(doubts table.Doubts, cells ...page.Cell) {
	g.rows, g.doubts = append(g.rows, cells), append(g.doubts, display.Sentences(doubts.Undefined, doubts.Warning))
}

func (g *grid) exhibit(name, needs string, caption ...string) Exhibit {
	if len(g.rows) == 0 {
		return missing(name, needs)
	}
	t := page.Table{Caption: display.Sentences(caption...), Head: g.head, Rows: g.rows}
	if slices.ContainsFunc(g.doubts, func(text string) bool { return text != "" }) {
		t.Head = append(t.Head, "Note")
		for i, text := range g.doubts {
			t.Rows[i] = append(t.Rows[i], page.Cell{Text: text})
		}
	}
	return Exhibit{Name: name, Caption: t.Caption, Table: &t}
}

func words[Text ~string](text Text) page.Cell {
	if text == "" {
		return page.Cell{Text: page.Dash}
	}
	return page.Cell{Text: string(text)}
}

func modelCell(model string) page.Cell { return page.Cell{Text: model, Model: model} }

func conditionCell(condition, arm string) page.Cell { return words(page.ConditionName(condition, arm)) }

func trialsOf(key table.Cell) *page.Trials {
	return &page.Trials{Model: key.Model, Condition: key.Condition, Arm: key.Arm}
}

func linked(cell page.Cell, trials *page.Trials) page.Cell {
	cell.Trials = trials
	return cell
}

func rateCell(r table.CaseRate) page.Cell { return page.Rate(r.Rate, r.Lower, r.Upper, r.NTrials) }

func percentCell(rate *float64) page.Cell { return page.Cell{Text: page.Percent(rate), Value: rate} }

// decimal has a true minus sign, and no sign on what rounds to 0.
func decimal(format string, x *float64) string {
	if x == nil {
		return page.Dash
	}
	text := fmt.Sprintf(format, *x)
	if strings.Trim(text, "+-0.") == "" {
		return strings.TrimLeft(text, "+-")
	}
	return strings.Replace(text, "-", "−", 1)
}

func numberCell(format string, x *float64) page.Cell {
	return page.Cell{Text: decimal(format, x), Value: x}
}

// points writes a difference of rates, in hundredths.
func points(x *float64) string {
	if x == nil {
		return page.Dash
	}
	return decimal("%+.1f", new(100**x))
}

func span(write func(*float64) string, lower, upper *float64) page.Cell {
	if lower == nil {
		return words("")
	}
	return page.Cell{Text: write(lower) + " to " + write(upper), Lower: lower, Upper: upper}
}

func pValue(p *float64) string {
	if p != nil && *p < 0.001 {
		return "< 0.001"
	}
	return decimal("%.3f", p)
}

func pCell(p *float64) page.Cell { return page.Cell{Text: pValue(p), Value: p} }

// pIs goes into a sentence.
func pIs(p *float64) string {
	text := pValue(p)
	return "p " + display.When(text[0] != '<', "= ") + text
}

func significant(p *float64) bool { return p != nil && *p <= estimate.Alpha }

// changeCells are the columns that changeHead names.
func changeCells(key table.Cell, c table.PairedChange) []page.Cell {
	delta := page.Cell{Text: points(c.Delta), Value: c.Delta, Lower: c.Lower, Upper: c.Upper, Trials: trialsOf(key)}
	if c.Delta != nil {
		delta.Text, delta.Note = delta.Text+" points", span(points, c.Lower, c.Upper).Text
	}
	return []page.Cell{delta, span(points, c.BootstrapLower, c.BootstrapUpper), pCell(c.PHolm), page.Count(c.NCases)}
}

func changeHead(delta string) []string { return []string{delta, "Bootstrap", "Corrected p", "Cases"} }
