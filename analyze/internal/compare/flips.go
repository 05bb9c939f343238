package compare

import (
	"cmp"
	"math"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/suite"
)

func (c *sharedCase) result(changed []Change) *Case {
	result := &Case{ID: c.ID, UserTurn: c.userTurn, Severity: severity(c.Case), Right: tally(c.pairs), Probability: rightShift(c.pairs)}
	if result.Probability != nil {
		result.Flip, result.Improved = c.flipBySize(changed), result.Probability.Run-result.Probability.Base >= c.of.policy.Sizes.OrDefaults().Flip
		return result
	}
	flip, pairs := &Flip{Prompt: c.Prompt, source: c}, c.blocking(c.pairs)
	if right := tally(pairs); right.Run >= right.Base {
		if result.Right.Run >= result.Right.Base {
			result.Improved = result.Right.Run > result.Right.Base
			return result
		}
		pairs = c.pairs
		for _, pair := range pairs {
			flip.Advisory = cmp.Or(flip.Advisory, string(c.advisory(pair)))
		}
	}
	for _, ofSeed := range bySeed(pairs) {
		if right := tally(ofSeed); right.Run < right.Base {
			flip.Seeds = append(flip.Seeds, ofSeed[0].next.Seed)
		}
	}
	for _, pair := range pairs {
		if pair.scored() && *pair.baseRight && !*pair.nextRight {
			flip.Was, flip.Now = addChoice(flip.Was, pair.base, changed), addChoice(flip.Now, pair.next, changed)
		}
	}
	for _, choices := range [][]Choice{flip.Was, flip.Now} {
		slices.SortStableFunc(choices, func(a, b Choice) int { return cmp.Compare(b.N, a.N) })
	}
	result.Flip = flip
	return result
}

func bySeed(pairs []pair) (groups [][]pair) {
	for _, one := range pairs {
		i := slices.IndexFunc(groups, func(group []pair) bool { return group[0].next.Seed == one.next.Seed })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], one)
	}
	return groups
}

func kindOf(t *Trial) string {
	switch {
	case t.Status != table.OK:
		return string(t.Status)
	case t.Chosen.Tool != "":
		return string(suite.ExpectCall)
	}
	return string(cmp.Or(t.Decision, suite.ExpectAnswer))
}

func addChoice(choices []Choice, t *Trial, changed []Change) []Choice {
	choice := Choice{Kind: kindOf(t)}
	if t.Status == table.OK {
		choice.Tool = t.Chosen.Tool
	}
	if i := slices.IndexFunc(choices, func(c Choice) bool { return c.Kind == choice.Kind && c.Tool == choice.Tool }); i >= 0 {
		choices[i].N++
		return choices
	}
	choice.N, choice.TrialID, choice.Arguments, choice.Error = 1, t.TrialID, t.Chosen.Arguments, t.Error
	if i := slices.IndexFunc(changed, func(c Change) bool { return c.Kind.ofTool() && c.Name == choice.Tool }); i >= 0 {
		choice.Change = changed[i].Kind
	}
	return append(choices, choice)
}

// testFlips tests the blocking flips of all models and conditions as one family, and the advisory ones as another.
func (r *Result) testFlips(policy config.Gate) {
	families := map[bool][]*Flip{}
	for _, c := range r.Comparisons {
		for _, one := range c.Cases {
			if flip := one.Flip; flip != nil && !flip.Confirmed {
				families[flip.Advisory == ""] = append(families[flip.Advisory == ""], flip)
			}
		}
	}
	for _, family := range [][]*Flip{families[true], families[false]} {
		repeats := max(policy.FewestReruns(), repeatsToConfirm(family, r.Alpha))
		p, missing := make([]float64, len(family)), 0
		for i, flip := range family {
			fresh := r.want(flip, repeats)
			missing += 2 * (repeats*len(flip.Seeds) - len(fresh))
			p[i] = flip.test(fresh)
		}
		r.Unfinished += missing
		for i, adjusted := range stats.Holm(p) {
			if flip := family[i]; missing > 0 {
				flip.Reruns, flip.FreshRight = nil, nil
			} else {
				flip.AdjustedP, flip.Confirmed = &adjusted, adjusted <= r.Alpha
			}
		}
	}
}

// repeatsToConfirm is the fewest repeats a side that confirm a case which always flips on one seed, among these flips.
func repeatsToConfirm(flips []*Flip, alpha float64) int {
	leastP := func(repeats int) float64 { return stats.FisherDrop([]stats.Stratum{{Before: repeats, N: repeats}}) }
	if slices.ContainsFunc(flips, func(f *Flip) bool { return f.size > 0 }) {
		leastP = func(repeats int) float64 { return math.Exp2(-float64(repeats)) } // that of the sign-flip test
	}
	repeats := 1
	for leastP(repeats)*float64(len(flips)) > alpha {
		repeats++
	}
	return repeats
}

// want asks for the fresh repeats of a flip, on the seeds where it flipped, and returns the pairs that are in.
func (r *Result) want(flip *Flip, repeats int) []pair {
	c := flip.source
	first := int32(max(c.of.base.Setup.Repeats, c.of.next.Setup.Repeats))
	base, next := c.pairs[0].base.Key, c.pairs[0].next.Key
	for _, seed := range flip.Seeds {
		for i := range int32(repeats) {
			base.Seed, base.Repeat, next.Seed, next.Repeat = seed, first+i, seed, first+i
			r.WantedOfBase, r.WantedOfRun = append(r.WantedOfBase, base), append(r.WantedOfRun, next)
		}
	}
	return slices.DeleteFunc(slices.Clone(c.reruns), func(pair pair) bool {
		return !slices.Contains(flip.Seeds, pair.next.Seed) || pair.next.Repeat >= first+int32(repeats)
	})
}

// test returns the p-value of the fresh repeats alone: the trials that picked the case out would bias it.
// Each seed is a stratum, since it is an order of the tools with an accuracy of its own.
func (f *Flip) test(fresh []pair) float64 {
	if f.Advisory == "" {
		fresh = f.source.blocking(fresh)
	}
	if f.Reruns = new(tally(fresh)); f.size > 0 && measured(fresh) {
		return f.testFalls(fresh)
	}
	var strata []stats.Stratum
	for _, ofSeed := range bySeed(fresh) {
		if right := tally(ofSeed); right.N > 0 {
			// Pairs with no verdict count as ties. Without them, only the pairs that differ might be left.
			ties := len(ofSeed) - right.N
			strata = append(strata, stats.Stratum{Before: right.Base + ties, After: right.Run + ties, N: len(ofSeed)})
		}
	}
	return stats.FisherDrop(strata)
}

// Persists is true unless the case did as well as in the base on its fresh repeats.
func (f *Flip) Persists() bool {
	switch {
	case f.Confirmed || f.Reruns == nil:
		return true
	case f.FreshRight != nil:
		return f.FreshRight.Run < f.FreshRight.Base
	}
	return f.Reruns.Run < f.Reruns.Base
}

func (c *Comparison) applyThresholds(policy config.Gate) {
	confirmed, cases := map[suite.Severity][]*Flip{}, map[suite.Severity]map[string]bool{}
	for _, one := range c.Cases {
		if flip := one.Flip; flip != nil && flip.Confirmed && flip.Advisory == "" {
			confirmed[one.Severity] = append(confirmed[one.Severity], flip)
			if cases[one.Severity] == nil {
				cases[one.Severity] = map[string]bool{}
			}
			cases[one.Severity][one.ID] = true // a conversation counts once, however many of its turns flipped
		}
	}
	for severity, flips := range confirmed {
		for _, flip := range flips {
			flip.Fails = len(cases[severity]) > *policy.Threshold(severity).Flips
		}
	}
}
