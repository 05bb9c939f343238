package metrics

import (
	"toolcanary/internal/event"
	"toolcanary/internal/table"
)

// Decision is the first decision of a finished trial.
type Decision struct {
	Tool          string
	Right, Broken bool
}

// DecisionOf takes the columns status, first_tool and first_correct.
func DecisionOf(status table.Status, tool string, correct bool) Decision {
	return Decision{Tool: tool, Right: correct && status == table.OK, Broken: status != table.OK}
}

// Baselines pairs the benchmark's trials with those under baseline. They must come in
// the order of the table, which has a model's baseline before its other such conditions.
type Baselines struct {
	model     string
	decisions map[draw]Decision
}

type draw struct {
	arm, caseID string
	seed        int64
	repeat      int32
}

// Pair gives the decision under baseline that goes with a trial's. One under baseline itself is kept, and has none.
func (b *Baselines) Pair(key event.Key, made Decision) (before Decision, paired bool) {
	if b.decisions == nil || key.Model != b.model {
		*b = Baselines{key.Model, map[draw]Decision{}}
	}
	at := draw{key.Arm, key.CaseID, key.Seed, key.Repeat}
	if isBaseline(key.Condition) {
		b.decisions[at] = made
		return Decision{}, false
	}
	before, paired = b.decisions[at]
	return before, paired
}
