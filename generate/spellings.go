package generate

import (
	"toolcanary/internal/plan"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
)

// spellings gives the wire names of the tools whose own are not ASCII. A tool that before has
// keeps the name that it was sent under there, so that finished trials still fit. before may be nil.
func spellings(tools *pool.Pool, before *plan.Setup) map[string]string {
	var names []string
	sent, seen := map[string]string{}, map[string]bool{"": true}
	for _, entry := range tools.Tools {
		for _, name := range []string{entry.Name, entry.SentAs} {
			if seen[name] {
				continue
			}
			if names, seen[name] = append(names, name), true; before != nil && !tool.IsASCII(name) {
				sent[name] = before.WireName(name)
			}
		}
	}
	return tool.Spellings(names, sent)
}
