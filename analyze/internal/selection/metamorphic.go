package selection

import (
	"cmp"
	"slices"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/suite"
)

// relation is what a row of the metamorphic table is about.
type relation struct {
	table.Cell
	CaseID  string `parquet:"case_id"`
	Kind    string `parquet:"relation"`
	OtherID string `parquet:"other_case_id"`
}

// relatedPair is a row of aggregate.related_pairs.
type relatedPair struct {
	Of             relation
	TrialID        string `parquet:"trial_id"`
	OtherTrialID   string `parquet:"other_trial_id"`
	Chosen         string `parquet:"chosen"`
	OtherChosen    string `parquet:"other_chosen"`
	Arguments      string `parquet:"first_arguments"`
	OtherArguments string `parquet:"other_arguments"`
}

// relations counts the pairs in which each same_as and differs_from held.
func (a *analysis) relations() (rows []table.MetamorphicPair) {
	if !slices.ContainsFunc(a.setup.Cases, func(c suite.Case) bool { return c.SameAs != "" || c.DiffersFrom != "" }) {
		return nil
	}
	place := map[relation]int{}
	aggregate.Each(a.db, "FROM aggregate.related_pairs ORDER BY model, condition, arm, case_id, seed, repeat, relation DESC", func(p relatedPair) {
		// Under a variant that starts from the target the two cases meet different tools.
		if config.Condition(p.Of.Condition).Reference() == config.TargetOnly || isControlCase(a.cells[p.Of.Cell]) {
			return
		}
		if _, known := place[p.Of]; !known {
			place[p.Of], rows = len(rows), append(rows, table.MetamorphicPair{Cell: p.Of.Cell, CaseID: p.Of.CaseID, Relation: p.Of.Kind, OtherID: p.Of.OtherID})
		}
		row, held := &rows[place[p.Of]], p.held(a.setup)
		row.NPairs, row.NHeld = row.NPairs+1, row.NHeld+rowset.OneIf(held)
		if !held && row.TrialID == "" {
			row.TrialID, row.OtherTrialID, row.Chosen, row.OtherChosen = p.TrialID, p.OtherTrialID, p.Chosen, p.OtherChosen
		}
	})
	return rows
}

func (p relatedPair) held(setup *plan.Setup) bool {
	if p.Chosen == noDecision || p.OtherChosen == noDecision {
		return false
	}
	if p.Of.Kind == "same_as" {
		return p.Chosen == p.OtherChosen
	}
	// Two calls to one tool differ too, if either case names argument values that only one of them has.
	named := slices.Concat(setup.Case(p.Of.CaseID).FirstCalls(), cmp.Or(setup.Case(p.Of.OtherID), &suite.Case{}).FirstCalls())
	return p.Chosen != p.OtherChosen || slices.ContainsFunc(named, func(ref suite.Ref) bool {
		return ref.Matches(p.Chosen, p.Arguments) != ref.Matches(p.Chosen, p.OtherArguments)
	})
}
