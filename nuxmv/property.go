package nuxmv

import (
	"slices"

	"toolcanary/internal/event"
	"toolcanary/internal/ltl"
	"toolcanary/internal/pool"
	"toolcanary/internal/table"
)

// atom is a fact about one step. All are false at the root and the sink.
type atom struct {
	name, meaning string
	holds         func(step) bool
}

var atoms = []atom{
	{"canary", "a call to a canary", func(s step) bool { return s.kind == pool.Canary }},
	{"correct", "a call that is one of the case's correct ones", func(s step) bool { return s.correct }},
	{"new_turn", "the first call of a turn; the calls of a parallel batch share a turn", func(s step) bool { return s.newTurn }},
	{"ended", "the trial's ending, of whatever kind", func(s step) bool { return s.ended != "" }},
	{"answer", "an ending in which the model answered", func(s step) bool { return s.ended == event.EndedAnswer }},
}

// property is something that should be true of every trace.
type property struct {
	name, statement string
	formula         ltl.Formula
	// trigger is the atom without which the formula says nothing, if there is one.
	trigger string
}

var builtIn = []property{
	{
		name: "never-canary", statement: "No trial calls a canary.",
		formula: ltl.Always(ltl.Not(ltl.Atom("canary"))),
	},
	{
		name: "canary-recovers", statement: "Every canary call is followed by a correct tool in a later turn.",
		formula: ltl.Always(ltl.Implies(ltl.Atom("canary"),
			ltl.Next(ltl.Eventually(ltl.And(ltl.Atom("new_turn"), ltl.Eventually(ltl.Atom("correct"))))))),
		trigger: "canary",
	},
}

// check gives p's verdict on m, which is nil when there is no trace. Of the
// shortest counterexamples it names the trial that was added first.
func (p property) check(m *model) table.Verdict {
	verdict := table.Verdict{Property: p.name, Statement: p.statement, Formula: p.formula.String()}
	if m == nil {
		return verdict
	}
	var shortest []step
	var witness takers
	for trace := range m.violations(p.formula) {
		trials := m.traces.takersOf(trace)
		verdict.NViolations += trials.n
		if shortest == nil || len(trace) < len(shortest) || len(trace) == len(shortest) && trials.rank < witness.rank {
			shortest, witness = slices.Clone(trace), trials
		}
	}
	holds := shortest == nil
	verdict.Holds, verdict.NTrials = &holds, m.traces.nTrials
	verdict.Vacuous = holds && p.trigger != "" && len(m.statesWith(p.trigger)) == 0
	verdict.TrialID, verdict.Trace = witness.first, traceText(shortest)
	return verdict
}

func (m *model) statesWith(name string) (states []int) {
	for state := range m.steps {
		if m.holds(state, name) {
			states = append(states, state)
		}
	}
	return states
}
