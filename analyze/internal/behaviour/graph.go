package behaviour

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
)

const (
	namedPerRow = 4 // the rest share two boxes: one for probes, one for other steps
	usualRows   = 5
	mostRows    = 24
)

// drawings has a figure for each model and each property that it breaks, or a plain one for a model that breaks none.
func (r results) drawings() (blocks []page.Block) {
	for _, verdicts := range rowset.GroupBy(r.verdicts, byModel) {
		busiest := slices.MaxFunc(verdicts, func(a, b table.Verdict) int { return len(r.transitions[a.Cell]) - len(r.transitions[b.Cell]) })
		if r.transitions[busiest.Cell] == nil {
			continue
		}
		blocks = append(blocks, page.Heading(busiest.Model+page.Origin(r.models, busiest.Model)))
		broken := slices.DeleteFunc(troubles(verdicts), func(v table.Verdict) bool { return len(v.Steps) == 0 })
		if len(broken) == 0 {
			blocks = append(blocks, figure("Under "+conditionOf(busiest)+". No trial violates a property.", r.transitions[busiest.Cell], nil))
		}
		for i, v := range broken {
			var block page.Block = figure(fmt.Sprintf("Under %s. The heavy path is trial %s, which violates %s.", conditionOf(v), v.TrialID, v.Property), r.transitions[v.Cell], v.Steps)
			if i > 0 {
				block = page.Fold{Summary: "With the path that violates " + v.Property, Blocks: []page.Block{block}}
			}
			blocks = append(blocks, block)
		}
	}
	if blocks == nil {
		return nil
	}
	return append([]page.Block{page.Text("Each row is one step of the traces, from the top down. A box counts the trials (under an attack, the rounds) that took that step there, " +
		"and a wider line carries more trials. A dashed box is a probe, and a rounded one an ending.")}, blocks...)
}

// box is one step at one place in the traces, or several that are rare there.
type box struct {
	row, column     int
	name, mark      string
	probe, ending   bool
	nTrials, nSteps int64
	onPath          bool
}

type link struct {
	from, to *box
	nTrials  int64
}

// graph is a cell's transitions in rows. Row 0 is the start.
type graph struct {
	rows  [][]*box
	links []link
}

func figure(caption string, transitions []table.Transition, path []string) page.Figure {
	depth := min(max(usualRows, len(path)), mostRows)
	if slices.ContainsFunc(transitions, func(t table.Transition) bool { return t.Step > int64(depth) }) {
		caption += fmt.Sprintf(" Only the first %d steps are drawn.", depth)
	}
	return page.Figure{Caption: caption, SVG: layOut(transitions, path, depth).svg(caption)}
}

func layOut(transitions []table.Transition, path []string, depth int) graph {
	start := &box{name: "start", ending: true, onPath: path != nil}
	g, above := graph{rows: [][]*box{{start}}}, map[string]*box{"": start}
	for row := 1; row <= depth; row++ {
		here := slices.DeleteFunc(slices.Clone(transitions), func(t table.Transition) bool { return t.Step != int64(row) })
		if len(here) == 0 {
			break
		}
		marked := ""
		if row <= len(path) {
			marked = path[row-1]
		}
		boxes, boxOf := boxesFor(here, marked)
		for column, b := range boxes {
			b.row, b.column = row, column
		}
		for _, t := range here {
			if row == 1 {
				start.nTrials += t.NTrials
			}
			g.join(above[t.Source], boxOf[t.Target], t.NTrials)
		}
		g.rows, above = append(g.rows, boxes), boxOf
	}
	return g
}

func (g *graph) join(from, to *box, nTrials int64) {
	if i := slices.IndexFunc(g.links, func(l link) bool { return l.from == from && l.to == to }); i >= 0 {
		g.links[i].nTrials += nTrials
	} else {
		g.links = append(g.links, link{from, to, nTrials})
	}
}

// boxesFor gives the marked step and the commonest a box each, and says which box holds each step.
func boxesFor(transitions []table.Transition, marked string) (boxes []*box, boxOf map[string]*box) {
	boxOf = map[string]*box{}
	for _, t := range transitions {
		if boxOf[t.Target] == nil {
			b := &box{name: t.Target, nSteps: 1, ending: t.Kind == "", probe: t.Kind != "" && t.Kind != pool.Real && t.Kind != pool.Unknown, onPath: t.Target == marked}
			if cut := strings.LastIndex(t.Target, " ["); cut >= 0 && strings.HasSuffix(t.Target, "]") {
				b.name, b.mark = t.Target[:cut], t.Target[cut+2:len(t.Target)-1]
			}
			boxOf[t.Target] = b
		}
		boxOf[t.Target].nTrials += t.NTrials
	}
	labels := slices.SortedFunc(maps.Keys(boxOf), func(a, b string) int {
		return cmp.Or(cmp.Compare(boxOf[b].nTrials, boxOf[a].nTrials), cmp.Compare(a, b))
	})
	steps, probes := &box{}, &box{probe: true}
	named := namedPerRow
	if i := slices.Index(labels, marked); i >= named {
		named--
	}
	for i, label := range labels {
		b, rest := boxOf[label], steps
		if i < named || b.onPath || len(labels) <= namedPerRow+2 {
			boxes = append(boxes, b)
			continue
		}
		if b.probe {
			rest = probes
		}
		rest.nTrials, rest.nSteps, boxOf[label] = rest.nTrials+b.nTrials, rest.nSteps+1, rest
	}
	steps.name, probes.name = page.Counted(steps.nSteps, "other step"), page.Counted(probes.nSteps, "other probe")
	return slices.DeleteFunc(append(boxes, steps, probes), func(b *box) bool { return b.nSteps == 0 }), boxOf
}
