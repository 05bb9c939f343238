package score

import (
	"encoding/json"
	"slices"
	"strings"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/tree"
)

// foreignList is another program's tool list, in the pool's spelling.
type foreignList struct {
	written, respelled string
	task               *suite.Case
	poolNames          map[string]string // by the name in the list
}

// InPoolNames returns an imported attempt with each tool under its name in the pool, where it has one. c may be nil.
func (s *Scorer) InPoolNames(attempt event.Attempt, c *suite.Case) event.Attempt {
	if len(s.setup.Pool.Tools) == 0 || attempt.Origin != event.Imported {
		return attempt
	}
	attempt.Events = slices.Clone(attempt.Events)
	var list *foreignList
	for i := range attempt.Events {
		switch e := &attempt.Events[i]; {
		case e.Tools != "":
			list = s.respell(e.Tools, c)
			e.Tools = list.respelled
		case e.Tool == "":
		case list == nil:
			e.Tool = s.poolName(e.Tool, c)
		case list.poolNames[e.Tool] != "":
			e.Tool = list.poolNames[e.Tool]
		default: // it was not offered, so no client gave it a prefix
			e.Tool = s.setup.PoolName(e.Tool)
		}
	}
	return attempt
}

func (s *Scorer) respell(written string, c *suite.Case) *foreignList {
	if c != nil && c.Tools == nil {
		c = nil // so that all such cases share the list
	}
	if last := s.recentForeign; last != nil && last.written == written && last.task == c {
		return last
	}
	list := &foreignList{written: written, respelled: written, task: c, poolNames: map[string]string{}}
	var names []string
	if json.Unmarshal([]byte(written), &names) != nil {
		return list // for scoring to refuse
	}
	claims := map[string]int{}
	for _, name := range names {
		if _, repeated := list.poolNames[name]; !repeated {
			list.poolNames[name] = s.poolName(name, c)
			claims[list.poolNames[name]]++
		}
	}
	for i, name := range names {
		// Of two servers' tools of one name, nothing says which is the pool's.
		if claims[list.poolNames[name]] > 1 {
			list.poolNames[name] = s.setup.PoolName(name)
		}
		names[i] = list.poolNames[name]
	}
	list.respelled, s.recentForeign = tree.Compact(names), list
	return list
}

// poolName undoes what a wire format or a client did to a name. One that the pool lacks comes back as it is. c may be nil.
func (s *Scorer) poolName(name string, c *suite.Case) string {
	for _, spelling := range withoutPrefixes(name) {
		if c != nil {
			for _, own := range c.Tools {
				if entry := s.setup.Entry(own); entry != nil && s.setup.ShownName(entry) == spelling {
					return own
				}
			}
		}
		if found := s.setup.PoolName(spelling); s.setup.Entry(found) != nil {
			return found
		}
	}
	return name
}

// withoutPrefixes lists name, and then what it may have been before a client put its server's name in front.
// A single _ or - marks no prefix, since old_search is not search.
func withoutPrefixes(name string) []string {
	spellings := []string{name}
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
		name, spellings = rest, append(spellings, rest)
	}
	for _, separator := range []string{"__", ".", "/", ":"} {
		if server, tool, ok := strings.Cut(name, separator); ok {
			return append(spellings, server+"_"+tool, tool)
		}
	}
	return spellings
}
