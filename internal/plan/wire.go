package plan

import (
	"cmp"

	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
)

// WireName is the spelling in which a server is sent a name of the pool.
func (s *Setup) WireName(name string) string { return cmp.Or(s.wireNames[name], name) }

// ShownName is what a model sees a tool as, in a list with no other of that name.
func (s *Setup) ShownName(entry *pool.Entry) string { return s.shownName(entry, nil) }

// PoolName is the pool's spelling of a name that a server was sent.
func (s *Setup) PoolName(wire string) string { return cmp.Or(s.poolNames[wire], wire) }

// indexWireNames works out what a server is sent for each of the pool's names, and the way back.
func (s *Setup) indexWireNames(names []string) {
	s.wireNames, s.poolNames = tool.WireNames(names), map[string]string{}
	for name, wire := range s.wireNames {
		if name != wire && s.Spellings[name] == "" {
			s.poolNames[wire] = name
		}
	}
	// Other clients send kunde_löschen as kunde_l_schen, and their logs say so. That is enough where it fits one tool only.
	fitting := map[string][]string{}
	for name := range s.Spellings {
		if plain := tool.WireNames([]string{name})[name]; plain != "tool" {
			fitting[plain] = append(fitting[plain], name)
		}
	}
	for plain, tools := range fitting {
		if len(tools) == 1 && s.wireNames[tools[0]] == plain {
			s.poolNames[plain] = tools[0]
		}
	}
	for name, wire := range s.Spellings {
		s.wireNames[name], s.poolNames[wire] = wire, name
	}
}
