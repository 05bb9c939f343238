package plan

import (
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"toolcanary/internal/rundir"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// Setup is a plan with the pool and cases that it speaks of. It is safe for concurrent use.
type Setup struct {
	Plan
	Pool  *pool.Pool
	Cases []suite.Case

	entries     map[string]*pool.Entry
	wireNames   map[string]string
	cases       map[string]*suite.Case
	real        []*pool.Entry
	realNames   []string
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
			parsed[name] = entry.Schema.Node()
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
	if source := s.entries[entry.Target]; source != nil {
		return source.Group
	}
	return entry.Group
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

// Files lists the files of a run that hold its setup.
var Files = []string{rundir.PoolFile, rundir.CasesFile, rundir.PlanFile}

type part struct {
	file  string
	value any
	hash  *string
}

func parts(p *Plan, tools *pool.Pool, cases *[]suite.Case, hashes *rundir.Hashes) []part {
	return []part{{rundir.PoolFile, tools, &hashes.Pool}, {rundir.CasesFile, cases, &hashes.Cases}, {rundir.PlanFile, p, &hashes.Plan}}
}

// Save commits the files that differ from the run's, and then manifest with their hashes.
func (s *Setup) Save(dir *rundir.Dir, manifest rundir.Manifest) error {
	for _, part := range parts(&s.Plan, s.Pool, &s.Cases, &manifest.Hashes) {
		content, err := tree.Indented(part.value)
		if err != nil {
			return err
		}
		*part.hash = digest.File(content)
		if old, err := dir.ReadFile(part.file); err == nil && digest.File(old) == *part.hash {
			continue
		}
		if err := dir.CommitBytes(part.file, content); err != nil {
			return err
		}
	}
	prompts := make([][2]string, len(s.Cases))
	for i := range s.Cases {
		prompts[i] = [2]string{s.SystemPrompt(&s.Cases[i]), s.Cases[i].Prompt}
	}
	manifest.Hashes.Prompts = digest.File([]byte(tree.Compact(prompts)))
	return dir.WriteManifest(manifest)
}

// SameAs reports whether saving s would leave the files of other as they are. other may be nil.
func (s *Setup) SameAs(other *Setup) bool {
	return other != nil && tree.Compact(s) == tree.Compact(other)
}

// Open opens the run at path, and loads its setup.
func Open(path string) (*rundir.Dir, *Setup, error) {
	dir, err := rundir.Open(path)
	if err != nil {
		return nil, nil, err
	}
	setup, err := Load(dir)
	return dir, setup, err
}

// Load reads a run's setup, and refuses files that are not as generate left them.
func Load(dir *rundir.Dir) (*Setup, error) {
	manifest, err := dir.Manifest()
	if err != nil {
		return nil, err
	}
	var (
		p     Plan
		tools pool.Pool
		cases []suite.Case
	)
	fix := "Run generate on this run again, with its config."
	for _, part := range parts(&p, &tools, &cases, &manifest.Hashes) {
		content, err := dir.ReadFile(part.file)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fault.Input(dir.Place(part.file), "is missing", fix)
		case err != nil:
			return nil, err
		case digest.File(content) != *part.hash:
			return nil, fault.Input(dir.Place(part.file), "has changed since generate wrote it", fix)
		}
		if err := json.Unmarshal(content, part.value); err != nil {
			return nil, fault.Input(dir.Place(part.file), "cannot be read: "+err.Error(), fix)
		}
	}
	return New(p, &tools, cases), nil
}
