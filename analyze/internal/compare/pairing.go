package compare

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/plan/blocking"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

type cellPair struct{ base, next table.Cell }

type matching struct {
	// models gives the base's name for each model of the run that has a partner.
	models                 map[string]string
	cells                  []cellPair
	onlyInBase, onlyInNext []string
}

func (r *Run) cells() []table.Cell {
	cells := slices.AppendSeq(slices.Collect(maps.Keys(r.Trials)), maps.Keys(r.Unfinished))
	slices.SortFunc(cells, func(a, b table.Cell) int {
		return cmp.Or(cmp.Compare(a.Model, b.Model), config.Condition(a.Condition).Compare(config.Condition(b.Condition)), cmp.Compare(a.Arm, b.Arm))
	})
	return slices.Compact(cells)
}

// matchModels pairs models by name. If that leaves one on each side, the one has replaced the other.
func matchModels(base, next []table.Cell) map[string]string {
	unmatched, partners := map[string]bool{}, map[string]string{}
	for _, cell := range base {
		unmatched[cell.Model] = true
	}
	var added []string
	for _, cell := range next {
		if unmatched[cell.Model] {
			partners[cell.Model] = cell.Model
			delete(unmatched, cell.Model)
		} else if partners[cell.Model] == "" && !slices.Contains(added, cell.Model) {
			added = append(added, cell.Model)
		}
	}
	if len(added) == 1 && len(unmatched) == 1 {
		partners[added[0]] = slices.Collect(maps.Keys(unmatched))[0]
	}
	return partners
}

func matchCells(base, next *Run) matching {
	unmatched, cells := base.cells(), next.cells()
	m := matching{models: matchModels(unmatched, cells)}
	name := func(cell table.Cell) string {
		return cell.Model + " under " + strings.TrimSuffix(cell.Condition+"/"+cell.Arm, "/")
	}
	for _, cell := range cells {
		partner := table.Cell{Model: m.models[cell.Model], Condition: cell.Condition, Arm: cell.Arm}
		if i := slices.Index(unmatched, partner); i >= 0 {
			m.cells, unmatched = append(m.cells, cellPair{partner, cell}), slices.Delete(unmatched, i, i+1)
		} else {
			m.onlyInNext = append(m.onlyInNext, name(cell))
		}
	}
	for _, cell := range unmatched {
		m.onlyInBase = append(m.onlyInBase, name(cell))
	}
	return m
}

// pairing sorts the cases of one cell in two runs.
type pairing struct {
	base, next *Run
	cells      cellPair
	policy     config.Gate
	blocks     map[string]bool // by case id
	yardstick  bool
	shared     []*sharedCase
	// unpaired are the cases of the run that have no base.
	unpaired []*suite.Case
	leftOut  LeftOut
}

type sharedCase struct {
	*suite.Case
	of            *pairing
	pairs, reruns []pair
}

type pair struct{ base, next *Trial }

// pairOf ranks a reply of unknown kind above a wrong call or a broken trial, since only the reply may be right.
// Left out, such pairs would hide a model that stops refusing and starts to call.
func pairOf(base, next *Trial) pair {
	ranked := func(t, other *Trial) *Trial {
		if !t.Unscored || t.Decision != suite.UnknownReply || other.Unscored || other.FirstCorrect || other.Status == table.OK && other.Chosen.Tool == "" {
			return t
		}
		better := *t
		better.FirstCorrect, better.Unscored = true, false
		return &better
	}
	return pair{ranked(base, next), ranked(next, base)}
}

// scored reports whether both first decisions are known to be right or wrong.
func (p pair) scored() bool { return !p.base.Unscored && !p.next.Unscored }

func pairUp(base, next *Run, cells cellPair, change blocking.Change) *pairing {
	model, _ := next.Setup.Model(cells.next.Model)
	p := &pairing{base: base, next: next, cells: cells, policy: change.Policy, blocks: change.Cases(), yardstick: blocking.IsYardstick(model, next.Setup.Models)}
	before, after := base.Trials[cells.base], next.Trials[cells.next]
	baseProbes, nextProbes := probeHasher(base.Setup), probeHasher(next.Setup)
	basePlans, nextPlans := base.stillPlans(cells.base), next.stillPlans(cells.next)
	for _, id := range slices.Sorted(maps.Keys(after)) {
		c := next.Setup.Case(id)
		switch {
		case before[id] == nil && basePlans[id]:
		case before[id] == nil:
			p.unpaired, p.leftOut.OnlyInRun = append(p.unpaired, c), append(p.leftOut.OnlyInRun, id)
		case !change.AsksTheSame(base.Setup.Case(id), c):
			p.unpaired, p.leftOut.Rewritten = append(p.unpaired, c), append(p.leftOut.Rewritten, id)
		case baseProbes(before[id][0].Key) != nextProbes(after[id][0].Key):
			p.leftOut.OtherProbes = append(p.leftOut.OtherProbes, id)
		default:
			if shared := p.share(c, before[id], after[id]); shared.pairs != nil {
				p.shared = append(p.shared, shared)
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(before)) {
		if after[id] == nil && !nextPlans[id] {
			p.leftOut.OnlyInBase = append(p.leftOut.OnlyInBase, id)
		}
	}
	return p
}

// stillPlans holds the cases that an unfinished cell may yet get trials of.
func (r *Run) stillPlans(cell table.Cell) map[string]bool {
	planned := map[string]bool{}
	if r.Unfinished[cell] > 0 {
		for _, id := range r.Setup.CaseIDs {
			planned[id] = true
		}
	}
	return planned
}

// share pairs trials of the same seed and repeat. Both sides then have as many, which the sign-flip test relies on.
// Runs with no seed in common are paired in order.
func (p *pairing) share(c *suite.Case, before, after []*Trial) *sharedCase {
	type slot struct {
		seed   int64
		repeat int32
	}
	partners := make(map[slot]*Trial, len(before))
	for _, t := range before {
		partners[slot{t.Seed, t.Repeat}] = t
	}
	shared := &sharedCase{Case: c, of: p}
	for _, t := range after {
		switch partner := partners[slot{t.Seed, t.Repeat}]; {
		case partner == nil:
		case p.base.isRerun(t.Key) && p.next.isRerun(t.Key):
			shared.reruns = append(shared.reruns, pairOf(partner, t))
		case !p.base.isRerun(t.Key) && !p.next.isRerun(t.Key):
			shared.pairs = append(shared.pairs, pairOf(partner, t))
		}
	}
	if shared.pairs == nil {
		before, after = p.base.withoutReruns(before), p.next.withoutReruns(after)
		for i := range min(len(before), len(after)) {
			shared.pairs = append(shared.pairs, pairOf(before[i], after[i]))
		}
	}
	return shared
}

func (r *Run) withoutReruns(trials []*Trial) []*Trial {
	return slices.DeleteFunc(slices.Clone(trials), func(t *Trial) bool { return r.isRerun(t.Key) })
}

// probeHasher returns a hash of the canaries and distractors that a trial meets, in whatever order.
func probeHasher(setup *plan.Setup) func(event.Key) string {
	planted := map[plan.OfferID]string{}
	return func(key event.Key) string {
		if condition := config.Condition(key.Condition); condition == config.Baseline || condition == config.Control {
			return ""
		}
		id := setup.OfferID(key)
		if _, known := planted[id]; !known {
			var probes []string
			offer := setup.Offer(key)
			for i, entry := range offer.Entries {
				if entry.Kind != pool.Real {
					probes = append(probes, tree.Compact(offer.Shown[i])+tree.Compact(entry.Returns))
				}
			}
			planted[id] = digest.Of(slices.Sorted(slices.Values(probes))...)
		}
		var borrowed []string
		for _, distractor := range setup.DistractorsOf(key) {
			borrowed = append(borrowed, distractor.Tool)
		}
		return planted[id] + digest.Of(slices.Sorted(slices.Values(borrowed))...)
	}
}

// controls reads a pairing of control cases.
func (p *pairing) controls() (controls []Control) {
	model, _ := p.next.Setup.Model(p.cells.next.Model)
	for _, c := range p.shared {
		right := tally(c.pairs)
		controls = append(controls, Control{
			Model: Model{p.cells.next.Model, model.Baseline}, Condition: p.cells.next.Condition, CaseID: c.ID, Right: right, Moved: right.Base != right.Run,
		})
	}
	return controls
}

func tally(pairs []pair) (right Tally) {
	for _, pair := range pairs {
		if pair.scored() {
			right.Base += count(pair.base.FirstCorrect)
			right.Run += count(pair.next.FirstCorrect)
			right.N++
		}
	}
	return right
}
