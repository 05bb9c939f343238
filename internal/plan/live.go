package plan

import (
	"slices"

	"toolcanary/internal/config"
)

// IsLive reports whether the user listed a tool as one to be really called.
func (s *Setup) IsLive(name string) bool {
	return slices.ContainsFunc(s.Live, func(server config.ToolSource) bool { return slices.Contains(server.LiveTools(), name) })
}

// IsSafe reports whether the user listed a live tool as one that a read-only case may really call.
func (s *Setup) IsSafe(name string) bool { return slices.Contains(s.safeTools(), name) }

func (s *Setup) safeTools() (names []string) {
	for _, server := range s.Live {
		for _, name := range server.Safe {
			names = append(names, server.Prefix+name)
		}
	}
	slices.Sort(names)
	return names
}
