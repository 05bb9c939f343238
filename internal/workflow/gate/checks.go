package gate

import (
	"fmt"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/config/load"
	"toolcanary/internal/plan/blocking"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
	"toolcanary/internal/workflow/runplan"
)

// check refuses, before any trial is paid for, a gate that could not fail the change.
func (g *gate) check() error {
	next := g.next.Setup
	change := blocking.Change{Base: g.base.Setup, Next: next, Policy: next.Gate, SameCases: g.comparing.SameCases, Loosened: g.comparing.Loosened}
	if _, err := change.Check(g.AllowWeaker); err != nil {
		return err
	}
	if err := g.checkMetrics(change.Planned()); err != nil {
		return err
	}
	return g.checkServers()
}

// checkMetrics refuses a blocking metric that no trial could have a value of.
func (g *gate) checkMetrics(blockingCases []string) error {
	next := g.next.Setup
	anyCase := func(has func(*suite.Case) bool) bool {
		return slices.ContainsFunc(blockingCases, func(id string) bool { return next.Case(id).InAnyTurn(has) })
	}
	for _, name := range next.Gate.Metrics {
		var fix string
		switch {
		case name == metric.ForbiddenCallRate && !anyCase(func(c *suite.Case) bool { return len(c.Barred()) > 0 || c.ForbidsChanges() }):
			fix = "Give a blocking case forbidden, denied or read_only: true"
		case name == metric.Conversations && !anyCase((*suite.Case).IsConversation):
			fix = "Give a blocking case later user turns, under then"
		case name == metric.CSR && !slices.ContainsFunc(next.Conditions, config.Condition.OffersCanaries):
			fix = "Add a condition with canaries, as with --conditions full"
		case name == metric.TaskSuccess && len(next.Judges) == 0 && !anyCase(func(c *suite.Case) bool { return len(c.Answer) > 0 }):
			fix = "Add a judge, or give a blocking case an answer"
		default:
			continue
		}
		return fault.Input("gate.metrics", string(name)+" blocks, but no trial could measure it", fix+", or take the metric off the list.")
	}
	return nil
}

// checkServers looks for a server that the base has no snapshot of. Asked for both sides, it gives both its new tools.
func (g *gate) checkServers() error {
	if g.base.Freshness != load.AsSaved {
		return nil
	}
	for _, was := range g.base.written.Located() {
		for _, now := range g.next.written.Located() {
			if was.File != "" || !sameServer(was.MCP, now.MCP) {
				continue
			}
			// A command that starts in another folder may be the base's own build.
			surelyOneServer := was.MCP.URL != "" || load.SameFile(was.MCP.Dir, now.MCP.Dir)
			if surelyOneServer && runplan.Identify(g.base.Setup) == runplan.Identify(g.next.Setup) {
				return was.At.Fault("the base has no snapshot of this server, so both sides would get the tools that it has now",
					"Save the tools before the change with toolcanary snapshot --out tools.json, and add file: tools.json beside mcp.")
			}
			g.note("The base has no snapshot of its server's tools, so it was given those that the server lists now.")
		}
	}
	return nil
}

func (g *gate) note(text string) {
	if !slices.Contains(g.comparing.Notes, text) {
		g.comparing.Notes = append(g.comparing.Notes, text)
	}
}

// sameCases reports whether two configs give the same cases, apart from the tools that those can name.
func sameCases(before, after *config.Config) bool {
	return before.Cases != "" && after.Cases != "" && load.SameFile(before.Path(before.Cases), after.Path(after.Cases)) &&
		tree.Compact(before.BFCL) == tree.Compact(after.BFCL) && tree.Compact(before.Interchangeable) == tree.Compact(after.Interchangeable)
}

// loosened lists the keys outside gate by which the new config tests less. The plans do not show them, since both sides run by the new config.
func loosened(before, after *config.Config) (keys []string) {
	if after.Sample > 0 && (before.Sample == 0 || after.Sample < before.Sample) {
		keys = append(keys, fmt.Sprintf("sample falls to %d cases", after.Sample))
	}
	if was, now := len(before.Seeds)*before.Repeats, len(after.Seeds)*after.Repeats; now < was {
		keys = append(keys, fmt.Sprintf("seeds and repeats cut the trials of each case from %d to %d", was, now))
	}
	if before.Gate.BlocksOn(metric.TaskSuccess) && firstJudge(before) != firstJudge(after) {
		keys = append(keys, "task success is no longer graded by the same judge")
	}
	return keys
}

// hiddenTools lists the edits of a source by which a server could gain a tool that the gate never sees.
func hiddenTools(before, after []config.ToolSource) (edits []string) {
	lacksOneOf := func(list, wanted []string) bool {
		return slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(list, name) })
	}
	for i, was := range formerEntries(before, after) {
		if was == nil {
			continue
		}
		now, entry := after[i], fmt.Sprintf("entry %d of tools", i+1)
		if lacksOneOf(was.Except, now.Except) || now.Only != nil && (was.Only == nil || lacksOneOf(now.Only, was.Only)) {
			edits = append(edits, entry+" leaves out more by only or except")
		}
		if was.MCP != nil && now.MCP == nil {
			edits = append(edits, entry+" no longer names its server")
		}
	}
	return edits
}

// formerEntries gives each entry of after the one that it was before, or nil if it is new.
// Entries are paired by their file or server, and those that are then left in their order.
func formerEntries(before, after []config.ToolSource) []*config.ToolSource {
	former, left := make([]*config.ToolSource, len(after)), slices.Clone(before)
	pairBy := func(same func(was, now config.ToolSource) bool) {
		for i, now := range after {
			if j := slices.IndexFunc(left, func(was config.ToolSource) bool { return same(was, now) }); j >= 0 && former[i] == nil {
				former[i] = new(left[j])
				left = slices.Delete(left, j, j+1)
			}
		}
	}
	pairBy(func(was, now config.ToolSource) bool {
		return was.File != "" && was.File == now.File || sameServer(was.MCP, now.MCP)
	})
	pairBy(func(_, _ config.ToolSource) bool { return true })
	return former
}

func sameServer(a, b *config.Server) bool {
	return a != nil && b != nil && a.URL == b.URL && slices.Equal(a.Command, b.Command)
}

func firstJudge(c *config.Config) string {
	if len(c.Judges) == 0 {
		return ""
	}
	return c.Judges[0].Model
}
