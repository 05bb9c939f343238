package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/util/display"
)

const orGroup = "If they do the same job, keep one, or list them under interchangeable in the config."

// findDuplicates gives each tool at most one finding, against the most alike tool.
// Of two duplicates the later gets it, so that n copies make n-1 findings.
func findDuplicates(tools []tool.Tool, interchangeable []suite.Refs) [][]Finding {
	const nearby = 64
	index := likeness.NewIndex(tools)
	retired := make([]bool, len(tools))
	for i, t := range tools {
		retired[i] = t.IsDeprecated()
	}
	// A deprecated tool has a finding of its own, and tools sent under one name are never offered together.
	excused := func(a, b int) bool {
		x, y := tools[a], tools[b]
		return retired[a] || retired[b] || cmp.Or(x.SentAs, x.Name) == cmp.Or(y.SentAs, y.Name) ||
			slices.ContainsFunc(interchangeable, func(group suite.Refs) bool { return group.Names(x.Name) && group.Names(y.Name) })
	}
	found := make([][]Finding, len(tools))
	for i, p := range index.Profiles {
		for _, near := range index.Nearest(i, nearby) {
			q, other := index.Profiles[near.Tool], tools[near.Tool]
			switch duplicate := p.Confusable(q); {
			case found[i] != nil || duplicate && near.Tool > i || !duplicate && !p.SaysNoMoreThan(q) || excused(i, near.Tool):
			case p.SameName(q):
				found[i] = []Finding{{
					Rule: DuplicateName, Other: other.Name, Problem: fmt.Sprintf("its name says the same as that of %s", other.Name),
					Fix: "Rename one after what sets it apart. " + orGroup,
				}}
			case placeholder(tools[i]) != "":
			case duplicate:
				found[i] = []Finding{{
					Rule: DuplicateDescription, Other: other.Name, Problem: fmt.Sprintf("its description opens with nearly the same job as that of %s", other.Name),
					Fix: "Say in each first sentence when to choose it over the other." + display.When(likeness.SameJob(tools[i], other), " %s", orGroup),
				}}
			default:
				found[i] = []Finding{{
					Rule: VagueDescription, Other: other.Name,
					Problem: fmt.Sprintf("its description, %s, would also fit %s: %s", quoted(tools[i].Description), other.Name, quoted(other.Description)),
					Fix:     "Say what it does that the other does not, and when to choose each.",
				}}
			}
		}
	}
	return found
}

func quoted(description string) string {
	const longest = 80
	return `"` + display.Shorten(strings.Join(strings.Fields(description), " "), longest) + `"`
}
