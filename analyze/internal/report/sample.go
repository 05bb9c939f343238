package report

import (
	"cmp"
	"maps"
	"slices"

	"toolcanary/internal/rundir/table"
)

// perLink is how many of its trials each link holds on to.
const perLink = 3

// stratum is the trials that one link leads to.
type stratum struct {
	filter filter
	total  int64
	lowest []*transcript
	row    int64 // the last trial counted, which may have a facet twice
}

// sample is the trials with the lowest ids, of the whole run and of each link. An id is a hash of
// the trial's key, so it is a random draw that is the same every time.
type sample struct {
	strata  map[string]*stratum // by query
	total   int64
	lowest  []*transcript
	size    int    // of lowest
	room    int    // for lowest
	ceiling string // the lowest id that found no room, or ""
}

func byID(a, b *transcript) int { return cmp.Compare(a.id, b.id) }

// draw reads the run once. It holds at most twice room bytes of transcripts, and perLink more for each stratum.
func (s *sample) draw(d *Data) error {
	l, err := readLibrary(d.dir, d.setup)
	if err != nil {
		return err
	}
	var links *cellLinks
	defer s.trim()
	return l.eachTrial(d.dir, d.flips, func(t *trial) {
		s.total++
		var made *transcript
		transcribed := func() *transcript {
			if made == nil {
				made = l.transcribe(t)
			}
			return made
		}
		if cell := table.CellOf(t.Key); links == nil || links.cell != cell {
			links = s.linksInto(cell)
		}
		for one := range links.to(t.facets) {
			if one.row != s.total {
				one.row = s.total
				one.offer(t.TrialID, transcribed)
			}
		}
		if s.ceiling == "" || t.TrialID < s.ceiling {
			if s.lowest, s.size = append(s.lowest, transcribed()), s.size+transcribed().size; s.size > 2*s.room {
				s.trim()
			}
		}
	})
}

func (s *stratum) offer(id string, transcribed func() *transcript) {
	if s.total++; len(s.lowest) == perLink && id >= s.lowest[perLink-1].id {
		return
	}
	s.lowest = append(s.lowest[:min(len(s.lowest), perLink-1)], transcribed())
	slices.SortFunc(s.lowest, byID)
}

func (s *sample) trim() {
	slices.SortFunc(s.lowest, byID)
	for s.size > s.room {
		last := s.lowest[len(s.lowest)-1]
		s.lowest, s.size, s.ceiling = slices.Delete(s.lowest, len(s.lowest)-1, len(s.lowest)), s.size-last.size, last.id
	}
}

// ranked lists each transcript once, by its claim to a place: the trials that the page names, one
// for each other link, a second and a third, and then the rest. The first needed keep every link alive.
func (s *sample) ranked() (all []*transcript, needed int) {
	listed := map[*transcript]bool{}
	list := func(t *transcript) {
		if !listed[t] {
			listed[t], all = true, append(all, t)
		}
	}
	queries := slices.Sorted(maps.Keys(s.strata))
	for _, query := range queries {
		if one := s.strata[query]; one.filter[len(one.filter)-1].name == byTrial && one.total > 0 {
			list(one.lowest[0])
		}
	}
	for place := range perLink {
		for _, query := range queries {
			if one := s.strata[query]; place < len(one.lowest) {
				list(one.lowest[place])
			}
		}
		if place == 0 {
			needed = len(all)
		}
	}
	for _, t := range s.lowest {
		list(t)
	}
	return all, needed
}
