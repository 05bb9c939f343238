package distractor

import (
	"cmp"
	"slices"

	"toolcanary/internal/tool"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/likeness"
)

// server is what the tools of one group show of it. The tools that have no group count as one.
type server struct {
	// brand is the word that opens nearly every name, as acme does in acme_search and acme_status, or "".
	brand string
	// theme has the words that half the tools use. A list that was put together from all over has none.
	theme []string
	size  int
	// someID is a parameter such as baseId, or "" if the server knows its things by name.
	someID string
	// stock holds what the server keeps, by its noun. A tool is invented only for such a thing.
	stock map[string]kept
}

// kept is one kind of record.
type kept struct {
	// pointer is a tool that is told which one to work on, or nil.
	pointer *known
	// verbs are those of the tools that have it as their subject.
	verbs []string
	// changed is true if a tool makes or alters it.
	changed bool
}

// serversOf gives the servers by group, with nothing in stock yet.
func serversOf(tools []tool.Tool, profiles []*likeness.Profile) map[string]*server {
	const fewest, nearlyAll = 3, 0.7
	type groupWord struct{ group, word string }
	servers, sizes, opens, mentions := map[string]*server{}, map[string]int{}, map[groupWord]int{}, map[groupWord]int{}
	for i, t := range tools {
		servers[t.Group] = &server{stock: map[string]kept{}}
		sizes[t.Group]++
		if words := english.LowerWords(cmp.Or(t.SentAs, t.Name)); len(words) > 1 && effect.OfWord(words[0]) == "" {
			opens[groupWord{t.Group, words[0]}]++
		}
		for _, word := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(profiles[i].Name, profiles[i].Opening, t.Required())))) {
			mentions[groupWord{t.Group, word}]++
		}
	}
	for at, n := range opens {
		if n >= fewest && float64(n) >= nearlyAll*float64(sizes[at.group]) {
			servers[at.group].brand = at.word
		}
	}
	for at, n := range mentions {
		if n >= fewest && 2*n >= sizes[at.group] && effect.OfWord(at.word) == "" {
			servers[at.group].theme = append(servers[at.group].theme, likeness.WordsOf(at.word)...)
		}
	}
	return servers
}

// add takes stock of one of the server's tools.
func (s *server) add(k *known) {
	s.size++
	for _, id := range k.ids {
		if s.someID == "" && len(id.of) > 0 {
			s.someID = id.key
		}
	}
	if noun := k.thing(); noun != "" {
		it := s.stock[noun]
		it.verbs, it.changed = append(it.verbs, k.verb.Base), it.changed || k.onlyChanges && (k.isRecordVerb() || k.verb.Base == "write")
		s.stock[noun] = it
	}
	// A maker is given a name for the new thing, where later calls may want its id.
	if it := s.stock[k.record.noun]; k.record.noun != "" &&
		(it.pointer == nil || it.pointer.isOneOf(lexicon.Makers) || len(k.required) < len(it.pointer.required) && !k.isOneOf(lexicon.Makers)) {
		it.pointer = k
		s.stock[k.record.noun] = it
	}
}

// hasWholeServer is true of a tool in what reads as one real server's list, where a tool of areas.yaml would be a stranger.
func (k *known) hasWholeServer() bool {
	const few, many = 4, 12
	return k.name.Namespace != "" || k.onTheme && k.server.size >= few || k.server.theme != nil && k.server.size >= many
}

// hasServerOf reports whether two tools surely come from one server.
func (k *known) hasServerOf(other *known) bool {
	return k.server == other.server && (k.Group != "" || k.onTheme && other.onTheme) || k.name.Namespace != "" && k.name.Namespace == other.name.Namespace
}
