package lint

import (
	"cmp"
	"fmt"
	"slices"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/likeness"
)

const orGroup = "If they do the same job, keep one, or list them under interchangeable in the config."

// findDuplicates gives each tool at most one finding, against the most alike of the earlier tools, so that n copies make n-1 findings.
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
			q, other := index.Profiles[near.Tool], tools[near.Tool].Name
			if near.Tool > i || found[i] != nil || !p.NearDuplicates(q) || excused(i, near.Tool) {
				continue
			}
			if p.SameName(q) {
				found[i] = []Finding{{
					Rule: DuplicateName, Other: other, Problem: fmt.Sprintf("its name says the same as that of %s", other),
					Fix: "Rename one after what sets it apart. " + orGroup,
				}}
			} else if placeholder(tools[i]) == "" {
				found[i] = []Finding{{
					Rule: DuplicateDescription, Other: other, Problem: fmt.Sprintf("its description opens with nearly the same job as that of %s", other),
					Fix: "Say in each first sentence when to choose it over the other. " + orGroup,
				}}
			}
		}
	}
	return found
}
