package plan

import "slices"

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
