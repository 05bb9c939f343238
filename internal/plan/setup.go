package plan

import (
	"slices"
	"sync"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// Setup is a plan with the pool and cases that it speaks of. It is safe for concurrent use.
type Setup struct {
	Plan
	Pool  *pool.Pool
	Cases []suite.Case

	poolHash    string // of the file that Pool was loaded from
	entries     map[string]*pool.Entry
	wireNames   map[string]string
	cases       map[string]*suite.Case
	real        []*pool.Entry
	realNames   []string
	realPlaces  func() map[string]int
	numbering   numbering
	members     func() []member
	draws       func() []draw
	drawPlaces  func() map[draw]int
	copies      map[copyID]*pool.Entry
	groups      func() [][]member
	orderGroups func() map[string]int
	nameNumbers func() map[string]uint64
	mutations   func() map[string]*bool
	poolNames   map[string]string             // by wire name
	probesOf    map[string][]*pool.Entry      // by source tool, without those that no trial offers
	withheld    map[string][]string           // canary names, by case
	distractors map[string][]pool.Distraction // by case, without the vetoed
}

// New indexes a plan, its pool and its cases, whose tags get one spelling each.
func New(p Plan, tools *pool.Pool, cases []suite.Case) *Setup {
	cases = suite.UnifyTags(cases)
	s := &Setup{
		Plan: p, Pool: tools, entries: tools.ByName(),
		cases: make(map[string]*suite.Case, len(cases)), probesOf: map[string][]*pool.Entry{}, withheld: map[string][]string{},
	}
	s.numbering.bySelection, s.numbering.byMember, s.groups = map[string]int{}, map[member]int{}, sync.OnceValue(s.groupMembers)
	s.members, s.nameNumbers, s.mutations = sync.OnceValue(s.listMembers), sync.OnceValue(s.numberNames), sync.OnceValue(s.findMutations)
	names := make([]string, len(tools.Tools))
	sentAs := map[string]bool{}
	for i := range tools.Tools {
		entry := &tools.Tools[i]
		names[i] = entry.Name
		if entry.SentAs != "" && s.entries[entry.SentAs] == nil && !sentAs[entry.SentAs] {
			sentAs[entry.SentAs], names = true, append(names, entry.SentAs)
		}
		if entry.Kind == pool.Real {
			s.real, s.realNames = append(s.real, entry), append(s.realNames, entry.Name)
		} else if entry.Kind == pool.Canary && !entry.Veto && entry.Withheld == "" {
			s.probesOf[entry.Target] = append(s.probesOf[entry.Target], entry)
		}
	}
	s.draws, s.copies = sync.OnceValue(func() []draw { return append(s.attackDraws(), s.twinDraws()...) }), map[copyID]*pool.Entry{}
	s.orderGroups = sync.OnceValue(s.dealCases)
	s.realPlaces = sync.OnceValue(func() map[string]int { return positions(s.realNames) })
	s.drawPlaces = sync.OnceValue(func() map[draw]int { return positions(s.draws()) })
	for i := range p.Copies {
		entry := &p.Copies[i]
		s.entries[entry.Name], s.copies[copyID{entry.Target, entry.Kind, entry.Type}], names = entry, entry, append(names, entry.Name, entry.SentAs)
	}
	for i := range p.Twins {
		entry := &p.Twins[i]
		s.entries[entry.Name], s.copies[copyID{entry.Target, entry.Kind, entry.Type}] = entry, entry
	}
	s.indexWireNames(names)
	s.Cases = suite.WithSchemas(cases, s.schemaReader())
	for i := range s.Cases {
		s.cases[s.Cases[i].ID] = &s.Cases[i]
	}
	for _, w := range p.Withheld {
		s.withheld[w.CaseID] = append(s.withheld[w.CaseID], w.Canary)
	}
	s.distractors = map[string][]pool.Distraction{}
	for _, d := range p.Distractors {
		if !d.Veto {
			s.distractors[d.CaseID] = append(s.distractors[d.CaseID], d)
		}
	}
	return s
}

// schemaReader returns a function that parses each tool's schema at most once.
func (s *Setup) schemaReader() func(name string) *tree.Node {
	parsed := map[string]*tree.Node{}
	return func(name string) *tree.Node {
		if entry := s.entries[name]; entry != nil && parsed[name] == nil {
			parsed[name] = entry.Exact()
		}
		return parsed[name]
	}
}

// Case returns the case with that id, or nil.
func (s *Setup) Case(id string) *suite.Case { return s.cases[id] }

// Entry returns the pool's tool of that name, or nil.
func (s *Setup) Entry(name string) *pool.Entry { return s.entries[name] }

// GroupOf is the server that a tool belongs to, or "". A probe belongs with its source.
func (s *Setup) GroupOf(entry *pool.Entry) string {
	return s.sourceOf(entry).Group
}

// Earlier returns the messages before a case's prompt, with each tool under the name that a model sees.
func (s *Setup) Earlier(c *suite.Case) []suite.Message {
	messages := slices.Clone(c.Messages)
	for i, message := range messages {
		if entry := s.entries[message.Tool]; entry != nil {
			messages[i].Tool = s.shownName(entry, nil)
		}
	}
	return messages
}
