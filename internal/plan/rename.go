package plan

import (
	"cmp"
	"maps"
	"slices"

	"toolcanary/internal/tool/pool"
)

// PlacesFor is the Plan.PlacedAs of a run that has these tools and will be compared with s. Each tool that s lacks
// takes the place of one that is gone, or else a renamed tool would move, and luck of position would pass for a change.
// A wrong guess at which became which does no harm: any place is as random as any other.
func (s *Setup) PlacesFor(tools *pool.Pool) map[string]string {
	present, places := tools.ByName(), map[string]string{}
	gone := slices.DeleteFunc(slices.Clone(s.real), func(entry *pool.Entry) bool { return present[entry.Name] != nil })
	var added []*pool.Entry
	for i := range tools.Tools {
		if entry := &tools.Tools[i]; entry.Kind == pool.Real && s.entries[entry.Name] == nil {
			added = append(added, entry)
		} else if other := s.PlacedAs[entry.Name]; other != "" {
			places[entry.Name] = other
		}
	}
	for _, alike := range []func(a, b *pool.Entry) bool{
		func(a, b *pool.Entry) bool { return a.Description == b.Description },
		func(a, b *pool.Entry) bool { return a.Schema == b.Schema },
		func(_, _ *pool.Entry) bool { return true },
	} {
		for _, entry := range added {
			if i := slices.IndexFunc(gone, func(old *pool.Entry) bool { return alike(old, entry) }); i >= 0 && places[entry.Name] == "" {
				places[entry.Name] = s.placeName(gone[i].Name)
				gone = slices.Delete(gone, i, i+1)
			}
		}
	}
	maps.DeleteFunc(places, func(_, other string) bool { return present[other] != nil }) // no two tools share a place
	return places
}

// placeName is the name whose hash places a tool.
func (p *Plan) placeName(name string) string { return cmp.Or(p.PlacedAs[name], name) }
