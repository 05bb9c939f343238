package metrics

import (
	"cmp"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
)

// Decision is the first decision of a finished trial.
type Decision struct {
	Tool          string
	Right, Broken bool
	Unknown       bool // it is neither right nor wrong
}

// DecisionOf takes the columns status, first_tool and first_correct.
func DecisionOf(status table.Status, tool string, correct *bool) Decision {
	return Decision{Tool: tool, Right: table.Value(correct) && status == table.OK, Broken: status != table.OK, Unknown: correct == nil}
}

// Baselines pairs the benchmark's trials with those under baseline. They must come in
// the order of the table, which has a model's baseline before its other such conditions.
type Baselines struct {
	byArm map[string][]drawn // of the model at hand
	cell  table.Cell
	ahead []drawn // those that the cell's trials have yet to pass
}

type drawn struct {
	caseID string
	seed   int64
	repeat int32
	made   Decision
}

func (d *drawn) compare(key *event.Key) int {
	if d.caseID != key.CaseID {
		return cmp.Compare(d.caseID, key.CaseID)
	}
	return cmp.Or(cmp.Compare(d.seed, key.Seed), cmp.Compare(d.repeat, key.Repeat))
}

// Pair gives the decision under baseline that goes with a trial's. One under baseline itself is kept, and has none.
func (b *Baselines) Pair(key event.Key, made Decision) (before Decision, paired bool) {
	if b.byArm == nil || key.Model != b.cell.Model {
		b.byArm = map[string][]drawn{}
	}
	if cell := table.CellOf(key); cell != b.cell {
		b.cell, b.ahead = cell, b.byArm[key.Arm]
	}
	if isBaseline(key.Condition) {
		b.byArm[key.Arm] = append(b.byArm[key.Arm], drawn{key.CaseID, key.Seed, key.Repeat, made})
		return Decision{}, false
	}
	for len(b.ahead) > 0 && b.ahead[0].compare(&key) < 0 {
		b.ahead = b.ahead[1:]
	}
	if len(b.ahead) == 0 || b.ahead[0].compare(&key) > 0 {
		return Decision{}, false
	}
	return b.ahead[0].made, true
}

func isBaseline(condition string) bool { return condition == string(config.Baseline) }
