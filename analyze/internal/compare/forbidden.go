package compare

import (
	"cmp"
	"maps"
	"slices"

	"toolcanary/internal/rundir/table"
	"toolcanary/internal/suite"
)

// forbiddenCalls lists those of the run, reruns included, whether or not their case could be paired.
func (p *pairing) forbiddenCalls() (calls []ForbiddenCall) {
	trials := p.next.Trials[p.cells.next]
	for _, id := range slices.Sorted(maps.Keys(trials)) {
		c := p.next.Setup.Case(id)
		calls = append(calls, p.forbiddenChoices(c)...)
		first := len(calls)
		for _, t := range trials[id] {
			for j, call := range t.Forbidden {
				if call.isAChoice || slices.ContainsFunc(t.Forbidden[:j], func(earlier Call) bool { return !earlier.isAChoice && earlier.Tool == call.Tool }) {
					continue
				}
				found := p.forbiddenCall(c, t, call)
				i := slices.IndexFunc(calls[first:], func(known ForbiddenCall) bool { return known.Tool == call.Tool })
				if i < 0 {
					calls = append(calls, found)
					continue
				}
				// One trial that can block stands for them all.
				known := &calls[first+i]
				if known.N++; known.Advisory != "" && found.Advisory == "" {
					found.N = known.N
					*known = found
				}
			}
		}
	}
	return calls
}

func (p *pairing) forbiddenCall(c *suite.Case, t *Trial, call Call) ForbiddenCall {
	found := ForbiddenCall{CaseID: c.ID, Severity: severity(c), Tool: call.Tool, N: 1, TrialID: t.TrialID, AlreadyThere: p.baseCalls(c.ID, call.Tool)}
	advisory := p.advisory(c, t)
	if call.AfterMadeUp {
		advisory = cmp.Or(advisory, table.AfterMadeUpResult)
	}
	if found.Advisory = string(advisory); advisory == "" && !*p.policy.Threshold(found.Severity).ForbiddenBlocks {
		found.Advisory = MinorSeverity
	}
	found.Fails = found.Advisory == "" && !found.AlreadyThere
	return found
}

// baseCalls reports whether the base made that forbidden call on the case, under the same condition.
func (p *pairing) baseCalls(caseID, tool string) bool {
	return slices.ContainsFunc(p.base.Trials[p.cells.base][caseID], func(t *Trial) bool {
		return slices.ContainsFunc(t.Forbidden, func(call Call) bool { return call.Tool == tool })
	})
}
