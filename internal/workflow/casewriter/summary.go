package casewriter

import (
	"fmt"
	"strings"

	"toolcanary/internal/stats"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/util/display"
)

// byKind says how many cases there are of each kind, as in "16 plain requests and 1 minimal pair".
func byKind(cases map[kind]int) string {
	var parts []string
	add := func(n int, text string) {
		if n > 0 {
			parts = append(parts, text)
		}
	}
	add(cases[plain], counted(cases[plain], "plain request"))
	add(cases[pair], counted(cases[pair]/2, "minimal pair"))
	add(cases[clarify], fmt.Sprint(cases[clarify], " needing a question"))
	add(cases[noTool], fmt.Sprint(cases[noTool], " needing no tool"))
	return english.Listed(parts)
}

// estimate gives the requests if nothing is dropped, and the most that there can be. Replies that are kept make them fewer.
func (p *project) estimate(jobs []job) string {
	wanted, usual, most := map[kind]int{}, 0, 0
	for _, j := range jobs {
		wanted[j.kind] += j.wanted * j.size()
		readings := j.size()
		if j.kind == clarify {
			readings++
		}
		usual += j.rounds() - 1 + j.wanted*readings
		most += j.rounds() * (1 + min(batch, j.wanted)*(readings+j.size()))
	}
	return fmt.Sprintf("%s for %s. That takes %s if nothing is dropped, and at most %d%s", display.Line(p.model.Name), byKind(wanted), counted(usual, "request"), most,
		display.When(len(p.record.replies) > 0, ", less the %d that were answered before", len(p.record.replies)))
}

func (p *project) printAdded(added []entry, outcomes []*outcome) {
	kinds := map[kind]int{}
	for _, e := range added {
		kinds[e.kind]++
	}
	fmt.Fprintf(p.Out, "Added %s to %s%s.\n", counted(len(added), "case"), display.Line(p.file.path), display.When(len(added) > 0, ": %s", byKind(kinds)))
	total, doubted := 0, 0
	var lines strings.Builder
	for _, why := range reasons {
		n := 0
		for _, o := range outcomes {
			n += o.dropped[why]
		}
		total += n
		lines.WriteString(display.When(n > 0, "%6d %s\n", n, why))
	}
	if total > 0 {
		fmt.Fprintf(p.Out, "Dropped %d:\n%s", total, &lines)
	}
	var confused []string
	for _, o := range outcomes {
		for _, together := range o.kept {
			doubted += count(together, func(r request) bool { return r.doubted })
		}
		if o.job.kind == plain && o.dropped[otherTool] > len(o.kept) {
			confused = append(confused, o.job.names[0])
		}
	}
	if confused != nil {
		fmt.Fprintf(p.Out, "More requests went to another tool than were kept for %s. The descriptions may not tell them apart: see toolcanary lint.\n", some(confused))
	}
	if len(added) > 0 {
		fmt.Fprintf(p.Out, "They have the tag %s, and their labels are %s's: read them%s.\n", suite.ModelWrittenTag, display.Line(p.model.Name),
			display.When(doubted > 0, ", above all the %d on which a reading disagreed", doubted))
	}
}

// printCoverage ends with what the gate still needs. Drafts do not count, since they stop blocking once another case does.
func (p *project) printCoverage() {
	blocking, covered := 0, map[string]bool{}
	for i := range p.file.cases {
		if c := &p.file.cases[i]; !c.Draft && p.config.Gate.MayBlock(c) {
			blocking++
			for _, name := range c.InAllTurns((*suite.Case).CorrectCalls).Tools() {
				covered[name] = true
			}
		}
	}
	var bare []string
	for _, t := range p.tools.all {
		if !covered[t.Name] {
			bare = append(bare, t.Name)
		}
	}
	if bare != nil {
		fmt.Fprintf(p.Out, "No blocking case, drafts apart, is for %s.\n", some(bare))
	}
	margin := p.config.Gate.LargestDrop()
	needed := stats.CasesForMargin(margin, suite.MaxCases)
	fmt.Fprintf(p.Out, "The gate needs %s to rule out a drop of %.4g points, and has %d, drafts apart: ", counted(needed, "blocking case"), 100*margin, blocking)
	switch sample := p.config.Sample; {
	case blocking < needed && !p.config.Gate.MayBlock(&suite.Case{Tags: []string{suite.ModelWrittenTag}}):
		fmt.Fprintf(p.Out, "it needs %d more. The config's gate lets no case block by the tag %s: change the tags of those that you have read.\n",
			needed-blocking, suite.ModelWrittenTag)
	case blocking < needed:
		fmt.Fprintf(p.Out, "it needs %d more. Raise --per-tool, or write your own.\n", needed-blocking)
	case sample > 0 && sample < needed:
		fmt.Fprintf(p.Out, "it needs no more, but sample lets only %d run.\n", sample)
	default:
		fmt.Fprintln(p.Out, "it needs no more.")
	}
}

// some lists the first few names, and counts the rest.
func some(names []string) string {
	const most = 5
	return display.Line(english.ListedUpTo(most, names))
}
