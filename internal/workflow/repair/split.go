package repair

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"toolcanary/internal/rundir"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/bm25"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// part is what a case is used for.
type part string

const (
	proposeFrom part = "propose"
	chooseBy    part = "choose"
	heldOut     part = "held_out"
)

// parts go from the one that a search learns most from to the one that it never sees.
var parts = []part{proposeFrom, chooseBy, heldOut}

const (
	splitFile   = "split.json"
	splitFormat = 1
)

// split is what a folder of repairs remembers. It keeps the cases that are gone, since they may come back.
type split struct {
	Format int                  `json:"format"`
	Cases  map[string]placement `json:"cases"` // by id
	// Written has a hash of each file that a repair wrote, so that a later one can tell it from the user's own.
	Written []string `json:"written,omitempty"`
}

type placement struct {
	Part part `json:"part"`
	// Request is a hash of the case's words, by which it is known under another id.
	Request string `json:"request"`
	// NTests counts the repairs that were tested on it.
	NTests int `json:"n_tests,omitempty"`
}

func readSplit(root *rundir.Root) (*split, error) {
	s := &split{Format: splitFormat}
	content, err := root.ReadFile(splitFile)
	if err == nil {
		err = json.Unmarshal(content, s)
	}
	for _, placed := range s.Cases {
		if !slices.Contains(parts, placed.Part) {
			err = errors.New("unknown part " + tree.Compact(placed.Part))
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Input(root.Join(splitFile), "cannot be read: "+err.Error(), "Restore it. Or delete it, and the cases are split anew.")
	} else if s.Format != splitFormat {
		return nil, fault.Input(root.Join(splitFile), "was written by a later version", "Upgrade toolcanary, or name another folder with --run DIR.")
	}
	if s.Cases == nil {
		s.Cases = map[string]placement{}
	}
	return s, nil
}

func (s *split) save(root *rundir.Root) error {
	content, err := tree.Indented(s)
	if err != nil {
		return err
	}
	return root.CommitBytes(splitFile, content)
}

// place gives each new case a part. Families are dealt in the order of their hashes, each to the part that has the fewest cases of its tool.
// A stored case moves only if it becomes a variant of one that the search has seen, and then to that one's part.
func (s *split) place(cases []*suite.Case) {
	byRequest := map[string]placement{}
	for _, p := range slices.Backward(parts) { // a request that has been in two parts counts as in the more seen
		for _, placed := range s.Cases {
			if placed.Part == p {
				byRequest[placed.Request] = placement{Part: p, NTests: max(placed.NTests, byRequest[placed.Request].NTests)}
			}
		}
	}
	type stratum struct {
		tools string
		part  part
	}
	counts, totals := map[stratum]int{}, map[part]int{}
	toolsOf := func(c *suite.Case) string { return strings.Join(c.FirstCalls().Tools(), " ") }
	put := func(family []*suite.Case, into part) {
		for _, c := range family {
			s.Cases[c.ID] = placement{into, requestOf(c), max(s.Cases[c.ID].NTests, byRequest[requestOf(c)].NTests)}
			counts[stratum{toolsOf(c), into}]++
			totals[into]++
		}
	}
	var fresh [][]*suite.Case
	for _, family := range familiesOf(cases, func(c *suite.Case) []string { return []string{c.SameAs, c.DiffersFrom} }) {
		if i := slices.IndexFunc(parts, func(p part) bool {
			return slices.ContainsFunc(family, func(c *suite.Case) bool { return s.Cases[c.ID].Part == p || byRequest[requestOf(c)].Part == p })
		}); i >= 0 {
			put(family, parts[i])
		} else {
			fresh = append(fresh, family)
		}
	}
	for _, family := range fresh {
		load := func(p part) (n int) {
			for _, c := range family {
				n += counts[stratum{toolsOf(c), p}]
			}
			return n
		}
		put(family, slices.MinFunc(parts, func(a, b part) int { return cmp.Or(load(a)-load(b), totals[a]-totals[b]) }))
	}
}

func requestOf(c *suite.Case) string {
	return digest.Of(strings.Join(bm25.Terms(c.Prompt), " "), tree.Compact(c.Messages))
}

// oneOfEachRequest leaves out copies and rewordings. They get better together, so a test would count one piece of luck many times.
func oneOfEachRequest(cases []*suite.Case) (firsts []*suite.Case) {
	for _, family := range familiesOf(cases, func(c *suite.Case) []string { return []string{c.SameAs} }) {
		firsts = append(firsts, family[0])
	}
	return firsts
}

// familiesOf groups the cases that have the same words, or that links joins by their ids.
// The families, and the cases in each, come in the order of their hashes.
func familiesOf(cases []*suite.Case, links func(*suite.Case) []string) (families [][]*suite.Case) {
	joined := map[string]string{}
	head := func(key string) string {
		for joined[key] != "" {
			key = joined[key]
		}
		return key
	}
	join := func(c *suite.Case, key string) {
		if a, b := head("id "+c.ID), head(key); a != b {
			joined[a] = b
		}
	}
	for _, c := range cases {
		join(c, requestOf(c))
		for _, id := range links(c) {
			if id != "" {
				join(c, "id "+id)
			}
		}
	}
	places := map[string]int{}
	for _, c := range inHashOrder(cases) {
		key := head("id " + c.ID)
		if _, known := places[key]; !known {
			places[key], families = len(families), append(families, nil)
		}
		families[places[key]] = append(families[places[key]], c)
	}
	return families
}

func inHashOrder(cases []*suite.Case) []*suite.Case {
	hashes := make(map[*suite.Case]uint64, len(cases))
	for _, c := range cases {
		hashes[c] = digest.Number("repair", c.ID)
	}
	return slices.SortedFunc(slices.Values(cases), func(a, b *suite.Case) int { return cmp.Compare(hashes[a], hashes[b]) })
}

// of returns the cases of one part, in the order of their hashes.
func (s *split) of(p part, cases []*suite.Case) []*suite.Case {
	return slices.DeleteFunc(inHashOrder(cases), func(c *suite.Case) bool { return s.Cases[c.ID].Part != p })
}

// usedTwice counts the cases that more than one repair was tested on.
func (s *split) usedTwice(cases []*suite.Case) (n int) {
	for _, c := range cases {
		if s.Cases[c.ID].NTests > 1 {
			n++
		}
	}
	return n
}

func (s *split) markUsed(cases []*suite.Case) {
	for _, c := range cases {
		placed := s.Cases[c.ID]
		placed.NTests++
		s.Cases[c.ID] = placed
	}
}
