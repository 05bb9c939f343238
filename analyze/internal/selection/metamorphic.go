package selection

import (
	"slices"

	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/suite"
)

const (
	sameAs      = "same_as"
	differsFrom = "differs_from"
)

// relate pairs each trial with that of the case it names, and marks it with whether the relation held.
// Under a variant that starts from the target the two cases meet different tools, so there it does nothing.
func relate(cell table.Cell, trials []*trial) (rows []table.MetamorphicPair) {
	variant, _ := config.Condition(cell.Condition).Variant()
	if variant.FromTarget {
		return nil
	}
	place := map[[2]string]int{}
	judge := func(t *trial, relation, otherID string, holds func(a, b *trial) bool) *bool {
		if otherID == "" || !t.finished() {
			return nil
		}
		key := t.Key
		key.CaseID = otherID
		at, found := slices.BinarySearchFunc(trials, key, func(t *trial, key event.Key) int { return t.Compare(key) })
		if !found || !trials[at].finished() {
			return nil
		}
		// An unknown reply differs from a call, but may or may not be of another reply's kind.
		if other := trials[at]; t.FirstTool == "" && other.FirstTool == "" && (t.chosen() == unknownReply || other.chosen() == unknownReply) {
			return nil
		}
		i, known := place[[2]string{t.CaseID, relation}]
		if !known {
			i, rows = len(rows), append(rows, table.MetamorphicPair{Cell: cell, CaseID: t.CaseID, Relation: relation, OtherID: otherID})
			place[[2]string{t.CaseID, relation}] = i
		}
		row, other := &rows[i], trials[at]
		held := t.chosen() != noDecision && other.chosen() != noDecision && holds(t, other)
		row.NPairs, row.NHeld = row.NPairs+1, row.NHeld+rowset.OneIf(held)
		if !held && row.TrialID == "" {
			row.TrialID, row.OtherTrialID, row.Chosen, row.OtherChosen = t.TrialID, other.TrialID, t.chosen(), other.chosen()
		}
		return &held
	}
	for _, t := range trials {
		t.keptChoice = judge(t, sameAs, t.contract.SameAs, func(a, b *trial) bool { return a.chosen() == b.chosen() })
		t.changedChoice = judge(t, differsFrom, t.contract.DiffersFrom, func(a, b *trial) bool { return a.chosen() != b.chosen() || dispatchesApart(a, b) })
	}
	return rows
}

// dispatchesApart is true of two calls to one tool when either case names argument values that only one of them has.
func dispatchesApart(a, b *trial) bool {
	return slices.ContainsFunc(slices.Concat(a.contract.FirstCalls(), b.contract.FirstCalls()), func(ref suite.Ref) bool {
		return ref.Matches(a.FirstTool, a.FirstArguments) != ref.Matches(b.FirstTool, b.FirstArguments)
	})
}
