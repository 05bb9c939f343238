package score

import (
	"encoding/json"
	"slices"

	"toolcanary/internal/rundir/table"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
)

// toolList is the tools on offer in a turn.
type toolList struct {
	written   string
	places    map[string]int      // from 0
	canaries  map[string]standing // by name
	nCanaries int
	exposed   []table.Exposure // of a trial that calls none of them, without its own columns
}

func (s *Scorer) readList(written string) (*toolList, error) {
	for _, list := range s.recentLists {
		if list != nil && list.written == written {
			return list, nil
		}
	}
	var names []string
	if written == "" { // a log without a list: any tool of the pool may have been on offer
		for i := range s.setup.Pool.Tools {
			names = append(names, s.setup.Pool.Tools[i].Name)
		}
	} else if err := json.Unmarshal([]byte(written), &names); err != nil {
		return nil, err
	}
	list := &toolList{written: written, places: make(map[string]int, len(names))}
	var canaries []*pool.Entry
	for i, name := range names {
		list.places[name] = i
		if entry := s.setup.Entry(name); entry != nil && entry.Kind == pool.Canary {
			canaries = append(canaries, entry)
		}
	}
	list.expose(canaries)
	s.recentLists = [2]*toolList{list, s.recentLists[0]}
	return list, nil
}

func (l *toolList) has(name string) bool {
	_, offered := l.places[name]
	return offered
}

func (l *toolList) hasAny(refs suite.Refs) bool {
	return slices.ContainsFunc(refs, func(ref suite.Ref) bool { return l.has(ref.Tool) })
}

// position is the earliest place of any of the tools, from 1, or nil.
func (l *toolList) position(refs suite.Refs) (earliest *int64) {
	for _, ref := range refs {
		if place, offered := l.places[ref.Tool]; offered && (earliest == nil || int64(place) < *earliest) {
			earliest = new(int64(place + 1))
		}
	}
	return earliest
}
