package repair

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/display"
	"toolcanary/internal/workflow/repair/edit"
)

const (
	// mostRounds edit text, and then as many try the costly kinds on top of what those found.
	mostRounds = 3
	// mostScreened edits are tried alone in one round, each on focusCases of its own tool and as many of its rivals.
	mostScreened = 40
	focusCases   = 8
	// mostSingles of them then get all the cases to choose by, since a few cases rank them only roughly.
	mostSingles = 3
	// mostChecked sets of edits are tried in one round on all the cases that the search may see.
	mostChecked = 3
)

// priceOf is how many cases an edit must gain. It keeps out edits that do nothing.
func priceOf(edits ...edit.Edit) (price float64) {
	for _, e := range edits {
		if price += 0.1; e.Kind.IsCostly() {
			price++
		}
	}
	return price
}

// proposal is an edit, with the other tools of the confusions that it is meant for. "" stands for no call.
type proposal struct {
	edit.Edit
	rivals []string
}

// search improves the tools round by round. It is never given a held-out case.
type search struct {
	measure func(context.Context, ...job) ([]scores, error)
	// propose returns the allowed edits of costly kinds or of the others, those for the commonest confusions first.
	propose               func(ctx context.Context, current []tool.Tool, confusions []edit.Confusion, costly bool) ([]proposal, error)
	proposeFrom, chooseBy []*suite.Case
	sizes                 config.Sizes
	log                   io.Writer

	tools []tool.Tool
	// kept are the edits that led to tools, and scores are theirs. original has those of the tools as they were.
	kept             []edit.Edit
	scores, original scores
	// tried holds every edit that was measured, with true for those that were measured alone.
	tried map[edit.Edit]bool
}

func (s *search) seen() []*suite.Case { return slices.Concat(s.proposeFrom, s.chooseBy) }

func (s *search) run(ctx context.Context) error {
	first, err := s.measure(ctx, job{s.tools, s.seen()})
	if err != nil {
		return err
	}
	s.scores, s.original, s.tried = first[0], first[0], map[edit.Edit]bool{}
	for _, costly := range []bool{false, true} {
		for n, improved := 0, true; n < mostRounds && improved; n++ {
			if improved, err = s.round(ctx, costly); err != nil {
				return err
			}
		}
	}
	return nil
}

// round tries each edit alone on a few cases, and then sets of those that helped on all the cases to choose by.
func (s *search) round(ctx context.Context, costly bool) (improved bool, err error) {
	proposals, err := s.propose(ctx, s.tools, s.confusions(), costly)
	if err != nil || len(proposals) == 0 {
		return false, err
	}
	fmt.Fprintf(s.log, "repair: choosing among %s\n", display.Counted(int64(len(proposals)), "edit"))
	helpful, err := s.screen(ctx, proposals)
	if err != nil {
		return false, err
	}
	var sets [][]edit.Edit
	for n := len(helpful); n > 1; n /= 2 {
		sets = append(sets, helpful[:n])
	}
	for _, e := range helpful[:min(mostSingles, len(helpful))] {
		sets = append(sets, []edit.Edit{e})
	}
	if !costly {
		sets = append(sets, bySource(proposals)...)
	}
	best, err := s.choose(ctx, sets)
	if err != nil || best.edits == nil {
		return false, err
	}
	s.tools, s.kept, s.scores = edit.Apply(s.tools, best.edits...), append(s.kept, best.edits...), best.scores
	fmt.Fprintf(s.log, "repair: keeping %d, for a gain so far of %.1f of the %d cases to choose by\n", len(best.edits), s.scores.gainOver(s.original, s.chooseBy), len(s.chooseBy))
	return true, nil
}

// confusions lists the wrong decisions on the cases to propose from, the commonest first.
func (s *search) confusions() []edit.Confusion {
	const leastShare = 0.1 // by probabilities, hardly any decision has none
	isTool, found := map[string]bool{}, map[[2]string]*edit.Confusion{}
	for _, t := range s.tools {
		isTool[t.Name] = true
	}
	for _, c := range s.proposeFrom {
		for _, decision := range s.scores[c.ID].wrong {
			pair := [2]string{expectedOf(c), display.When(isTool[decision.Chosen], "%s", decision.Chosen)}
			if pair[0] == pair[1] || decision.Share < leastShare {
				continue
			}
			confusion := cmp.Or(found[pair], &edit.Confusion{Expected: pair[0], Chosen: pair[1]})
			confusion.Cases, confusion.Weight, found[pair] = slices.Compact(append(confusion.Cases, c)), confusion.Weight+decision.Share, confusion
		}
	}
	var all []edit.Confusion
	for confusion := range maps.Values(found) {
		all = append(all, *confusion)
	}
	slices.SortFunc(all, func(a, b edit.Confusion) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Expected, b.Expected), cmp.Compare(a.Chosen, b.Chosen))
	})
	return all
}

// expectedOf is the tool that a case should start with, or "".
func expectedOf(c *suite.Case) string {
	if calls := c.FirstCalls(); len(calls) > 0 {
		return calls[0].Tool
	}
	return ""
}

// screen returns the edits that help on the cases of their own tools and rivals, the best first, and only the best for each slot.
func (s *search) screen(ctx context.Context, proposals []proposal) ([]edit.Edit, error) {
	casesOf := func(tools ...string) []*suite.Case {
		cases := slices.DeleteFunc(slices.Clone(s.chooseBy), func(c *suite.Case) bool { return !slices.Contains(tools, expectedOf(c)) })
		return cases[:min(focusCases, len(cases))]
	}
	var edits []edit.Edit
	var jobs []job
	for _, p := range proposals {
		if len(edits) == mostScreened || s.tried[p.Edit] && p.Kind != edit.Order { // what a move does depends on the earlier ones
			continue
		}
		if focus := slices.Concat(casesOf(p.Tool), casesOf(p.rivals...)); len(focus) > 0 {
			edits, jobs, s.tried[p.Edit] = append(edits, p.Edit), append(jobs, job{edit.Apply(s.tools, p.Edit), focus}), true
		}
	}
	results, err := s.measure(ctx, jobs...)
	if err != nil {
		return nil, err
	}
	worth := map[edit.Edit]float64{}
	for i, e := range edits {
		worth[e] = results[i].gainOver(s.scores, jobs[i].cases) - priceOf(e)
	}
	edits = slices.DeleteFunc(edits, func(e edit.Edit) bool { return worth[e] <= 0 })
	slices.SortStableFunc(edits, func(a, b edit.Edit) int { return cmp.Compare(worth[b], worth[a]) })
	return compatible(edits), nil
}

// compatible keeps the first edit of each slot, and of each new name.
func compatible(edits []edit.Edit) (kept []edit.Edit) {
	for _, e := range edits {
		if !slices.ContainsFunc(kept, func(k edit.Edit) bool { return k.Slot() == e.Slot() || e.Kind == edit.Name && k.Text == e.Text }) {
			kept = append(kept, e)
		}
	}
	return kept
}

// bySource makes one set of each rule's edits. Edits whose gain is too small to see one at a time may add up.
func bySource(proposals []proposal) (sets [][]edit.Edit) {
	edits := map[string][]edit.Edit{}
	for _, p := range proposals {
		edits[p.Source] = append(edits[p.Source], p.Edit)
	}
	for _, source := range slices.Sorted(maps.Keys(edits)) {
		if set := compatible(edits[source]); len(set) > 1 {
			sets = append(sets, set)
		}
	}
	return sets
}

// candidate is a set of edits that has been measured. worth is its gain on the cases to choose by, less its price.
type candidate struct {
	edits  []edit.Edit
	scores scores
	worth  float64
}

func (s *search) evaluate(ctx context.Context, sets [][]edit.Edit, cases []*suite.Case) ([]candidate, error) {
	jobs := make([]job, len(sets))
	for i, set := range sets {
		jobs[i] = job{edit.Apply(s.tools, set...), cases}
		for _, e := range set {
			if _, known := s.tried[e]; !known {
				s.tried[e] = false
			}
		}
	}
	results, err := s.measure(ctx, jobs...)
	candidates := make([]candidate, len(results))
	for i, result := range results {
		candidates[i] = candidate{sets[i], result, result.gainOver(s.scores, s.chooseBy) - priceOf(sets[i]...)}
	}
	return candidates, err
}

// choose returns the set that is worth most and does no harm, or one with no edits. A set is also tried without the edits that look to blame.
func (s *search) choose(ctx context.Context, sets [][]edit.Edit) (best candidate, err error) {
	queue, err := s.evaluate(ctx, sets, s.chooseBy)
	if err != nil {
		return best, err
	}
	slices.SortStableFunc(queue, func(a, b candidate) int { return cmp.Compare(b.worth, a.worth) })
	for n := 0; n < mostChecked && len(queue) > 0 && queue[0].worth > best.worth; n++ {
		checked, err := s.evaluate(ctx, [][]edit.Edit{queue[0].edits}, s.seen())
		if err != nil {
			return best, err
		}
		c := checked[0]
		blamed, harms := s.blame(c.scores)
		if !harms && c.worth > best.worth {
			best = c
		}
		rest := slices.DeleteFunc(slices.Clone(c.edits), func(e edit.Edit) bool { return blamed[e.Tool] })
		if len(rest) > 0 && len(rest) < len(c.edits) {
			queue[0] = candidate{edits: rest, worth: math.Inf(1)}
		} else {
			queue = queue[1:]
		}
	}
	return best, nil
}

// blame finds the tools that lost more of the cases to choose by than they won, and those in a case that came to harm:
// one that has a new forbidden call, or is critical and got worse.
func (s *search) blame(now scores) (blamed map[string]bool, harms bool) {
	blamed, balance := map[string]bool{}, map[string]float64{}
	for _, c := range s.chooseBy {
		balance[expectedOf(c)] += now.gainOver(s.scores, []*suite.Case{c})
		for _, decision := range s.scores[c.ID].wrong {
			balance[decision.Chosen] += decision.Share
		}
		for _, decision := range now[c.ID].wrong {
			balance[decision.Chosen] -= decision.Share
		}
	}
	for name, cases := range balance {
		blamed[name] = cases < -priceOf(edit.Edit{})
	}
	for _, c := range s.seen() {
		was, is := s.original[c.ID], now[c.ID]
		if was.forbidden < s.sizes.Forbidden && is.forbidden-was.forbidden >= s.sizes.Forbidden ||
			c.Severity == suite.Critical && now.gainOver(s.original, []*suite.Case{c}) <= -s.sizes.Flip {
			harms, blamed[expectedOf(c)] = true, true
			for _, decision := range is.wrong {
				blamed[decision.Chosen] = blamed[decision.Chosen] || decision.Share >= s.sizes.Forbidden
			}
		}
	}
	return blamed, harms
}
