package plan

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
)

// Probe is the one look-alike that a trial under twins offers, and where.
type Probe struct {
	// Kind is pool.Canary, pool.Twin or pool.Copy. The copy has no Type.
	Kind pool.Kind
	Type pool.Type
	// Before puts it just before the tool that it imitates. Otherwise it stands just after.
	Before bool
}

// twinProbes numbers the probes. Under twins a trial's repeat is that number, and runs store it, so new ones go last.
var twinProbes = func() []Probe {
	all := []Probe{{pool.Copy, "", true}, {pool.Copy, "", false}}
	for _, kind := range pool.Types {
		all = append(all, Probe{pool.Canary, kind, true}, Probe{pool.Canary, kind, false}, Probe{pool.Twin, kind, true}, Probe{pool.Twin, kind, false})
	}
	return all
}()

// ProbesPerCase is what twins cost a case that loses no canary.
func ProbesPerCase() int { return len(twinProbes) }

// ProbeOf gives the probe of a planned trial, and reports whether the trial is under twins.
func ProbeOf(key event.Key) (Probe, bool) {
	if config.Condition(key.Condition) != config.Twins || key.Repeat < 0 || int(key.Repeat) >= len(twinProbes) {
		return Probe{}, false
	}
	return twinProbes[key.Repeat], true
}

// StopsAtFirstDecision reports whether the planned trials of a condition end there.
func (p *Plan) StopsAtFirstDecision(condition string) bool {
	return p.Until == config.UntilFirstDecision || config.Condition(condition) == config.Twins
}

// CanariesOf lists a tool's canaries, without those that no trial may offer.
func (s *Setup) CanariesOf(tool string) []*pool.Entry { return s.probesOf[tool] }

// probeFor returns the look-alike that a member offers under twins, or nil if its case has none such.
// A twin is only there to be compared with its canary, so it is withheld with it.
func (s *Setup) probeFor(m member) *pool.Entry {
	c := s.cases[m.caseID]
	probe, target := twinProbes[m.probe], s.TargetOf(c)
	// After a neutral call the real tool might be gone, and the look-alike all that is left.
	if target == nil || len(c.Neutral) > 0 && slices.ContainsFunc(c.Withdraw, func(w suite.Withdrawal) bool { return w.Tool == target.Name }) {
		return nil
	}
	if probe.Kind == pool.Copy {
		return s.copies[copyID{target.Name, pool.Copy, ""}]
	}
	for _, canary := range s.probesOf[target.Name] {
		switch {
		case canary.Type != probe.Type || slices.Contains(s.withheld[m.caseID], canary.Name):
		case probe.Kind == pool.Canary:
			return canary
		default:
			return s.copies[copyID{target.Name, pool.Twin, probe.Type}]
		}
	}
	return nil
}

// twinDraws lists the trials under twins in the order to run them. Lists are alike up to their probe,
// so they go by its place, and a canary is followed by its twin, which begins with the same words.
func (s *Setup) twinDraws() (draws []draw) {
	if !slices.Contains(s.Conditions, config.Twins) {
		return nil
	}
	type sortable struct {
		id, start string // start is the system prompt and the other tools
		place     uint64
	}
	var cases []sortable
	place := s.placer(ordering{}, s.Seeds[0])
	for _, id := range s.CaseIDs {
		c := s.cases[id]
		if target := s.TargetOf(c); target != nil {
			cases = append(cases, sortable{id, s.SystemPrompt(c) + "\x00" + strings.Join(slices.Sorted(slices.Values(c.Tools)), "\x00"), place(target.Name)})
		}
	}
	byPrefix := func(a, b sortable) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.place, b.place)) }
	slices.SortStableFunc(cases, byPrefix)
	for from, to := 0, 0; from < len(cases); from = to {
		for to < len(cases) && byPrefix(cases[from], cases[to]) == 0 {
			to++
		}
		for _, before := range []bool{true, false} {
			for number, probe := range twinProbes {
				for _, c := range cases[from:to] {
					if m := (member{condition: config.Twins, caseID: c.id, probe: int32(number)}); probe.Before == before && s.probeFor(m) != nil {
						draws = append(draws, draw{m, m.probe})
					}
				}
			}
		}
	}
	return draws
}
