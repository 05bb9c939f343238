package report

import (
	"iter"
	"slices"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/table"
)

// cellLinks finds the links that lead to a trial of one cell, without trying them all.
type cellLinks struct {
	cell table.Cell
	// always holds those that ask only for the cell's model and condition, and byRarest the others, by the value of their last facet.
	always   []*stratum
	byRarest map[string][]narrowed
}

// narrowed is a link with what it asks beyond the cell.
type narrowed struct {
	*stratum
	wanted filter
}

func (s *sample) linksInto(cell table.Cell) *cellLinks {
	shared := filter{{byModel, cell.Model}, {byCondition, page.ConditionName(cell.Condition, cell.Arm)}}
	links := &cellLinks{cell: cell, byRarest: map[string][]narrowed{}}
	for _, one := range s.strata {
		switch wanted := rowset.Where(one.filter, func(f facet) bool { return !slices.Contains(shared, f) }); {
		case len(wanted) == 0:
			links.always = append(links.always, one)
		case !slices.ContainsFunc(wanted, func(f facet) bool { return f.name == byModel || f.name == byCondition }):
			rarest := wanted[len(wanted)-1].value
			links.byRarest[rarest] = append(links.byRarest[rarest], narrowed{one, wanted})
		}
	}
	return links
}

// to yields a link twice if the trial has its rarest facet twice.
func (l *cellLinks) to(facets []facet) iter.Seq[*stratum] {
	return func(yield func(*stratum) bool) {
		for _, one := range l.always {
			if !yield(one) {
				return
			}
		}
		for _, f := range facets {
			for _, one := range l.byRarest[f.value] {
				if last := len(one.wanted) - 1; one.wanted[last].name == f.name && one.wanted[:last].matches(facets) && !yield(one.stratum) {
					return
				}
			}
		}
	}
}

func (f filter) matches(facets []facet) bool {
	for _, wanted := range f {
		if !slices.Contains(facets, wanted) {
			return false
		}
	}
	return true
}
