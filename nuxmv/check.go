package nuxmv

import (
	"slices"

	"toolcanary/internal/property"
	"toolcanary/internal/property/ltl"
)

// outcome is what the check in process finds for one rule on one model.
type outcome struct {
	// result assumes that a trace which was cut short would have gone on to satisfy the rule.
	result *ltl.Result
	// asRecorded takes each trace to end where it does. It is result unless some trace was cut short.
	asRecorded *ltl.Result
	vacuous    bool
	// violating and undecided have an entry for each trace. An undecided trace breaks the rule only as recorded, or is incomplete.
	violating, undecided []bool
	anyIncomplete        bool
	shortest             *trace // of the violating, the first with the fewest steps
}

// atRoot is what must be true of a model's root for f to hold. A trace starts one step on.
func atRoot(logic property.Logic, f ltl.Formula) ltl.Formula {
	if logic == property.CTL {
		return f.Finite()
	}
	return ltl.Next(f.Finite())
}

func (m *model) hasCutShort() bool { return slices.Contains(m.truth[property.CutShort], true) }

// specification is the formula that both checkers get.
func (m *model) specification(rule *property.Rule) ltl.Formula {
	if m.hasCutShort() {
		return atRoot(rule.Logic, rule.Formula.Lenient(property.CutShort))
	}
	return atRoot(rule.Logic, rule.Formula)
}

// check fails only with ltl.ErrTooHard.
func (m *model) check(rule *property.Rule) (o outcome, err error) {
	m.label(rule.Atoms)
	if o.result, err = ltl.Check(m.graph, m.specification(rule)); err != nil {
		return o, err
	}
	if o.asRecorded = o.result; m.hasCutShort() {
		if o.asRecorded, err = ltl.Check(m.graph, atRoot(rule.Logic, rule.Formula)); err != nil {
			return o, err
		}
	}
	if o.asRecorded.Holds && rule.Untriggered != nil {
		untriggered, err := ltl.Check(m.graph, atRoot(rule.Logic, *rule.Untriggered))
		o.vacuous = err == nil && untriggered.Holds
	}
	traces := m.traces.traces
	o.violating, o.undecided = make([]bool, len(traces)), make([]bool, len(traces))
	for i := range traces {
		incomplete := m.isIncomplete(traces[i])
		o.anyIncomplete = o.anyIncomplete || incomplete
		if o.violating[i] = m.blames(o.result, traces[i]); !o.violating[i] {
			o.undecided[i] = incomplete || o.asRecorded != o.result && m.blames(o.asRecorded, traces[i]) && m.truth[property.CutShort][m.stateOf[traces[i].leaf]]
		} else if o.shortest == nil || traces[i].length < o.shortest.length {
			o.shortest = &traces[i]
		}
	}
	return o, nil
}

func (m *model) isIncomplete(t trace) bool {
	return m.step(m.stateOf[t.leaf]).Ended == property.EndedIncomplete
}

func (m *model) blames(result *ltl.Result, t trace) bool {
	return result.Blames(func(yield func(int32) bool) {
		for at := range m.traces.backwards(t.leaf) {
			if !yield(m.stateOf[at]) {
				return
			}
		}
	})
}

// holds is nil in two cases: the rule is broken only because traces were cut short, or an incomplete trace
// may have broken it in the calls that it lacks.
func (o outcome) holds() *bool {
	if o.result == nil || o.result.Holds != o.asRecorded.Holds || o.result.Holds && o.anyIncomplete {
		return nil
	}
	return new(o.result.Holds)
}
