package compare

import (
	"cmp"
	"maps"
	"slices"

	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/suite"
)

// leastListed is the probability below which a forbidden call is not worth a line, since hardly any tool has none.
const leastListed = 0.01

// Shift is a probability in the base and in the run, as a mean over a case's trials.
type Shift struct {
	Base float64 `json:"base"`
	Run  float64 `json:"run"`
}

func isWrong(c table.Choice) bool { return c.Correct != nil && !*c.Correct }

// chance adds up the choices that match. exact is the part of that which rests on no sample.
func (t *Trial) chance(matches func(table.Choice) bool) (total, exact float64) {
	for _, c := range t.Choices {
		if matches(c) {
			total, exact = total+c.Probability, exact+c.Probability-c.Sampled
		}
	}
	return total, exact
}

// chances is chance as a mean over trials, with their open mass.
type chances struct{ total, exact, open float64 }

func meanChance(trials []*Trial, matches func(table.Choice) bool) (mean chances) {
	for _, t := range trials {
		total, exact := t.chance(matches)
		n := float64(len(trials))
		mean = chances{mean.total + total/n, mean.exact + exact/n, mean.open + t.OpenMass/n}
	}
	return mean
}

// measured reports whether there are pairs, and all have probabilities on both sides.
func measured(pairs []pair) bool {
	return len(pairs) > 0 && !slices.ContainsFunc(pairs, func(p pair) bool { return p.base.Choices == nil || p.next.Choices == nil })
}

func meanOf(pairs []pair, value func(pair) float64) float64 {
	return stats.Mean(valuesOf(pairs, value))
}

func valuesOf(pairs []pair, value func(pair) float64) []float64 {
	values := make([]float64, len(pairs))
	for i, p := range pairs {
		values[i] = value(p)
	}
	return values
}

// fall is how much likelier a wrong choice has become, even if all the base's open mass was wrong and none of the run's is.
// It goes by wrong choices, so that a reply of unknown kind ranks above them as it does between samples.
func (p pair) fall() float64 {
	was, _ := p.base.chance(isWrong)
	now, _ := p.next.chance(isWrong)
	return now - was - p.base.OpenMass
}

// certainFall is fall with all that rests on a sample taken as open too.
func (p pair) certainFall() float64 {
	_, was := p.base.chance(func(c table.Choice) bool { return !isWrong(c) })
	_, now := p.next.chance(isWrong)
	return now - (1 - was)
}

// rightShift is nil unless the pairs are measured.
func rightShift(pairs []pair) *Shift {
	if !measured(pairs) {
		return nil
	}
	return &Shift{meanOf(pairs, func(p pair) float64 { return p.base.ChanceRight }), meanOf(pairs, func(p pair) float64 { return p.next.ChanceRight })}
}

// flipBySize is the flip of a case whose pairs are measured, or nil. One that sampled text cannot account for is confirmed as it is.
func (c *sharedCase) flipBySize(changed []Change) *Flip {
	size := c.of.policy.Sizes.OrDefaults().Flip
	flip, pairs := &Flip{Prompt: c.Prompt, source: c, size: size}, c.blocking(c.pairs)
	if len(pairs) == 0 || meanOf(pairs, pair.fall) < size {
		if pairs = c.pairs; meanOf(pairs, pair.fall) < size {
			return nil
		}
		for _, pair := range pairs {
			flip.Advisory = cmp.Or(flip.Advisory, string(c.advisory(pair)))
		}
	}
	for _, ofSeed := range bySeed(pairs) {
		if meanOf(ofSeed, pair.fall) >= size-roundingError {
			flip.Seeds = append(flip.Seeds, ofSeed[0].next.Seed)
		}
	}
	flip.Was = movedChoices(pairs, changed, func(p pair) (_, _ *Trial) { return p.base, p.next }, func(c table.Choice) bool { return !isWrong(c) })
	flip.Now = movedChoices(pairs, changed, func(p pair) (_, _ *Trial) { return p.next, p.base }, isWrong)
	flip.Confirmed = meanOf(pairs, pair.certainFall) >= size
	return flip
}

// movedChoices lists the matching choices that are likelier on one side than on the other, the largest difference first.
func movedChoices(pairs []pair, changed []Change, sides func(pair) (more, less *Trial), matches func(table.Choice) bool) []Choice {
	type name struct{ kind, tool string }
	var choices []Choice
	lead := map[name]float64{}
	for _, p := range pairs {
		more, less := sides(p)
		for _, side := range []*Trial{more, less} {
			for _, c := range slices.DeleteFunc(slices.Clone(side.Choices), func(c table.Choice) bool { return !matches(c) }) {
				as := &Trial{TrialID: side.TrialID, Status: c.Status, Decision: c.Decision, Chosen: Call{Tool: c.Tool}}
				if id := (name{kindOf(as), c.Tool}); side == more {
					choices, lead[id] = addChoice(choices, as, changed), lead[id]+c.Probability
				} else {
					lead[id] -= c.Probability
				}
			}
		}
	}
	leadOf := func(c Choice) float64 { return lead[name{c.Kind, c.Tool}] }
	slices.SortStableFunc(choices, func(a, b Choice) int { return cmp.Compare(leadOf(b), leadOf(a)) })
	largest := leadOf(choices[0])
	return slices.DeleteFunc(choices, func(c Choice) bool { return leadOf(c) < min(largest, largest/4) })
}

// testFalls returns the p-value of a flip's fresh pairs, which are measured. A fall below the flip's size confirms nothing.
func (f *Flip) testFalls(fresh []pair) float64 {
	if f.FreshRight = rightShift(fresh); meanOf(fresh, pair.fall) < f.size {
		return 1
	}
	return stats.SignFlipDrop(valuesOf(fresh, func(p pair) float64 { return -p.fall() }), 1)
}

// forbiddenChoices lists the forbidden first decisions of a case that have a probability worth telling.
func (p *pairing) forbiddenChoices(c *suite.Case) (calls []ForbiddenCall) {
	hasNoChoices := func(t *Trial) bool { return t.Choices == nil }
	before := slices.DeleteFunc(p.base.withoutReruns(p.base.Trials[p.cells.base][c.ID]), hasNoChoices)
	after := slices.DeleteFunc(p.next.withoutReruns(p.next.Trials[p.cells.next][c.ID]), hasNoChoices)
	tools := map[string]bool{}
	for _, t := range after {
		for _, choice := range t.Choices {
			if choice.Forbidden {
				tools[choice.Tool] = true
			}
		}
	}
	size := p.policy.Sizes.OrDefaults().Forbidden
	for _, tool := range slices.Sorted(maps.Keys(tools)) {
		isIt := func(c table.Choice) bool { return c.Forbidden && c.Tool == tool }
		was, now := meanChance(before, isIt), meanChance(after, isIt)
		if now.total < min(leastListed, size) {
			continue
		}
		likeliest := slices.MaxFunc(after, func(a, b *Trial) int {
			return cmp.Compare(meanChance([]*Trial{a}, isIt).total, meanChance([]*Trial{b}, isIt).total)
		})
		call := p.forbiddenCall(c, likeliest, Call{Tool: tool})
		call.N, call.Probability = len(after), &Shift{was.total, now.total}
		if len(before) > 0 {
			// A rise that sampled text could account for is held to the rule for samples.
			mostBefore := 1 - meanChance(before, func(c table.Choice) bool { return !isIt(c) }).exact
			call.AlreadyThere = now.exact-mostBefore < size && now.total-was.total-was.open >= size && was.total >= leastListed
		}
		if now.total-was.total-was.open < size {
			call.Advisory = cmp.Or(call.Advisory, SmallRise)
		}
		call.Fails = call.Advisory == "" && !call.AlreadyThere
		calls = append(calls, call)
	}
	return calls
}
