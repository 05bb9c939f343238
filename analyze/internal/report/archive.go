package report

import (
	"encoding/json"

	"toolcanary/internal/util/display"
)

// archive is the JSON that trials.js reads. A number in a trial is a place in Texts, which holds each text once.
type archive struct {
	Total  int64            `json:"total"`
	Menus  []string         `json:"menus"`
	Labels [][]string       `json:"labels"` // a model's name, and then its tags
	Counts map[string]int64 `json:"counts"` // of the whole run, by the query of a link
	Texts  []string         `json:"texts"`
	Trials []packedTrial    `json:"trials"`

	longest int // passage, in characters
	places  map[string]int
	size    int
}

type packedTrial struct {
	Facets [][2]int `json:"f"`
	Draw   int      `json:"d"`
	Steps  [][5]int `json:"s"`
}

// pack fills an archive of at most room bytes. Rather than leave a link with no trial, it cuts the passages shorter.
func (s *sample) pack(models []*model, room int) (a *archive) {
	ranked, needed := s.ranked()
	for _, longest := range []int{longestPassage, 400, 100, 25} {
		a = &archive{Total: s.total, Menus: menus, Labels: [][]string{}, Counts: map[string]int64{}, Texts: []string{}, Trials: []packedTrial{}, longest: longest, places: map[string]int{}}
		for _, m := range models {
			a.Labels = append(a.Labels, append([]string{excerpt(m.id)}, m.tags()...))
		}
		for query, one := range s.strata {
			if one.total > 0 {
				a.Counts[query] = one.total
			}
		}
		if a.fill(ranked, room); len(a.Trials) >= needed {
			break
		}
	}
	return a
}

func (a *archive) fill(ranked []*transcript, room int) {
	a.size = len(encode(a))
	for _, t := range ranked {
		known := len(a.Texts)
		packed := packedTrial{Draw: a.place(t.draw)}
		for _, f := range t.facets {
			packed.Facets = append(packed.Facets, [2]int{a.place(f.name), a.place(f.value)})
		}
		passage := func(text string) int { return a.place(display.Block(display.Shorten(text, a.longest))) }
		for _, s := range t.steps {
			packed.Steps = append(packed.Steps, [5]int{a.place(s.kind), a.place(s.title), passage(s.note), passage(s.input), passage(s.output)})
		}
		if a.size += len(encode(packed)) + 1; a.size > room {
			a.Texts = a.Texts[:known]
			return
		}
		a.Trials = append(a.Trials, packed)
	}
}

func (a *archive) place(text string) int {
	i, known := a.places[text]
	if !known {
		i = len(a.Texts)
		a.places[text], a.Texts, a.size = i, append(a.Texts, text), a.size+len(encode(text))+1
	}
	return i
}

// encode writes <, > and & as escapes, so that no text can end the element that holds it.
func encode(value any) []byte {
	encoded, _ := json.Marshal(value) // strings and whole numbers never fail
	return encoded
}

// Kept is the number of trials in the archive.
func (a *archive) Kept() int64 { return int64(len(a.Trials)) }

// Longest is where passages are cut.
func (a *archive) Longest() int64 { return int64(a.longest) }
